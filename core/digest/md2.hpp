// MD2 as in RFC 1319. Neither libcrypto's default provider nor librhash has it.
#pragma once

#include "digest/digest.hpp"

namespace lanecrypt {

std::unique_ptr<Digest> make_md2(const DigestAlgorithm& algorithm);

} // namespace lanecrypt
