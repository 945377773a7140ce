// The inner loops of the slow key derivations. One chain of hashes is sequential, but many can take a lane each.
// MD5, SHA-1 and SHA-2 but for SHA-512/224 run on our kernels, and other digests on their libraries.
#pragma once

#include "keys/kdf.hpp"
#include "keys/lanes/kernel.hpp"

namespace lanecrypt {

class HashLanes {
public:
    HashLanes(const DigestAlgorithm& digest, Cap cap);
    // Uses one kernel for everything, to test or time it.
    HashLanes(const DigestAlgorithm& digest, const hash_lanes::HashKernel& only);

    // Those that the cap allows, the least cost for a lane first.
    [[nodiscard]] std::span<const hash_lanes::HashKernel* const> kernels() const { return kernels_; }
    // The chains that the quickest kernel takes at once.
    [[nodiscard]] std::size_t width() const { return kernels_.empty() ? 1 : kernels_.front()->lanes; }
    // Rough nanoseconds for a step of one chain, when the lanes are full.
    [[nodiscard]] double step_cost() const;
    // 0 for a digest that has no kernel.
    [[nodiscard]] std::size_t block_size() const;

    // `hashes` holds any number of digests end to end. Each is hashed again, `times` times over. Where there are
    // `suffixes`, each digest is followed every time by its own.
    void rehash(MutableBytes hashes, std::uint32_t times, std::span<const ByteView> suffixes = {}) const;
    // PBKDF2's first `size` bytes for each input, end to end.
    [[nodiscard]] Secret pbkdf2(std::span<const KdfInput> inputs, std::uint32_t count, std::size_t size) const;

    struct Shape;

private:
    template <typename Fill, typename Take>
    void run(std::size_t count, std::uint64_t steps, std::size_t fed_bytes, Fill fill, Take take) const;
    [[nodiscard]] Secret padded_keys(std::span<const KdfInput> inputs) const;

    const DigestAlgorithm& digest_;
    const Shape* shape_;
    std::vector<const hash_lanes::HashKernel*> kernels_;
};

} // namespace lanecrypt
