#include "keys/hash_lanes.hpp"

#include "base/commands.hpp"
#include "base/refusal.hpp"
#include "keys/hmac.hpp"
#include "keys/lanes/constants.hpp"

#include <sodium.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace lanecrypt {

using hash_lanes::HashKernel;

// How a digest's bytes become a kernel's words.
struct HashLanes::Shape {
    std::string_view digest;
    std::string_view kernels; // the digest whose compression it uses
    std::size_t word_size;
    std::size_t state_words;
    std::array<std::uint64_t, 8> start;

    [[nodiscard]] std::size_t block_size() const { return 16 * word_size; }
    [[nodiscard]] std::size_t state_size() const { return state_words * word_size; }
    [[nodiscard]] bool is_md5() const { return state_words == 4; }
    // What the padding leaves of a block.
    [[nodiscard]] std::size_t room() const { return (14 * word_size) - 1; }

    // The words start as zeros. `at` counts bytes.
    void put(std::span<std::uint64_t> words, std::size_t at, ByteView bytes) const {
        for (const Byte byte : bytes) {
            words[at / word_size] |= std::uint64_t{byte} << shift_at(at);
            ++at;
        }
    }

    void get(std::span<const std::uint64_t> words, MutableBytes bytes) const {
        for (std::size_t at = 0; at < bytes.size(); ++at) {
            bytes[at] = static_cast<Byte>(words[at / word_size] >> shift_at(at));
        }
    }

    // Ends a message whose last `size` bytes are in the block.
    void pad(hash_lanes::Chain& chain, std::size_t size, std::size_t before) const {
        put(chain.block, size, std::array<Byte, 1>{0x80});
        chain.block[is_md5() ? 14 : 15] = 8 * (before + size);
    }

    [[nodiscard]] std::size_t shift_at(std::size_t at) const { return 8 * ((is_md5() ? at : ~at) & (word_size - 1)); }
};

namespace {

using hash_lanes::sha1_start;
using hash_lanes::sha384_start;
using hash_lanes::sha512_start;

constexpr auto sha256_start = [] {
    auto words = sha512_start;
    std::ranges::transform(words, words.begin(), [](std::uint64_t word) { return word >> 32U; });
    return words;
}();

constexpr auto shapes = std::to_array<HashLanes::Shape>({{"md5", "md5", 4, 4, sha1_start},
                                                         {"sha1", "sha1", 4, 5, sha1_start},
                                                         {"sha224", "sha256", 4, 8, sha384_start},
                                                         {"sha256", "sha256", 4, 8, sha256_start},
                                                         {"sha384", "sha512", 8, 8, sha384_start},
                                                         {"sha512", "sha512", 8, 8, sha512_start},
                                                         {"sha512-256", "sha512", 8, 8, hash_lanes::sha512_256_start}});

const HashLanes::Shape* shape_of(const DigestAlgorithm& digest) {
    const auto* const found = std::ranges::find(shapes, digest.name, &HashLanes::Shape::digest);
    return found == shapes.end() ? nullptr : found;
}

// Before its first use, since a wrong key might write a file that nothing opens.
void prove(const HashKernel& kernel) {
    static std::recursive_mutex mutex;
    static std::set<const HashKernel*> proven;
    const std::scoped_lock lock(mutex);
    if (!proven.contains(&kernel) && hash_lanes::check_kernel(kernel, 1)) {
        throw Refusal(Failure::io, concat("the kernel ", kernel.name, " gives a wrong answer on this CPU"),
                      {command::selftest, " shows which kernels fail"});
    }
    proven.insert(&kernel);
}

} // namespace

HashLanes::HashLanes(const DigestAlgorithm& digest, Cap cap) : digest_(digest), shape_(shape_of(digest)) {
    for (const HashKernel& kernel : hash_lanes::all_kernels()) {
        if (shape_ != nullptr && kernel.digest == shape_->kernels && cap.permits(kernel.needs)) {
            kernels_.push_back(&kernel);
        }
    }
    std::ranges::sort(kernels_, {}, [](const HashKernel* kernel) { return kernel->cost / kernel->lanes; });
}

HashLanes::HashLanes(const DigestAlgorithm& digest, const HashKernel& only)
    : digest_(digest), shape_(shape_of(digest)), kernels_{&only} {}

double HashLanes::step_cost() const {
    return kernels_.empty() ? 300 : static_cast<double>(kernels_.front()->cost) / static_cast<double>(width());
}

std::size_t HashLanes::block_size() const { return shape_ == nullptr ? 0 : shape_->block_size(); }

// `fill` sets up each chain, which starts as zeros, and `take` gets it back after its steps.
template <typename Fill, typename Take>
void HashLanes::run(std::size_t count, std::uint64_t steps, std::size_t fed_bytes, Fill fill, Take take) const {
    constexpr std::size_t kernels_stack = 16 * kibibyte;
    const std::size_t widest = std::ranges::max(kernels_, {}, &HashKernel::lanes)->lanes;
    Secret memory(widest * sizeof(hash_lanes::Chain));
    auto* const chains = reinterpret_cast<hash_lanes::Chain*>(memory.data());
    for (std::size_t done = 0; done < count;) {
        const std::size_t left = std::min(count - done, width());
        const HashKernel& kernel = *std::ranges::min(
            kernels_, {}, [&](const HashKernel* one) { return round_up(left, one->lanes) / one->lanes * one->cost; });
        if (kernels_.size() > 1) {
            prove(kernel);
        }
        const std::size_t used = std::min(kernel.lanes, count - done);
        for (std::size_t lane = 0; lane < used; ++lane) {
            chains[lane] = {};
            fill(done + lane, chains[lane]);
        }
        kernel.run(chains, steps, fed_bytes / shape_->word_size);
        for (std::size_t lane = 0; lane < used; ++lane) {
            take(done + lane, chains[lane]);
        }
        done += used;
    }
    sodium_stackzero(kernels_stack);
}

void HashLanes::rehash(MutableBytes hashes, std::uint32_t times, std::span<const ByteView> suffixes) const {
    if (times == 0) {
        return;
    }
    const std::size_t size = digest_.size;
    const auto hash_at = [&](std::size_t index) { return hashes.subspan(index * size, size); };
    const auto suffix_at = [&](std::size_t index) { return suffixes.empty() ? ByteView{} : suffixes[index]; };
    if (shape_ == nullptr ||
        std::ranges::any_of(suffixes, [&](ByteView suffix) { return size + suffix.size() > shape_->room(); })) {
        const auto hash = digest_.start();
        for (std::size_t index = 0; index < hashes.size() / size; ++index) {
            for (std::uint32_t done = 0; done < times; ++done) {
                hash->hash_into(hash_at(index).data(), {hash_at(index), suffix_at(index)});
            }
        }
        return;
    }
    run(
        hashes.size() / size, times, size,
        [&](std::size_t index, hash_lanes::Chain& chain) {
            chain.starts = {shape_->start, shape_->start};
            shape_->put(chain.block, 0, hash_at(index));
            shape_->put(chain.block, size, suffix_at(index));
            shape_->pad(chain, size + suffix_at(index).size(), 0);
        },
        [&](std::size_t index, const hash_lanes::Chain& chain) { shape_->get(chain.block, hash_at(index)); });
}

// HMAC's inner and outer block for each passphrase.
Secret HashLanes::padded_keys(std::span<const KdfInput> inputs) const {
    const std::size_t block = block_size();
    Secret keys(inputs.size() * 2 * block);
    Byte* inner = keys.data();
    for (const KdfInput& input : inputs) {
        if (input.passphrase.size() > block) {
            digest_.start()->hash_into(inner, {input.passphrase});
        } else {
            copy_bytes(input.passphrase, inner);
        }
        for (std::size_t at = 0; at < block; ++at) {
            inner[block + at] = inner[at] ^ 0x5cU;
            inner[at] ^= 0x36U;
        }
        inner += 2 * block;
    }
    return keys;
}

// Each digest of the output is a chain of its own. Its first HMAC takes the salt, which may have any length, and goes
// through the library. Every other is two steps, from the states that the two key blocks leave.
Secret HashLanes::pbkdf2(std::span<const KdfInput> inputs, std::uint32_t count, std::size_t size) const {
    Secret derived(inputs.size() * size);
    if (shape_ == nullptr) {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            copy_bytes(libcrypto_pbkdf2(digest_, inputs[i].passphrase, inputs[i].salt, count, size).view(),
                       derived.data() + (i * size));
        }
        return derived;
    }
    const std::size_t block = block_size();
    const std::size_t state = shape_->state_size();
    const Secret keys = padded_keys(inputs);
    const auto key_at = [&](std::size_t index) { return keys.view().subspan(index * block, block); };
    Secret states(2 * inputs.size() * state);
    const auto state_at = [&](std::size_t index) { return states.bytes().subspan(index * state, state); };
    run(
        2 * inputs.size(), 1, state,
        [&](std::size_t index, hash_lanes::Chain& chain) {
            chain.starts[0] = shape_->start;
            shape_->put(chain.block, 0, key_at(index));
        },
        [&](std::size_t index, const hash_lanes::Chain& chain) { shape_->get(chain.block, state_at(index)); });

    const std::size_t parts = round_up(size, digest_.size) / digest_.size;
    const auto hash = digest_.start();
    Secret first(digest_.size);
    run(
        inputs.size() * parts, 2 * std::uint64_t{count - 1}, digest_.size,
        [&](std::size_t index, hash_lanes::Chain& chain) {
            const std::size_t input = index / parts;
            std::array<Byte, 4> number{};
            store_be(number.data(), static_cast<std::uint32_t>((index % parts) + 1));
            hash->hash_into(first.data(), {key_at(2 * input), inputs[input].salt, number});
            hash->hash_into(first.data(), {key_at((2 * input) + 1), first.view()});
            shape_->put(chain.starts[0], 0, state_at(2 * input));
            shape_->put(chain.starts[1], 0, state_at((2 * input) + 1));
            shape_->put(chain.sum, 0, first.view());
            shape_->put(chain.block, 0, first.view());
            shape_->pad(chain, digest_.size, block);
        },
        [&](std::size_t index, const hash_lanes::Chain& chain) {
            const std::size_t at = index % parts * digest_.size;
            shape_->get(chain.sum,
                        derived.bytes().subspan((index / parts * size) + at, std::min(digest_.size, size - at)));
        });
    return derived;
}

} // namespace lanecrypt
