// With the cipher and KDF stated, what is left to find is the passphrase, and how openssl read it.
#pragma once

#include "formats/common/sample.hpp"
#include "formats/openssl/attempts.hpp"

namespace lanecrypt::openssl {

// Whether so good a result would hardly come of a wrong secret, when that is one of 2^`choice_bits`.
bool is_clear(const Trial& trial, const Scheme& scheme, std::size_t ciphertext_size, double choice_bits);

// The bytes derived from the passphrase that clearly fits. With none, it is a data error for a list. For a single
// passphrase they are still its bytes, since decrypting says best what is wrong.
Secret stated_key(const Subject& subject, const Recipe& recipe);

} // namespace lanecrypt::openssl
