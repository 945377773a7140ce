// PBKDF2 with HMAC (RFC 8018), from libcrypto.
#pragma once

#include "base/secret.hpp"
#include "digest/digest.hpp"

namespace lanecrypt {

// The digest is one of libcrypto's.
Secret pbkdf2(const DigestAlgorithm& digest, ByteView passphrase, ByteView salt, std::uint32_t count, std::size_t size);

} // namespace lanecrypt
