// The context of asm/camellia/planes.asm, with the key schedule of RFC 3713.
#pragma once

#include "base/secret.hpp"
#include "ciphers/common/inversion.hpp"

#include <algorithm>

namespace lanecrypt::camellia {

// SBOX1 is `entry`, the inversion in AES's field, then `leaving`. The others rotate its input or its output.
inline constexpr Affine entry{{0x01, 0x19, 0xb1, 0xab, 0xa7, 0x93, 0x61, 0xd9}, 0x08};
inline constexpr Affine leaving{{0xf1, 0xbb, 0x8e, 0x09, 0xfa, 0xd7, 0x21, 0xe1}, 0x6e};
inline constexpr Affine left_1 = Affine::of([](Byte x) { return std::rotl(x, 1); });
inline constexpr Affine left_7 = left_1.inverse();

// Around an AES instruction: two maps on the way in, and three on the way out.
constexpr std::array<VectorMap, 5> maps_between(const Affine& in, const Affine& out) {
    return {VectorMap(in), VectorMap(left_1.then(in)), VectorMap(out), VectorMap(out.then(left_1)),
            VectorMap(out.then(left_7))};
}

inline std::uint64_t F(std::uint64_t x) {
    constexpr Affine after_aes = undo_aes_affine.then(leaving);
    const auto on_some = [](const Affine& map, std::uint64_t bytes, std::uint64_t mask) {
        return (map(bytes) & mask) | (bytes & ~mask);
    };
    x = entry(on_some(left_1, x, 0x000000ff0000ff00));
    x = after_aes((std::uint64_t{aes_s_box(static_cast<std::uint32_t>(x >> 32U))} << 32U) |
                  aes_s_box(static_cast<std::uint32_t>(x)));
    x = on_some(left_7, on_some(left_1, x, 0x00ff0000ff000000), 0x0000ff0000ff0000);
    auto upper = static_cast<std::uint32_t>(x >> 32U);
    auto lower = static_cast<std::uint32_t>(x);
    upper ^= std::rotl(lower, 8);
    lower ^= std::rotl(upper, 16);
    upper ^= std::rotl(lower, 24);
    lower ^= std::rotl(upper, 24);
    return (std::uint64_t{lower} << 32U) | upper;
}

inline Wide two_rounds(Wide D, std::uint64_t sigma_1, std::uint64_t sigma_2) {
    const std::uint64_t D2 = low_half(D) ^ F(high_half(D) ^ sigma_1);
    return wide(high_half(D) ^ F(D2 ^ sigma_2), D2);
}

enum Part : std::uint8_t { KL, KR, KA, KB };

// Two subkeys are the halves of one part, rotated.
struct Source {
    Part part;
    unsigned rotation;
};

// clang-format off
inline constexpr std::array<Source, 13> short_key_sources{{
    {KL, 0},  {KA, 0},  {KL, 15}, {KA, 15},
    {KA, 30}, {KL, 45}, {KA, 45}, {KA, 60},
    {KL, 77}, {KL, 94}, {KA, 94}, {KL, 111}, {KA, 111}}};
inline constexpr std::array<Source, 17> long_key_sources{{
    {KL, 0},  {KB, 0},  {KR, 15}, {KA, 15},
    {KR, 30}, {KB, 30}, {KL, 45}, {KA, 45},
    {KL, 60}, {KR, 60}, {KB, 60}, {KL, 77},
    {KA, 77}, {KR, 94}, {KA, 94}, {KL, 111}, {KB, 111}}};
// clang-format on

struct Planes {
    PlaneRoom room;
    std::array<std::array<VectorMap, 5>, 2> maps;
    std::uint32_t groups;
    std::array<std::array<std::uint32_t, 8>, 2 * long_key_sources.size()> subkeys;

    void expand(const Key& key, Direction direction) {
        constexpr std::array both{maps_between(entry, undo_aes_affine.then(leaving)),
                                  maps_between(entry.then(aes_affine), leaving)};
        maps = both;
        std::array<Wide, 4> K{key_part(key.bytes, 0), key_part(key.bytes, 16)};
        K[KR] |= key.bytes.size() == 24 ? ~high_half(K[KR]) : 0;
        K[KA] = two_rounds(K[KL] ^ K[KR], 0xa09e667f3bcc908b, 0xb67ae8584caa73b2);
        K[KA] = two_rounds(K[KA] ^ K[KL], 0xc6ef372fe94f82be, 0x54ff53a5f1d36f1c);
        K[KB] = two_rounds(K[KA] ^ K[KR], 0x10e527fade682d1d, 0xb05688c2b3e6c1fd);

        const bool is_short = key.bytes.size() == 16;
        groups = is_short ? 3 : 4;
        std::size_t count = 0;
        for (const Source source : is_short ? std::span<const Source>(short_key_sources) : long_key_sources) {
            subkeys[count++] = spread_bytes(high_half(rotate_left(K[source.part], source.rotation)));
            subkeys[count++] = spread_bytes(low_half(rotate_left(K[source.part], source.rotation)));
        }
        if (is_short) {
            subkeys[13] = spread_bytes(low_half(rotate_left(K[KL], 60))); // k10 is the one exception
        }
        if (direction == Direction::decrypt) {
            std::ranges::reverse(std::span(subkeys).first(count));
            std::swap(subkeys[0], subkeys[1]);
            std::swap(subkeys[count - 2], subkeys[count - 1]);
        }
        wipe(K);
    }
};

} // namespace lanecrypt::camellia
