// OpenPGP's numbers for ciphers, digests and AEAD modes (RFC 9580, 9).
#pragma once

#include "base/secret.hpp"
#include "digest/digest.hpp"
#include "modes/aead.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt::openpgp {

// What one packet needs and lanecrypt lacks. Another packet may still open the message.
class Unsupported : public Error {
public:
    explicit Unsupported(const std::string& thing)
        : Error(Failure::data, "it uses " + thing + ", which lanecrypt does not support",
                "it takes a full OpenPGP program, such as a recent gpg, sq or rnp"),
          lacking(thing) {}

    std::string lacking;
};

inline constexpr Byte aes_256 = 9;
inline constexpr Byte last_standard_cipher = 13;

struct NumberedCipher {
    Byte number;
    std::string_view name;
    std::size_t key_size;
    std::size_t block_size;

    [[nodiscard]] CipherSpec spec() const;
    [[nodiscard]] Scheme in_cfb() const;
    [[nodiscard]] ByteView zero_iv() const;
    // Without an MDC or with one, the plaintext starts with a random block and its last two bytes again.
    [[nodiscard]] std::size_t prefix_size() const { return block_size + 2; }
    [[nodiscard]] Secret decipher(ByteView key, ByteView iv, ByteView ciphertext, Cap cap) const;
};

struct AeadMode {
    Byte number;
    AeadKind kind;
    std::string_view name;
    std::size_t nonce_size;

    [[nodiscard]] Aead opener(const NumberedCipher& cipher, ByteView key, Cap cap) const;
};

std::span<const NumberedCipher> numbered_ciphers();
// Each is null if there is none.
const NumberedCipher* find_numbered_cipher(Byte number);
const NumberedCipher* find_numbered_cipher(CipherSpec spec);

// Each throws Unsupported if there is none.
const NumberedCipher& cipher_numbered(Byte number);
const DigestAlgorithm& digest_numbered(Byte number);
const AeadMode& aead_numbered(Byte number, const NumberedCipher& cipher);

} // namespace lanecrypt::openpgp
