// Blowfish as in Schneier, "Description of a New Variable-Length Key, 64-Bit Block Cipher".
#pragma once

#include "engine/kernel.hpp"

#include <array>

namespace lanecrypt::blowfish {

inline constexpr std::size_t rounds = 16;

struct Subkeys {
    std::array<std::uint32_t, rounds + 2> P;
    std::array<std::array<std::uint32_t, 256>, 4> S;
};

// The fraction of pi, in hexadecimal.
extern const Subkeys digits_of_pi;

inline std::uint32_t F(const Subkeys& subkeys, std::uint32_t x) {
    const auto& S = subkeys.S;
    return ((S[0][byte_at(x, 3)] + S[1][byte_at(x, 2)]) ^ S[2][byte_at(x, 1)]) + S[3][byte_at(x, 0)];
}

// Decryption is encryption with P reversed.
void expand_key(ByteView key, Subkeys& subkeys, Direction direction);

void reference(const Key& key, Direction direction, MutableBytes data);
// mcrypt's variant, which reads and writes the halves of a block as little-endian words.
void compat_reference(const Key& key, Direction direction, MutableBytes data);

} // namespace lanecrypt::blowfish
