#include "base/text.hpp"
#include "keys/hash_lanes.hpp"
#include "keys/hmac.hpp"

#include <algorithm>

namespace lanecrypt::hash_lanes {

std::optional<std::string> check_kernel(const HashKernel& kernel, std::size_t batches) {
    constexpr std::uint32_t count = 3;
    const DigestAlgorithm& digest = digest_named(kernel.digest);
    const HashLanes lanes(digest, kernel);
    // A period that is prime leaves no two lanes alike.
    Bytes pattern(2 * kibibyte);
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        pattern[at] = static_cast<Byte>(at % 251 * 37);
    }
    std::vector<KdfInput> inputs;
    inputs.reserve(batches * kernel.lanes);
    for (std::size_t i = 0; i < batches * kernel.lanes; ++i) {
        inputs.push_back({ByteView(pattern).subspan(i % 251, 7 * i % 150), ByteView(pattern).subspan(i % 509, 8)});
    }
    const Secret derived = lanes.pbkdf2(inputs, count, digest.size);
    Secret rehashed(derived.view());
    lanes.rehash(rehashed.bytes(), count);
    const auto hash = digest.start();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        Secret wanted = libcrypto_pbkdf2(digest, inputs[i].passphrase, inputs[i].salt, count, digest.size);
        if (!std::ranges::equal(derived.view().subspan(i * digest.size, digest.size), wanted.view())) {
            return concat("PBKDF2 differs from libcrypto's in lane ", i % kernel.lanes);
        }
        for (std::uint32_t done = 0; done < count; ++done) {
            hash->hash_into(wanted.data(), {wanted.view()});
        }
        if (!std::ranges::equal(rehashed.view().subspan(i * digest.size, digest.size), wanted.view())) {
            return concat("a repeated hash differs from libcrypto's in lane ", i % kernel.lanes);
        }
    }
    return std::nullopt;
}

std::size_t exercise(const HashKernel& kernel) {
    constexpr std::size_t steps = 1000;
    std::vector<Chain> chains(kernel.lanes);
    kernel.run(chains.data(), steps, 8);
    return steps * kernel.lanes * (kernel.digest == "sha512" ? 128 : 64);
}

} // namespace lanecrypt::hash_lanes
