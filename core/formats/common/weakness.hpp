// Weak choices. Users can't choose what their partners dictate, so only one that gives plaintext away is refused.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

void warn_if_weak(const Job& job, const Scheme& scheme, ByteView key);
// For messages that start from a fixed IV or salt. A second is refused where they would share a key stream, unless the
// policy allows it, and otherwise gets a warning.
void check_shared_start(const Job& job, const Scheme& scheme);
// What no policy allows.
Refusal repeated_nonce();
// Beyond 1 GiB under one key, repeats of a 64-bit block stop being negligible.
void warn_of_volume(const Job& job, const Scheme& scheme, std::uint64_t bytes_under_key);

} // namespace lanecrypt
