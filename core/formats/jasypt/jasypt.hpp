// Jasypt's and Java's password-based encryption with MD5: an 8-byte salt, then DES or Triple DES in CBC.
#pragma once

#include "formats/format.hpp"

namespace lanecrypt::jasypt {

extern const Format format;

} // namespace lanecrypt::jasypt
