// The context of asm/sm4/planes.asm, with the key schedule of GB/T 32907.
#pragma once

#include "base/secret.hpp"
#include "ciphers/common/inversion.hpp"

namespace lanecrypt::sm4 {

// The S-box is `entry`, AES's S-box, then `leaving`.
inline constexpr Affine entry{{0x01, 0x20, 0x0f, 0xea, 0x61, 0x34, 0x86, 0xf9}, 0xdd};
inline constexpr Affine leaving = undo_aes_affine.then({{0x4c, 0x6f, 0x1b, 0x91, 0xc4, 0xbb, 0xaa, 0x41}, 0xd3});

constexpr VectorMap round_map(auto part_of_L) {
    return VectorMap(leaving.then(Affine::of(part_of_L)).then(entry.linear()));
}

struct Planes {
    static constexpr std::size_t rounds = 32;

    PlaneRoom room;
    std::array<VectorMap, 4> maps;
    std::array<std::array<std::uint32_t, 4>, rounds> subkeys;

    void expand(const Key& key, Direction direction) {
        constexpr std::array all{VectorMap(entry.linear()), VectorMap(entry.linear().inverse()),
                                 round_map([](Byte b) { return b ^ (b << 2U); }),
                                 round_map([](Byte b) { return b ^ (b >> 6U); })};
        maps = all;
        std::array<std::uint32_t, 4> K{0xa3b1bac6, 0x56aa3350, 0x677d9197, 0xb27022dc};
        for (std::size_t i = 0; i < 4; ++i) {
            K[i] ^= load_be<std::uint32_t>(&key.bytes[4 * i]);
        }
        for (std::size_t i = 0; i < rounds; ++i) {
            std::uint32_t CK = 0;
            for (std::size_t j = 0; j < 4; ++j) {
                CK = (CK << 8U) | static_cast<Byte>(7 * ((4 * i) + j));
            }
            const std::uint32_t B = leaving(aes_s_box(entry(K[(i + 1) % 4] ^ K[(i + 2) % 4] ^ K[(i + 3) % 4] ^ CK)));
            K[i % 4] ^= B ^ std::rotl(B, 13) ^ std::rotl(B, 23);
            subkeys[direction == Direction::encrypt ? i : rounds - 1 - i] = spread_bytes(entry(K[i % 4]));
        }
        wipe(K);
    }
};

} // namespace lanecrypt::sm4
