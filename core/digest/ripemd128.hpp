// RIPEMD-128 as in Dobbertin, Bosselaers and Preneel, "RIPEMD-160: A Strengthened Version of RIPEMD".
// Neither libcrypto nor librhash has it.
#pragma once

#include "digest/digest.hpp"

namespace lanecrypt {

std::unique_ptr<Digest> make_ripemd128(const DigestAlgorithm& algorithm);

} // namespace lanecrypt
