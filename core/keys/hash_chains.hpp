// The key derivations that other tools made by chaining a digest. Each is here only to read and write their files.
#pragma once

#include "keys/pkcs12.hpp"

#include <optional>

namespace lanecrypt {

// A key derivation as the user writes it: NAME or NAME:COUNT.
struct KdfName {
    std::string stem; // in lower case
    std::optional<std::uint32_t> count;

    // A usage error for a count that isn't one.
    static KdfName parse(std::string_view text);
};

// OpenSSL's EVP_BytesToKey with a count of 1: D[n] = H(D[n-1], passphrase, salt).
Secret evp_bytes_to_key(const DigestAlgorithm& digest, ByteView passphrase, ByteView salt, std::size_t size);

// PBKDF1 (RFC 8018): H applied `count` times to (passphrase, salt). Gives one digest.
Secret pbkdf1(const DigestAlgorithm& digest, ByteView passphrase, ByteView salt, std::uint32_t count);

// Java's PBEWithMD5AndTripleDES: 24 key bytes and 8 IV bytes from an 8-byte salt.
Secret sunjce_triple_des(ByteView passphrase, ByteView salt, std::uint32_t count);

// mcrypt's own: appends H(salt, passphrase, the key so far).
Secret mcrypt_keygen(const DigestAlgorithm& digest, ByteView passphrase, ByteView salt, std::size_t size);

} // namespace lanecrypt
