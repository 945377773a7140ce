// The inner loops of the slow key derivations. One chain of hashes is sequential, but many can take a lane each.
#pragma once

#include "digest/digest.hpp"
#include "keys/kdf.hpp"

namespace lanecrypt {

// `hashes` holds any number of digests end to end. Each is hashed again, `times` times over.
void rehash(const DigestAlgorithm& digest, MutableBytes hashes, std::uint32_t times, Cap cap);

// PBKDF2's first `size` bytes for each input, end to end.
Secret pbkdf2_many(const DigestAlgorithm& digest, std::span<const KdfInput> inputs, std::uint32_t count,
                   std::size_t size, Cap cap);

} // namespace lanecrypt
