// Which padding a ciphertext has, once all else is known.
#pragma once

#include "formats/common/bare_stream.hpp"

namespace lanecrypt::inventory {

struct FoundPadding {
    Padding padding;
    bool is_shown; // and not just the likeliest
};

// Reads to the end. For a block cipher.
FoundPadding find_padding(const Keying& keying, Reader& ciphertext, Cap cap);

} // namespace lanecrypt::inventory
