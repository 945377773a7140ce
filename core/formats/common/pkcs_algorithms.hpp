// The ciphers and key derivations that CMS messages and key files name (RFC 3370, 3565, 5084, 7292, 7914 and 8018).
// They run on lanecrypt's own kernels, so nothing needs libcrypto's legacy provider.
#pragma once

#include "formats/common/asn1.hpp"
#include "formats/common/passphrases.hpp"
#include "keys/kdf.hpp"

namespace lanecrypt {

// How openssl reads a passphrase file.
inline constexpr Habits pkcs_habits{.keeps_line = true, .cuts = {1023, 0}};

struct StoredCipher {
    Scheme scheme;
    std::size_t key_size = 0; // the usual one, where it may vary
    Bytes iv{};
    std::size_t tag_size = 0; // of GCM

    // By OpenSSL's name, and as yet with no IV.
    static StoredCipher named(std::string_view name);
    static StoredCipher of(const asn1::Algorithm& algorithm);

    [[nodiscard]] bool takes(std::size_t size) const { return scheme_for(size).cipher.cipher->key_sizes.holds(size); }
    // With the name that the cipher has under such a key, as in rc2-40.
    [[nodiscard]] Scheme scheme_for(std::size_t size) const;
    [[nodiscard]] Facts facts() const;
};

// RC2 with the effective key bits that a "version" stands for.
CipherSpec rc2_of_version(std::uint64_t version);

const DigestAlgorithm& digest_of(const asn1::Algorithm& algorithm);
// The digest of an HMAC.
const DigestAlgorithm& digest_in_hmac(const asn1::Algorithm& algorithm);

// A passphrase, or none at all, which PKCS #12 tells from an empty one.
using MaybePassphrase = std::optional<ByteView>;

struct Derivation {
    Kdf kdf;
    Bytes salt;
    std::optional<std::size_t> key_size{};

    // PBKDF2 or scrypt.
    static Derivation of(const asn1::Algorithm& algorithm);
};

// Refuses one that is past the limit.
std::uint32_t iteration_count(const asn1::Element& count);

// What one file may cost, counted in iterations of a hash.
class WorkLimit {
public:
    explicit WorkLimit(std::uint32_t kdf_mebibytes) : kdf_mebibytes_(kdf_mebibytes) {}

    // Each refuses the work that would pass it.
    void spend(const Kdf& kdf);
    void spend(std::uint64_t iterations);

private:
    std::uint32_t kdf_mebibytes_;
    std::uint64_t spent_ = 0;
};

// PBES1, PBES2, one of PKCS #12's schemes, or that of a PEM header.
struct PasswordScheme {
    Derivation derivation;
    StoredCipher cipher;

    // Empty if it names a plain cipher, or anything else.
    static std::optional<PasswordScheme> of(const asn1::Algorithm& algorithm);
    static PasswordScheme of_dek_info(std::string_view header);

    // The key, and then the IV unless the file holds that.
    [[nodiscard]] Secret derive(MaybePassphrase passphrase, Cap cap) const;
    [[nodiscard]] ByteView key_in(ByteView derived) const { return derived.first(cipher.key_size); }
    [[nodiscard]] ByteView iv_in(ByteView derived) const;
    // Empty if the padding or the tag is wrong.
    [[nodiscard]] Secret decrypt(ByteView derived, ByteView ciphertext, Cap cap) const;
};

} // namespace lanecrypt
