// MD5, SHA-1 and SHA-2 in the standards' notation, on words that hold one lane for each chain. Lanes never mix, so
// each computes what the scalar code would. All of this is inlined into a function that names its instruction set.
#pragma once

#include "base/bytes.hpp"
#include "keys/lanes/constants.hpp"

#include <utility>

namespace lanecrypt::hash_lanes {

// `Sets` registers of `Size` bytes. One register alone would leave the processor waiting for each result.
template <typename Scalar, std::size_t Size, std::size_t Sets, typename = std::make_index_sequence<Sets>>
struct Words;

// A loop over the sets, inlined thousands of times, would take Clang minutes to compile.
template <typename Scalar, std::size_t Size, std::size_t Sets, std::size_t... Set>
struct Words<Scalar, Size, Sets, std::index_sequence<Set...>> {
    typedef Scalar Vector __attribute__((vector_size(Size))); // NOLINT(modernize-use-using): GCC would drop the size
    static constexpr std::size_t width = Size / sizeof(Scalar);
    static constexpr std::size_t lanes = width * Sets;

    Vector sets[Sets]; // NOLINT(*avoid-c-arrays): as above

#define LANE_OPERATOR(op, Other, other)                                                                                \
    INLINED friend Words operator op(const Words& x, Other y) { return {{(x.sets[Set] op other)...}}; }
    LANE_OPERATOR(+, const Words&, y.sets[Set])
    LANE_OPERATOR(^, const Words&, y.sets[Set])
    LANE_OPERATOR(&, const Words&, y.sets[Set])
    LANE_OPERATOR(|, const Words&, y.sets[Set])
    LANE_OPERATOR(+, Scalar, y)
    LANE_OPERATOR(^, Scalar, y)
    LANE_OPERATOR(<<, unsigned, y)
    LANE_OPERATOR(>>, unsigned, y)
#undef LANE_OPERATOR
};

template <unsigned Count, unsigned Bits = 32, typename Word>
INLINED inline Word rotated_right(const Word& x) {
    return (x >> Count) | (x << (Bits - Count));
}

template <unsigned Count, typename Word>
INLINED inline Word rotated_left(const Word& x) {
    return rotated_right<32 - Count>(x);
}

template <typename Word>
INLINED inline Word choice(const Word& x, const Word& y, const Word& z) {
    return z ^ (x & (y ^ z));
}

template <typename Word>
INLINED inline Word majority(const Word& x, const Word& y, const Word& z) {
    return y ^ ((x ^ y) & (y ^ z));
}

// Instead of moving the working variables along, round T finds variable `place` (0 for a) here.
template <std::size_t T, typename Word, std::size_t Size>
INLINED inline Word& variable(std::array<Word, Size>& state, std::size_t place) {
    return state[(place + Size - (T % Size)) % Size];
}

// In each, rounds() leaves the state that is then added to the one before.
struct Md5 {
    using Scalar = std::uint32_t;
    static constexpr std::size_t state_size = 4;

    template <std::size_t T, typename Word>
    INLINED static void round(std::array<Word, 4>& state, const std::array<Word, 16>& x) {
        constexpr std::array<unsigned, 16> shifts{7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
        constexpr std::array<std::size_t, 4> k{T, (5 * T) + 1, (3 * T) + 5, 7 * T};
        Word& a = variable<T>(state, 0);
        const Word& b = variable<T>(state, 1);
        const Word& c = variable<T>(state, 2);
        const Word& d = variable<T>(state, 3);
        a = a + (x[k[T / 16] % 16] + md5_sines[T]);
        if constexpr (T < 16) {
            a = a + choice(b, c, d);
        } else if constexpr (T < 32) {
            a = a + choice(d, b, c);
        } else if constexpr (T < 48) {
            a = a + (b ^ (c ^ d));
        } else {
            a = a + (c ^ (b | (d ^ ~Scalar{0})));
        }
        a = b + rotated_left<shifts[(T / 16 * 4) + (T % 4)]>(a);
    }

    template <typename Word>
    INLINED static void rounds(std::array<Word, 4>& state, const std::array<Word, 16>& x) {
        [&]<std::size_t... T>(std::index_sequence<T...>)
            INLINED { (round<T>(state, x), ...); }(std::make_index_sequence<64>{});
    }
};

struct Sha1 {
    using Scalar = std::uint32_t;
    static constexpr std::size_t state_size = 5;

    template <std::size_t T, typename Word>
    INLINED static void round(std::array<Word, 5>& state, std::array<Word, 16>& w) {
        constexpr std::array<Scalar, 4> k{0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
        if constexpr (T >= 16) {
            w[T % 16] = rotated_left<1>(w[(T - 3) % 16] ^ w[(T - 8) % 16] ^ w[(T - 14) % 16] ^ w[T % 16]);
        }
        Word& b = variable<T>(state, 1);
        const Word& c = variable<T>(state, 2);
        const Word& d = variable<T>(state, 3);
        Word& e = variable<T>(state, 4);
        e = e + (w[T % 16] + k[T / 20]);
        if constexpr (T / 20 == 0) {
            e = e + choice(b, c, d);
        } else if constexpr (T / 20 == 2) {
            e = e + majority(b, c, d);
        } else {
            e = e + (b ^ c ^ d);
        }
        e = e + rotated_left<5>(variable<T>(state, 0));
        b = rotated_left<30>(b);
    }

    template <typename Word>
    INLINED static void rounds(std::array<Word, 5>& state, const std::array<Word, 16>& block) {
        std::array w = block;
        [&]<std::size_t... T>(std::index_sequence<T...>)
            INLINED { (round<T>(state, w), ...); }(std::make_index_sequence<80>{});
    }
};

// `Shifts` are those of the two large sigmas and then the two small ones, three for each.
template <const auto& K, std::array<unsigned, 12> Shifts>
struct Sha2 {
    using Scalar = std::remove_cvref_t<decltype(K[0])>;
    static constexpr std::size_t state_size = 8;

    template <std::size_t Which, typename Word>
    INLINED static Word sigma(const Word& x) {
        constexpr unsigned bits = 8 * sizeof(Scalar);
        constexpr unsigned last = Shifts[(3 * Which) + 2];
        const Word two = rotated_right<Shifts[3 * Which], bits>(x) ^ rotated_right<Shifts[(3 * Which) + 1], bits>(x);
        if constexpr (Which < 2) {
            return two ^ rotated_right<last, bits>(x);
        } else {
            return two ^ (x >> last);
        }
    }

    template <std::size_t T, bool Scheduled, typename Word>
    INLINED static void round(std::array<Word, 8>& state, std::array<Word, 16>& w, Scalar k) {
        if constexpr (Scheduled) {
            w[T] = w[T] + sigma<2>(w[(T + 1) % 16]) + w[(T + 9) % 16] + sigma<3>(w[(T + 14) % 16]);
        }
        const Word& a = variable<T>(state, 0);
        const Word& e = variable<T>(state, 4);
        Word& d = variable<T>(state, 3);
        Word& h = variable<T>(state, 7);
        h = h + (w[T] + k) + choice(e, variable<T>(state, 5), variable<T>(state, 6)) + sigma<1>(e);
        d = d + h;
        h = h + majority(a, variable<T>(state, 1), variable<T>(state, 2)) + sigma<0>(a);
    }

    // Sixteen rounds to a turn of the loop: all of them in a row would overflow the cache of decoded instructions.
    template <typename Word>
    INLINED static void rounds(std::array<Word, 8>& state, const std::array<Word, 16>& block) {
        std::array w = block;
        [&]<std::size_t... T>(std::index_sequence<T...>) INLINED {
            (round<T, false>(state, w, K[T]), ...);
#pragma GCC unroll 1
            for (std::size_t done = 16; done < K.size(); done += 16) {
                (round<T, true>(state, w, K[done + T]), ...);
            }
        }(std::make_index_sequence<16>{});
    }
};

using Sha256 = Sha2<sha256_roots, std::array<unsigned, 12>{2, 13, 22, 6, 11, 25, 7, 18, 3, 17, 19, 10}>;
using Sha512 = Sha2<sha512_roots, std::array<unsigned, 12>{28, 34, 39, 14, 18, 41, 1, 8, 7, 19, 61, 6}>;

} // namespace lanecrypt::hash_lanes
