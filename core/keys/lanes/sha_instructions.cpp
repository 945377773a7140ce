// SHA-1 and SHA-256 by the SHA instructions of x86-64. A register holds four words of one chain, and each instruction
// waits for the last, so a second chain runs in the gaps. The block stays in the instructions' own order of words.
#include "keys/lanes/constants.hpp"
#include "keys/lanes/kernel.hpp"

#if LANECRYPT_ASM
#include <immintrin.h>

#include <utility>

#define WITH_SHA __attribute__((target("sha,sse4.1")))
#define INLINED_WITH_SHA __attribute__((target("sha,sse4.1"), always_inline))

namespace lanecrypt::hash_lanes {
namespace {

using Four = long long __attribute__((vector_size(16)));

// SHA-1 has its first word in the highest place, and SHA-256 in the lowest.
template <bool Reversed, std::size_t Size>
std::array<Four, Size / 4> in_fours(const std::array<std::uint64_t, Size>& words) {
    std::array<std::uint32_t, Size> narrow{};
    for (std::size_t i = 0; i < Size; ++i) {
        narrow[Reversed ? i ^ 3U : i] = static_cast<std::uint32_t>(words[i]);
    }
    return std::bit_cast<std::array<Four, Size / 4>>(narrow);
}

template <bool Reversed>
void store_words(std::uint64_t* words, std::array<Four, 2> fours) {
    const auto narrow = std::bit_cast<std::array<std::uint32_t, 8>>(fours);
    for (std::size_t i = 0; i < narrow.size(); ++i) {
        words[i] = narrow[Reversed ? i ^ 3U : i];
    }
}

// The state is ABCD, and E above three unused words.
struct Sha1Instructions {
    static constexpr bool reversed = true;
    static constexpr std::size_t groups = 20;

    std::array<Four, 4> w;
    Four abcd{};
    Four earlier{}; // E, and after the first group the ABCD that the next E comes from

    INLINED_WITH_SHA void begin(const std::array<Four, 2>& start) {
        abcd = start[0];
        earlier = start[1];
    }

    template <std::size_t G>
    INLINED_WITH_SHA void four_rounds() {
        if constexpr (G >= 4) {
            w[G % 4] =
                _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(w[G % 4], w[(G + 1) % 4]) ^ w[(G + 2) % 4], w[(G + 3) % 4]);
        }
        const Four with_e = G == 0 ? _mm_add_epi32(earlier, w[0]) : _mm_sha1nexte_epu32(earlier, w[G % 4]);
        earlier = abcd;
        abcd = _mm_sha1rnds4_epu32(abcd, with_e, G / 5);
    }

    [[nodiscard]] INLINED_WITH_SHA std::array<Four, 2> end(const std::array<Four, 2>& start) const {
        return {_mm_add_epi32(abcd, start[0]), _mm_sha1nexte_epu32(earlier, start[1])};
    }
};

// The state comes and goes as ABCD and EFGH, and the rounds want FEBA and HGDC, from the lowest word up.
struct Sha256Instructions {
    static constexpr bool reversed = false;
    static constexpr std::size_t groups = 16;
    static constexpr int swap_pairs = 0xb1;

    std::array<Four, 4> w;
    Four feba{};
    Four hgdc{};

    INLINED_WITH_SHA void begin(const std::array<Four, 2>& start) {
        feba = _mm_shuffle_epi32(_mm_unpacklo_epi64(start[1], start[0]), swap_pairs);
        hgdc = _mm_shuffle_epi32(_mm_unpackhi_epi64(start[1], start[0]), swap_pairs);
    }

    template <std::size_t G>
    INLINED_WITH_SHA void four_rounds() {
        if constexpr (G >= 4) {
            const Four seven_back = _mm_alignr_epi8(w[(G + 3) % 4], w[(G + 2) % 4], 4);
            w[G % 4] = _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(w[G % 4], w[(G + 1) % 4]), seven_back),
                                            w[(G + 3) % 4]);
        }
        const Four with_k =
            _mm_add_epi32(w[G % 4], _mm_loadu_si128(reinterpret_cast<const Four*>(&sha256_roots[4 * G])));
        hgdc = _mm_sha256rnds2_epu32(hgdc, feba, with_k);
        feba = _mm_sha256rnds2_epu32(feba, hgdc, _mm_shuffle_epi32(with_k, 0x0e));
    }

    [[nodiscard]] INLINED_WITH_SHA std::array<Four, 2> end(const std::array<Four, 2>& start) const {
        const Four efab = _mm_shuffle_epi32(feba, swap_pairs);
        const Four ghcd = _mm_shuffle_epi32(hgdc, swap_pairs);
        return {_mm_add_epi32(_mm_unpackhi_epi64(efab, ghcd), start[0]),
                _mm_add_epi32(_mm_unpacklo_epi64(efab, ghcd), start[1])};
    }
};

template <typename Hash>
struct Lane {
    std::array<Four, 4> block;
    std::array<std::array<Four, 2>, 2> starts;
    std::array<Four, 2> sum;
    Hash hash{};

    explicit Lane(const Chain& chain)
        : block(in_fours<Hash::reversed>(chain.block)),
          starts{in_fours<Hash::reversed>(chain.starts[0]), in_fours<Hash::reversed>(chain.starts[1])},
          sum(in_fours<Hash::reversed>(chain.sum)) {}

    INLINED_WITH_SHA void begin(std::size_t parity) {
        hash.w = block;
        hash.begin(starts[parity]);
    }

    // `fed` has ones in those of words 4 to 7 that go back into the block.
    INLINED_WITH_SHA void end(std::size_t parity, Four fed) {
        const std::array<Four, 2> result = hash.end(starts[parity]);
        block[0] = result[0];
        block[1] = (result[1] & fed) | (block[1] & ~fed);
        if (parity == 1) {
            sum = {sum[0] ^ block[0], sum[1] ^ block[1]};
        }
    }
};

template <std::size_t G, typename Hash, typename... Lanes>
INLINED_WITH_SHA inline void rounds_from(Lanes&... lanes) {
    if constexpr (G < Hash::groups) {
        (lanes.hash.template four_rounds<G>(), ...);
        rounds_from<G + 1, Hash>(lanes...);
    }
}

template <typename Hash, typename... Lanes>
WITH_SHA void run(Chain* chains, std::uint64_t steps, std::size_t fed, Lanes... lanes) {
    std::array<std::uint64_t, 8> ones{};
    std::fill_n(ones.begin(), fed, ~std::uint64_t{0});
    const Four mask = in_fours<Hash::reversed>(ones)[1];
    for (std::uint64_t step = 0; step < steps; ++step) {
        (lanes.begin(step % 2), ...);
        rounds_from<0, Hash>(lanes...);
        (lanes.end(step % 2, mask), ...);
    }
    ((store_words<Hash::reversed>(chains->block.data(), {lanes.block[0], lanes.block[1]}),
      store_words<Hash::reversed>(chains->sum.data(), lanes.sum), ++chains),
     ...);
}

} // namespace

void sha1_by_instructions(Chain* chains, std::uint64_t steps, std::size_t fed) {
    run<Sha1Instructions>(chains, steps, fed, Lane<Sha1Instructions>(chains[0]), Lane<Sha1Instructions>(chains[1]));
}

void sha256_by_instructions(Chain* chains, std::uint64_t steps, std::size_t fed) {
    run<Sha256Instructions>(chains, steps, fed, Lane<Sha256Instructions>(chains[0]),
                            Lane<Sha256Instructions>(chains[1]));
}

} // namespace lanecrypt::hash_lanes
#endif
