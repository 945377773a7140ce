// OpenPGP messages under a passphrase (RFC 4880), and PGP 2's (RFC 1991). Read only.
#pragma once

#include "formats/format.hpp"

namespace lanecrypt::openpgp {

extern const Format format;

} // namespace lanecrypt::openpgp
