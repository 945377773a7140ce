#include "formats/openpgp/algorithms.hpp"

#include "base/text.hpp"
#include "engine/registry.hpp"
#include "modes/message_cipher.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt::openpgp {
namespace {

// SM4's number is RNP's own.
constexpr auto ciphers = std::to_array<NumberedCipher>({{1, "idea", 16, 8},
                                                        {2, "3des", 24, 8},
                                                        {3, "cast5", 16, 8},
                                                        {4, "blowfish", 16, 8},
                                                        {7, "aes-128", 16, 16},
                                                        {8, "aes-192", 24, 16},
                                                        {9, "aes-256", 32, 16},
                                                        {10, "twofish", 32, 16},
                                                        {11, "camellia-128", 16, 16},
                                                        {12, "camellia-192", 24, 16},
                                                        {13, "camellia-256", 32, 16},
                                                        {105, "sm4", 16, 16}});

// By number.
constexpr auto digests = std::to_array<std::string_view>({"", "md5", "sha1", "ripemd160", "", "", "", "", "sha256",
                                                          "sha384", "sha512", "sha224", "sha3-256", "", "sha3-512"});

// OpenPGP.js gave GCM the number 100 before it had one.
constexpr auto aead_modes = std::to_array<AeadMode>({{1, AeadKind::eax, "eax", 16},
                                                     {2, AeadKind::ocb, "ocb", 15},
                                                     {3, AeadKind::gcm, "gcm", 12},
                                                     {100, AeadKind::gcm, "gcm", 12}});

} // namespace

CipherSpec NumberedCipher::spec() const { return parse_cipher(name); }

Scheme NumberedCipher::in_cfb() const { return Scheme::checked(spec(), ModeSpec{ModeKind::cfb}); }

ByteView NumberedCipher::zero_iv() const {
    static constexpr std::array<Byte, largest_block> zeros{};
    return ByteView(zeros).first(block_size);
}

Secret NumberedCipher::decipher(ByteView key, ByteView iv, ByteView ciphertext, Cap cap) const {
    MessageCipher cipher(in_cfb(), Direction::decrypt, cap);
    cipher.set_key(key);
    cipher.start(iv);
    Secret plaintext(ciphertext.size());
    cipher.update(ciphertext, plaintext.data());
    return plaintext;
}

Aead AeadMode::opener(const NumberedCipher& cipher, ByteView key, Cap cap) const {
    Aead aead(kind, cipher.spec(), Direction::decrypt, cap);
    aead.set_key(key);
    return aead;
}

std::span<const NumberedCipher> numbered_ciphers() { return ciphers; }

const NumberedCipher* find_numbered_cipher(Byte number) {
    const auto* const found = std::ranges::find(ciphers, number, &NumberedCipher::number);
    return found == ciphers.end() ? nullptr : found;
}

const NumberedCipher* find_numbered_cipher(CipherSpec spec) {
    const auto* const found = std::ranges::find(ciphers, spec, &NumberedCipher::spec);
    return found == ciphers.end() ? nullptr : found;
}

const NumberedCipher& cipher_numbered(Byte number) {
    const NumberedCipher* const cipher = find_numbered_cipher(number);
    if (cipher == nullptr) {
        throw Unsupported(concat("cipher number ", number));
    }
    return *cipher;
}

const DigestAlgorithm& digest_numbered(Byte number) {
    if (number >= digests.size() || digests.at(number).empty()) {
        throw Unsupported(concat("digest number ", number));
    }
    return digest_named(digests.at(number));
}

const AeadMode& aead_numbered(Byte number, const NumberedCipher& cipher) {
    const auto* const found = std::ranges::find(aead_modes, number, &AeadMode::number);
    if (found == aead_modes.end() || cipher.block_size != 16) {
        throw Unsupported(concat("AEAD mode number ", number, " with ", cipher.name));
    }
    return *found;
}

} // namespace lanecrypt::openpgp
