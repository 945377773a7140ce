// lanecrypt's own format: authenticated, and safe with no options.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::sealed {

inline constexpr Setting kdf_time{"kdf-time", "the KDF's passes"};
inline constexpr Setting chunk_size{"chunk-size", "the chunk size"};

extern const Format format;

// Copies a sealed file under a header that wraps the same file key for `new_keys`. It keeps the old cost where the
// settings give none.
Decrypter rewrapper(const Settings& settings, Keyring& new_keys);
// An error unless the secret opens the header.
void check_secret(Reader& input, const Settings& settings, Keyring& keys);

} // namespace lanecrypt::sealed
