// Each half of each block has a register, and the halves trade roles instead of places. A round's
// subkey goes into the idle half while the S-boxes are read, off the critical path. Decryption is
// encryption with P reversed. Not constant-time: key and data choose the S-box entries.
#pragma once

#include "cipher/adapters.hpp"
#include "ciphers/blowfish/reference.hpp"

#include <algorithm>

namespace lanecrypt::blowfish {

template <std::endian Order>
struct Portable {
    using Word = std::uint32_t;
    static constexpr std::size_t words = 2;
    static constexpr std::endian order = Order;

    Subkeys subkeys;

    void expand(const Key& key, Direction direction) {
        expand_key(key.bytes, subkeys);
        if (direction == Direction::decrypt) {
            std::ranges::reverse(subkeys.P);
        }
    }

    template <std::size_t N>
    void encrypt(Lanes<Portable, N>& lanes) const {
        const auto& S = subkeys.S;
        unrolled<N>([&](auto i) { lanes[0][i] ^= subkeys.P[0]; });
        unrolled<rounds>([&](auto round) {
            unrolled<N>([&](auto i) {
                const Word x = lanes[round % 2][i];
                Word& y = lanes[(round + 1) % 2][i];
                y ^= subkeys.P[round + 1];
                y ^= ((S[0][byte_at(x, 3)] + S[1][byte_at(x, 2)]) ^ S[2][byte_at(x, 1)]) + S[3][byte_at(x, 0)];
            });
        });
        unrolled<N>([&](auto i) { lanes[0][i] = std::exchange(lanes[1][i], lanes[0][i]) ^ subkeys.P[rounds + 1]; });
    }

    template <std::size_t N>
    void decrypt(Lanes<Portable, N>& lanes) const {
        encrypt<N>(lanes);
    }
};

} // namespace lanecrypt::blowfish
