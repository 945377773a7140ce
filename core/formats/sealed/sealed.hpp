// lanecrypt's own format: authenticated, and safe with no options.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::sealed {

inline constexpr Setting kdf_time{"kdf-time", "the KDF's passes"};
inline constexpr Setting chunk_size{"chunk-size", "the chunk size"};

extern const Format format;

} // namespace lanecrypt::sealed
