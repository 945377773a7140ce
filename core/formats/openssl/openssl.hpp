// The files of openssl enc: "Salted__", a salt, then ciphertext.
#pragma once

#include "formats/format.hpp"

namespace lanecrypt::openssl {

extern const Format format;

} // namespace lanecrypt::openssl
