// HKDF and HMAC with SHA-256, from libcrypto.
#pragma once

#include "base/secret.hpp"

namespace lanecrypt {

Secret hkdf_sha256(ByteView secret, ByteView salt, ByteView info, std::size_t size);
Bytes hmac_sha256(ByteView key, ByteView message);

} // namespace lanecrypt
