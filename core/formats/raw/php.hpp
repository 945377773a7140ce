// PHP hashes nothing. It fits a secret to the cipher, and the secret's length may choose the cipher.
#pragma once

#include "engine/cipher.hpp"
#include "keys/kdf.hpp"

namespace lanecrypt::raw {

struct Sized {
    CipherSpec cipher;
    std::size_t key_size;
};

// What a program with this KDF runs when it is given the cipher's name and a secret of this size.
Sized sized_for(const Kdf& kdf, CipherSpec named, std::size_t secret_size);

} // namespace lanecrypt::raw
