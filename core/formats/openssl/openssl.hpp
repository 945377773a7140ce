// The files of openssl enc: "Salted__", a salt, then ciphertext.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::openssl {

inline constexpr Setting salt_size{"salt-size", "the salt's size"};
inline constexpr Setting no_salt{"no-salt", "no salt"};

extern const Format format;

} // namespace lanecrypt::openssl
