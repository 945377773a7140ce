// The context of asm/aria/planes.asm, with the key schedule of RFC 5794.
#pragma once

#include "base/secret.hpp"
#include "ciphers/common/inversion.hpp"
#include "engine/adapters.hpp"

namespace lanecrypt::aria {

// SB2 is AES's S-box, then this.
inline constexpr Affine to_sb2 = undo_aes_affine.then({{0xac, 0xfd, 0xc6, 0x83, 0x26, 0xa7, 0xfb, 0x5f}, 0xe2});
inline constexpr Affine from_sb2 = to_sb2.inverse();
static_assert(to_sb2.constant == 0x88 && from_sb2.constant == 0x04, "the assembly spells these out");

// Byte i of a block is the (i + 1)th most significant.
constexpr Byte byte_of(Wide x, std::size_t i) { return static_cast<Byte>(x >> (120 - (8 * i))); }

// The diffusion layer, by the grids that the assembly explains. It is its own inverse.
inline Wide A(Wide x) {
    constexpr std::array<Byte, 16> inputs{3, 8, 6, 13, 4, 15, 1, 10, 9, 2, 12, 7, 14, 5, 11, 0};
    constexpr std::array<Byte, 16> outputs{0, 10, 7, 13, 5, 15, 2, 8, 11, 1, 12, 6, 14, 4, 9, 3};
    std::array<Byte, 4> rows{};
    std::array<Byte, 4> columns{};
    unrolled<16>([&](auto place) {
        rows[place / 4] ^= byte_of(x, inputs[place]);
        columns[place % 4] ^= byte_of(x, inputs[place]);
    });
    Wide y = 0;
    unrolled<16>([&](auto place) {
        const Byte sum = rows[place / 4] ^ columns[place % 4] ^ byte_of(x, inputs[place]);
        y |= Wide{sum} << (120U - (8U * outputs[place]));
    });
    return y;
}

// The map on one byte of each word, counted from the most significant.
inline Wide on_byte(const Affine& map, Wide x, std::size_t index) {
    const std::uint64_t mask = 0xff000000ff000000 >> (8 * index);
    const auto on_half = [&](std::uint64_t half) { return (map(half) & mask) | (half & ~mask); };
    return wide(on_half(high_half(x)), on_half(low_half(x)));
}

// FO if `odd`, and otherwise FE. The inverse of AES's S-box is that S-box with its map undone on both sides.
inline Wide F(Wide x, bool odd) {
    const std::size_t sb1 = odd ? 0 : 2;
    const std::size_t sb3 = 2 - sb1;
    const auto undo = [&](Wide y) { return on_byte(undo_aes_affine, on_byte(undo_aes_affine, y, sb3), sb3 + 1); };
    x = undo(on_byte(from_sb2, x, sb3 + 1));
    Wide y = 0;
    for (unsigned shift = 0; shift < 128; shift += 32) {
        y |= Wide{aes_s_box(static_cast<std::uint32_t>(x >> shift))} << shift;
    }
    return A(on_byte(to_sb2, undo(y), sb1 + 1));
}

struct Planes {
    PlaneRoom room;
    std::array<VectorMap, 2> maps;
    std::uint32_t rounds;
    std::array<std::array<std::array<std::uint32_t, 8>, 2>, 17> subkeys;

    void expand(const Key& key, Direction direction) {
        constexpr std::array both{VectorMap(to_sb2), VectorMap(from_sb2)};
        maps = both;
        constexpr std::array C{wide(0x517cc1b727220a94, 0xfe13abe8fa9a6ee0),
                               wide(0x6db14acc9e21c820, 0xff28b1d5ef5de2b0),
                               wide(0xdb92371d2126e970, 0x0324977504e8c90e)};
        const std::size_t size = (key.bytes.size() - 16) / 8;
        std::array<Wide, 4> W{key_part(key.bytes, 0)};
        W[1] = F(W[0] ^ C[size], true) ^ key_part(key.bytes, 16);
        W[2] = F(W[1] ^ C[(size + 1) % 3], false) ^ W[0];
        W[3] = F(W[2] ^ C[(size + 2) % 3], true) ^ W[1];

        rounds = static_cast<std::uint32_t>(12 + (2 * size));
        const bool encrypting = direction == Direction::encrypt;
        for (std::size_t step = 0; step <= rounds; ++step) {
            constexpr std::array<unsigned, 5> rotations{128 - 19, 128 - 31, 61, 31, 19};
            const std::size_t i = encrypting ? step : rounds - step;
            Wide k = W[i % 4] ^ rotate_left(W[(i + 1) % 4], rotations[i / 4]);
            // Back through the diffusion, which cancels the one in a key for decryption, and through SB2's map.
            k = encrypting && step > 0 && step < rounds ? A(k) : k;
            k = step > 0 ? on_byte(from_sb2.linear(), k, step % 2 == 1 ? 1 : 3) : k;
            subkeys[step] = {spread_bytes(high_half(k)), spread_bytes(low_half(k))};
        }
        wipe(W);
    }
};

} // namespace lanecrypt::aria
