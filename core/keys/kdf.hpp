// How another program makes a key, and often an IV, of a passphrase: whatever the KDF setting can name.
#pragma once

#include "base/secret.hpp"
#include "digest/digest.hpp"
#include "os/cpu.hpp"

#include <optional>

namespace lanecrypt {

struct KdfInput {
    ByteView passphrase;
    ByteView salt;
};

struct Kdf {
    enum class Family : std::uint8_t {
        evp,         // OpenSSL's EVP_BytesToKey
        pbkdf2,      // RFC 8018
        pbkdf1,      // RFC 8018; it gives at most one digest
        dotnet,      // PasswordDeriveBytes, asked once for the key and once for the IV
        pkcs12,      // RFC 7292, of a passphrase in UTF-8
        sunjce_3des, // Java's PBEWithMD5AndTripleDES, with a salt of 8 bytes
        scrypt,      // RFC 7914
        // The rest take no salt, and give no IV.
        hash,     // the start of a digest
        hash_hex, // or of its lower-case hex
        sha1prng, // Java's SecureRandom, seeded with the passphrase
        // These hash nothing: they only make the passphrase's bytes fit the cipher.
        xor_fold,
        php_openssl,
        php_mcrypt,
    };

    Family family;
    const DigestAlgorithm* digest = nullptr;
    std::uint32_t count = 1;        // of iterations; scrypt's N
    std::uint32_t block_factor = 0; // scrypt's r
    std::uint32_t parallelism = 0;  // scrypt's p

    // A usage error for a bad name, or a cost past the limits. `usual_count` is the format's, for a PBKDF or PKCS #12
    // name that has none; without it, such a name is an error too.
    static Kdf parse(std::string_view text, std::optional<std::uint32_t> usual_count = {});
    // The count of "NAME:COUNT", for a name that only a format knows.
    static std::optional<std::uint32_t> count_in(std::string_view text);

    [[nodiscard]] std::string name() const; // which parse() takes
    [[nodiscard]] std::string stem() const; // without the numbers
    bool operator==(const Kdf&) const = default;

    [[nodiscard]] bool hashes() const { return family < Family::xor_fold; }
    [[nodiscard]] bool takes_salt() const { return family < Family::hash; }
    [[nodiscard]] bool gives_iv() const { return takes_salt(); }
    [[nodiscard]] bool needs_salt() const { return takes_salt() && family != Family::evp && family != Family::dotnet; }
    // The most bytes of key and IV that it can give, and a usage error for more.
    [[nodiscard]] std::size_t longest() const;
    void check_total_size(std::size_t size) const;

    // The key, then the IV. That is zero bytes if it gives none.
    [[nodiscard]] Secret derive(ByteView passphrase, ByteView salt, std::size_t key_size, std::size_t iv_size = 0,
                                Cap cap = {}) const;
    // The same for each input, end to end. Their chains share the lanes of a kernel, so give `good_batch` or more.
    [[nodiscard]] Secret derive_many(std::span<const KdfInput> inputs, std::size_t key_size, std::size_t iv_size = 0,
                                     Cap cap = {}) const;
    static constexpr std::size_t good_batch = 96;
};

// One at a time, so that threads don't multiply the memory. The caller bounds the cost.
Secret scrypt(ByteView passphrase, ByteView salt, std::uint64_t n, std::uint32_t r, std::uint32_t p, std::size_t size);

} // namespace lanecrypt
