// Content in GCM (RFC 5084).
#pragma once

#include "formats/cms/key_search.hpp"

namespace lanecrypt::cms {

// Releases nothing until the tag has held, unless the output is provisional or the job salvages.
void decrypt_tagged(const Message& message, const ContentKey& key, Reader& ciphertext, Sink& output, const Job& job);

} // namespace lanecrypt::cms
