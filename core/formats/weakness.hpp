// The one warning about weak choices. Users can't choose what their partners dictate, so none is refused.
#pragma once

#include "formats/format.hpp"

namespace lanecrypt {

// Beyond this under one key, repeats of a 64-bit block stop being negligible.
inline constexpr std::uint64_t safe_for_small_blocks = gibibyte;

// `bytes_under_key` is what is known so far.
void warn_if_weak(const Job& job, const Scheme& scheme, ByteView key, std::uint64_t bytes_under_key);
void warn_of_volume(const Job& job, const Scheme& scheme);

} // namespace lanecrypt
