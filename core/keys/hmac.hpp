// HMAC, and the key derivations built on it, from libcrypto.
#pragma once

#include "base/secret.hpp"
#include "digest/digest.hpp"

namespace lanecrypt {

Secret hkdf(const DigestAlgorithm& digest, ByteView secret, ByteView salt, ByteView info, std::size_t size);
Secret hkdf_sha256(ByteView secret, ByteView salt, ByteView info, std::size_t size);
// The reference for our kernels, and the way for digests that have none. Formats call Kdf.
Secret libcrypto_pbkdf2(const DigestAlgorithm& digest, ByteView passphrase, ByteView salt, std::uint32_t count,
                        std::size_t size);
Bytes hmac_sha256(ByteView key, ByteView message);

} // namespace lanecrypt
