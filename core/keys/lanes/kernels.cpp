// One loop serves every hash and width. Chains come one after another in memory; on the way in they are transposed, so
// that word i of every chain is in one set of registers, and they stay so for all of their steps.
#pragma GCC diagnostic ignored "-Wpsabi" // no vector crosses a call, since all is inlined

#include "keys/lanes/compressions.hpp"
#include "keys/lanes/kernel.hpp"

namespace lanecrypt::hash_lanes {
namespace {

// One word of every lane.
template <typename Scalar, std::size_t WordSize>
using Row = std::array<Scalar, WordSize / sizeof(Scalar)>;

// `field` picks an array out of a chain.
template <typename Scalar, typename Word, std::size_t Size, typename Field>
void transpose_in(std::array<Word, Size>& words, const Chain* chains, Field field) {
    Row<Scalar, sizeof(Word)> row{};
    for (std::size_t i = 0; i < Size; ++i) {
        for (std::size_t lane = 0; lane < row.size(); ++lane) {
            row[lane] = static_cast<Scalar>(field(chains[lane])[i]);
        }
        std::memcpy(&words[i], row.data(), sizeof row);
    }
}

template <typename Hash, typename Word>
INLINED inline void run(Chain* chains, std::uint64_t steps, std::size_t fed) {
    using Scalar = Hash::Scalar;
    using State = std::array<Word, Hash::state_size>;
    std::array<Word, 16> block;
    std::array<State, 2> starts;
    State sum;
    transpose_in<Scalar>(block, chains, [](const Chain& chain) { return chain.block.data(); });
    transpose_in<Scalar>(starts[0], chains, [](const Chain& chain) { return chain.starts[0].data(); });
    transpose_in<Scalar>(starts[1], chains, [](const Chain& chain) { return chain.starts[1].data(); });
    transpose_in<Scalar>(sum, chains, [](const Chain& chain) { return chain.sum.data(); });
    for (std::uint64_t step = 0; step < steps; ++step) {
        const State& start = starts[step % 2];
        State state = start;
        Hash::rounds(state, block);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < Hash::state_size; ++i) {
            // The truncated forms of SHA-2 drop words.
            if (i < 4 || Hash::state_size < 8 || i < fed) {
                block[i] = state[i] + start[i];
            }
            if (step % 2 == 1) {
                sum[i] = sum[i] ^ block[i];
            }
        }
    }
    for (std::size_t i = 0; i < Hash::state_size; ++i) {
        const auto results = std::bit_cast<Row<Scalar, sizeof(Word)>>(block[i]);
        const auto sums = std::bit_cast<Row<Scalar, sizeof(Word)>>(sum[i]);
        for (std::size_t lane = 0; lane < results.size(); ++lane) {
            chains[lane].block[i] = results[lane];
            chains[lane].sum[i] = sums[lane];
        }
    }
}

template <typename Hash>
void run_scalar(Chain* chains, std::uint64_t steps, std::size_t fed) {
    run<Hash, typename Hash::Scalar>(chains, steps, fed);
}

template <typename Hash, std::size_t Sets>
void run_128(Chain* chains, std::uint64_t steps, std::size_t fed) {
    run<Hash, Words<typename Hash::Scalar, 16, Sets>>(chains, steps, fed);
}

#if LANECRYPT_ASM
template <typename Hash, std::size_t Sets>
[[gnu::target("avx2")]] void run_avx2(Chain* chains, std::uint64_t steps, std::size_t fed) {
    run<Hash, Words<typename Hash::Scalar, 32, Sets>>(chains, steps, fed);
}

template <typename Hash, std::size_t Sets>
[[gnu::target("avx512f")]] void run_avx512(Chain* chains, std::uint64_t steps, std::size_t fed) {
    run<Hash, Words<typename Hash::Scalar, 64, Sets>>(chains, steps, fed);
}
#endif

using enum Features;

// The costs are nanoseconds, between those of a Zen 3 and a Sapphire Rapids. Those of NEON are estimates.
constexpr auto kernels = std::to_array<HashKernel>({
#if LANECRYPT_ASM
    {"md5", "md5-avx512", avx512, 32, 130, run_avx512<Md5, 2>},
    {"md5", "md5-avx2", avx2, 24, 200, run_avx2<Md5, 3>},
    {"md5", "md5-sse2", sse2, 12, 220, run_128<Md5, 3>},
    {"sha1", "sha1-avx512", avx512, 16, 140, run_avx512<Sha1, 1>},
    {"sha1", "sha1-avx2", avx2, 8, 150, run_avx2<Sha1, 1>},
    {"sha1", "sha1-sha", sha, 2, 60, sha1_by_instructions},
    {"sha1", "sha1-sse2", sse2, 4, 180, run_128<Sha1, 1>},
    {"sha256", "sha256-avx512", avx512, 16, 290, run_avx512<Sha256, 1>},
    {"sha256", "sha256-sha", sha, 2, 60, sha256_by_instructions},
    {"sha256", "sha256-avx2", avx2, 8, 340, run_avx2<Sha256, 1>},
    {"sha256", "sha256-sse2", sse2, 4, 350, run_128<Sha256, 1>},
    {"sha512", "sha512-avx512", avx512, 8, 370, run_avx512<Sha512, 1>},
    {"sha512", "sha512-avx2", avx2, 4, 440, run_avx2<Sha512, 1>},
#elif defined(__ARM_NEON)
    {"md5", "md5-neon", neon, 12, 220, run_128<Md5, 3>},
    {"sha1", "sha1-neon", neon, 4, 180, run_128<Sha1, 1>},
    {"sha256", "sha256-neon", neon, 4, 320, run_128<Sha256, 1>},
#endif
    {"md5", "md5-portable", none, 1, 100, run_scalar<Md5>},
    {"sha1", "sha1-portable", none, 1, 90, run_scalar<Sha1>},
    {"sha256", "sha256-portable", none, 1, 200, run_scalar<Sha256>},
    {"sha512", "sha512-portable", none, 1, 250, run_scalar<Sha512>},
});

} // namespace

std::span<const HashKernel> all_kernels() { return kernels; }

} // namespace lanecrypt::hash_lanes
