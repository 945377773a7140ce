// OpenPGP messages (RFC 9580 and 4880), with GnuPG's additions, and PGP 2's (RFC 1991).
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::openpgp {

inline constexpr Setting allow_unauthenticated{"allow-unauthenticated",
                                               "leave to open a message with no integrity check"};

extern const Format format;

} // namespace lanecrypt::openpgp
