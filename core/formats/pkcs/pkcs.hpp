// Encrypted private keys: PEM with a DEK-Info header, PKCS #8 and PKCS #12. The plaintext is PEM.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::pkcs {

extern const Format format;

} // namespace lanecrypt::pkcs
