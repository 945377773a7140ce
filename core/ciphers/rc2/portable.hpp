// RC2 in plain C++. Mixing is all 16-bit operations, so with many blocks the compiler puts them in vectors.
// Not constant-time: in mashing, the data chooses a subkey.
#pragma once

#include "ciphers/rc2/reference.hpp"
#include "engine/adapters.hpp"

namespace lanecrypt::rc2 {

struct Portable {
    using Word = std::uint16_t;
    static constexpr std::size_t words = 4;
    static constexpr std::endian order = std::endian::little;

    Subkeys K;

    void expand(const Key& key, Direction /*both*/) { expand_key(key, Timing::variable, K); }

    // Each bit of the word before word i chooses between the other two.
    template <std::size_t N>
    static Word chosen(const Lanes<Portable, N>& R, std::size_t i, std::size_t lane) {
        const Word otherwise = R[(i + 1) % 4][lane];
        return otherwise ^ (R[(i + 3) % 4][lane] & (R[(i + 2) % 4][lane] ^ otherwise));
    }

    static Word rotated(int word, int left) {
        const auto x = static_cast<Word>(word);
        return static_cast<Word>((x << left) | (x >> (16 - left)));
    }

    template <std::size_t N>
    void encrypt(Lanes<Portable, N>& R) const {
        for (std::size_t round = 0; round < 16; ++round) {
            for (std::size_t lane = 0; lane < N; ++lane) {
                unrolled<4>([&](auto i) {
                    int keyed = R[i][lane] + K[(4 * round) + i];
                    if constexpr (N == 1) {
                        __asm__("" : "+r"(keyed)); // else the compiler moves this addition into the chain
                    }
                    R[i][lane] = rotated(keyed + chosen(R, i, lane), s[i]);
                });
            }
            for (std::size_t lane = 0; lane < N && mashes_after(round); ++lane) {
                unrolled<4>([&](auto i) { R[i][lane] += K[R[(i + 3) % 4][lane] & 63U]; });
            }
        }
    }

    template <std::size_t N>
    void decrypt(Lanes<Portable, N>& R) const {
        for (std::size_t round = 16; round-- > 0;) {
            for (std::size_t lane = 0; lane < N && mashes_after(round); ++lane) {
                unrolled<4>([&](auto step) { R[3 - step][lane] -= K[R[(6 - step) % 4][lane] & 63U]; });
            }
            for (std::size_t lane = 0; lane < N; ++lane) {
                unrolled<4>([&](auto step) {
                    constexpr std::size_t i = 3 - step;
                    R[i][lane] =
                        static_cast<Word>(rotated(R[i][lane], 16 - s[i]) - K[(4 * round) + i] - chosen(R, i, lane));
                });
            }
        }
    }
};

} // namespace lanecrypt::rc2
