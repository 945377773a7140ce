// Each half of each block has a register, and the halves trade roles instead of places. A round's
// subkey goes into the idle half while the S-boxes are read, off the critical path. Decryption is
// encryption with P reversed. Not constant-time: key and data choose the S-box entries.
#pragma once

#include "ciphers/blowfish/reference.hpp"
#include "engine/adapters.hpp"

namespace lanecrypt::blowfish {

template <std::endian Order>
struct Portable {
    using Word = std::uint32_t;
    static constexpr std::size_t words = 2;
    static constexpr std::endian order = Order;

    Subkeys subkeys;

    void expand(const Key& key, Direction direction) { expand_key(key.bytes, subkeys, direction); }

    template <std::size_t N>
    [[gnu::always_inline]] void round(const std::array<Word, N>& x, std::array<Word, N>& y, Word next_subkey) const {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < N; ++i) {
            y[i] = (y[i] ^ next_subkey) ^ F(subkeys, x[i]);
        }
    }

    template <std::size_t N>
    void encrypt(Lanes<Portable, N>& lanes) const {
        unrolled<N>([&](auto i) { lanes[0][i] ^= subkeys.P[0]; });
#pragma GCC unroll 8
        for (std::size_t r = 1; r < rounds; r += 2) {
            round(lanes[0], lanes[1], subkeys.P[r]);
            round(lanes[1], lanes[0], subkeys.P[r + 1]);
        }
        unrolled<N>([&](auto i) { lanes[0][i] = std::exchange(lanes[1][i], lanes[0][i]) ^ subkeys.P[rounds + 1]; });
    }

    template <std::size_t N>
    void decrypt(Lanes<Portable, N>& lanes) const {
        encrypt<N>(lanes);
    }
};

} // namespace lanecrypt::blowfish
