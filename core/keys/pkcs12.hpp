// The key derivation of PKCS #12 (RFC 7292, appendix B). Passphrases are in UTF-8, or else in Latin-1.
#pragma once

#include "keys/kdf.hpp"

namespace lanecrypt {

enum class Pkcs12Use : std::uint8_t { key = 1, iv = 2, mac = 3 };

// Through libcrypto. Having no passphrase gives another key than an empty one does.
Secret pkcs12_kdf(const DigestAlgorithm& digest, std::optional<ByteView> passphrase, ByteView salt, std::uint32_t count,
                  Pkcs12Use use, std::size_t size);

// In lanes: the key and then the IV of each input, end to end.
Secret pkcs12_many(const Kdf& kdf, std::span<const KdfInput> inputs, std::size_t key_size, std::size_t iv_size,
                   Cap cap);

} // namespace lanecrypt
