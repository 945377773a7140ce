// What openssl enc must be told, since its files don't say: the cipher, and how the passphrase becomes a key.
#pragma once

#include "formats/common/bare_stream.hpp"
#include "formats/common/passphrases.hpp"
#include "formats/openssl/key_wrap.hpp"
#include "keys/kdf.hpp"

namespace lanecrypt::openssl {

// -pass file: reads up to 1,023 bytes of a line, and -kfile up to 127.
inline constexpr Lock lock{"the openssl format", {.keeps_line = true, .cuts = {1023, 127}}};
// That of -pbkdf2 with no -iter.
inline constexpr std::uint32_t usual_count = 10000;

// A scheme, and how the derived bytes are shared out: the key comes first, and the IV follows unless one is given.
struct Recipe {
    Scheme scheme;
    std::size_t key_size;

    [[nodiscard]] std::size_t derived_size() const { return key_size + scheme.usual_iv_size(); }
    [[nodiscard]] Keying keying(ByteView derived, const std::optional<Bytes>& iv) const;
};

std::size_t usual_key_size(CipherSpec cipher);

// What the user said.
struct Stated {
    const KeyWrap* wrap = nullptr; // in place of a cipher
    SchemeChoice choice;
    std::optional<Kdf> kdf;
    std::optional<std::size_t> key_size;
    std::optional<Bytes> iv;
    bool trailing_cr = false; // the KDF ends in ",cr": "-pass file:" keeps one from a file with CRLF line ends

    // A key that is given settles the size.
    static Stated of(const Settings& settings, std::size_t given_key_size = 0);
    // The defaults are AES-256, and CBC for a block cipher.
    [[nodiscard]] Recipe with_defaults() const;
    // Each with any CR.
    [[nodiscard]] Secret as_taken(ByteView passphrase) const;
    [[nodiscard]] std::string name_of(const Kdf& used) const;
};

} // namespace lanecrypt::openssl
