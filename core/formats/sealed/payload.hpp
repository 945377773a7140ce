// The sealed payload: chunks that each have their own keys and tag.
#pragma once

#include "formats/common/chunks.hpp"
#include "formats/sealed/header.hpp"

namespace lanecrypt::sealed {

// With `tags_only`, opening checks every tag but writes no real plaintext.
Chunking payload_chunks(const Layout& layout, ByteView payload_key = {}, Cap cap = {}, bool tags_only = false);

} // namespace lanecrypt::sealed
