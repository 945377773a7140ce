#include "keys/hash_lanes.hpp"

#include "keys/hmac.hpp"

namespace lanecrypt {

void rehash(const DigestAlgorithm& digest, MutableBytes hashes, std::uint32_t times, Cap /*cap*/) {
    const auto hash = digest.start();
    for (std::size_t at = 0; at < hashes.size(); at += digest.size) {
        for (std::uint32_t done = 0; done < times; ++done) {
            hash->update(hashes.subspan(at, digest.size));
            hash->finish(&hashes[at]);
        }
    }
}

Secret pbkdf2_many(const DigestAlgorithm& digest, std::span<const KdfInput> inputs, std::uint32_t count,
                   std::size_t size, Cap /*cap*/) {
    Secret derived(inputs.size() * size);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        copy_bytes(pbkdf2(digest, inputs[i].passphrase, inputs[i].salt, count, size).view(),
                   derived.data() + (i * size));
    }
    return derived;
}

} // namespace lanecrypt
