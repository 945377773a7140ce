// Serpent is bitsliced by design, so the same logic serves a word of one block and a vector with that word of several.
// The circuits leave some outputs complemented. Only linear steps lie between them and the next subkey, so that subkey
// is changed to undo it. Constant-time.
#pragma once

#include "ciphers/serpent/circuits.hpp"
#include "ciphers/serpent/reference.hpp"

namespace lanecrypt::serpent {

template <unsigned Count, typename Word>
INLINED inline void rotate(Word& x) {
    x = (x << Count) | (x >> (32 - Count));
}

template <typename Word>
INLINED inline void transform(std::array<Word, 4>& x) {
    rotate<13>(x[0]);
    rotate<3>(x[2]);
    x[1] ^= x[0] ^ x[2];
    x[3] ^= x[2] ^ (x[0] << 3);
    rotate<1>(x[1]);
    rotate<7>(x[3]);
    x[0] ^= x[1] ^ x[3];
    x[2] ^= x[3] ^ (x[1] << 7);
    rotate<5>(x[0]);
    rotate<22>(x[2]);
}

template <typename Word>
INLINED inline void undo_transform(std::array<Word, 4>& x) {
    rotate<32 - 22>(x[2]);
    rotate<32 - 5>(x[0]);
    x[2] ^= x[3] ^ (x[1] << 7);
    x[0] ^= x[1] ^ x[3];
    rotate<32 - 7>(x[3]);
    rotate<32 - 1>(x[1]);
    x[3] ^= x[2] ^ (x[0] << 3);
    x[1] ^= x[0] ^ x[2];
    rotate<32 - 3>(x[2]);
    rotate<32 - 13>(x[0]);
}

// A `Vector` is a word or a vector of words. More blocks than it holds go in sets, whose rounds overlap.
template <typename Vector>
struct Portable {
    using Word = std::uint32_t;
    static constexpr std::size_t words = 4;
    static constexpr std::endian order = std::endian::little;
    static constexpr std::size_t width = sizeof(Vector) / 4;

    template <std::size_t N>
    using Sets = std::array<std::array<Vector, N>, words>;

    Subkeys subkeys;

    void expand(const Key& key, Direction direction) {
        subkeys.expand(key, direction);
        unrolled<8>([&](auto box) {
            Words flips{};
            if (direction == Direction::encrypt) {
                run_circuit<box, Direction::encrypt>(flips);
            } else {
                run_circuit<box, Direction::decrypt>(flips);
            }
            mix(flips, substitute(box, direction, {}));
            Words moved = flips;
            transform(moved);
            for (std::size_t i = box; i < rounds; i += 8) {
                if (direction == Direction::encrypt) {
                    mix(subkeys.K[i + 1], i + 1 < rounds ? moved : flips);
                } else {
                    mix(subkeys.K[i], flips);
                }
            }
        });
    }

    template <typename Each>
    INLINED static void mix(std::array<Each, 4>& x, const Words& subkey) {
        unrolled<4>([&](auto w) INLINED { x[w] ^= subkey[w]; });
    }

    // Calls `step` on each set's four words.
    template <std::size_t N, typename Step>
    INLINED static void each_set(Sets<N>& sets, Step step) {
        unrolled<N>([&](auto set) INLINED {
            std::array<Vector, 4> x{sets[0][set], sets[1][set], sets[2][set], sets[3][set]};
            step(x);
            unrolled<4>([&](auto w) INLINED { sets[w][set] = x[w]; });
        });
    }

    template <std::size_t N>
    INLINED void encrypt(Lanes<Portable, N>& lanes) const {
        auto sets = std::bit_cast<Sets<N / width>>(lanes);
#pragma GCC unroll 1
        for (std::size_t first = 0; first < rounds; first += 8) {
            unrolled<8>([&](auto box) INLINED {
                each_set(sets, [&](auto& x) INLINED {
                    mix(x, subkeys.K[first + box]);
                    run_circuit<box, Direction::encrypt>(x);
                    if (box < 7 || first + 8 < rounds) {
                        transform(x);
                    }
                });
            });
        }
        each_set(sets, [&](auto& x) INLINED { mix(x, subkeys.K[rounds]); });
        lanes = std::bit_cast<Lanes<Portable, N>>(sets);
    }

    template <std::size_t N>
    INLINED void decrypt(Lanes<Portable, N>& lanes) const {
        auto sets = std::bit_cast<Sets<N / width>>(lanes);
        each_set(sets, [&](auto& x) INLINED { mix(x, subkeys.K[rounds]); });
#pragma GCC unroll 1
        for (std::size_t end = rounds; end > 0; end -= 8) {
            unrolled<8>([&](auto step) INLINED {
                each_set(sets, [&](auto& x) INLINED {
                    if (step > 0 || end < rounds) {
                        undo_transform(x);
                    }
                    run_circuit<7 - step, Direction::decrypt>(x);
                    mix(x, subkeys.K[end - 1 - step]);
                });
            });
        }
        lanes = std::bit_cast<Lanes<Portable, N>>(sets);
    }
};

} // namespace lanecrypt::serpent
