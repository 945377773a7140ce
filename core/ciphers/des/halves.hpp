// How the fast kernels hold a block: permuted by IP, and each half already expanded by E.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace lanecrypt::des {

// A spread half has one S-box's six input bits in each byte. In this order, E is two rotations.
inline constexpr std::array<std::size_t, 8> box_in_byte{7, 5, 3, 1, 6, 4, 2, 0};

constexpr std::uint64_t spread(std::uint32_t half) {
    return (std::rotl(half, 1) | (std::uint64_t{std::rotr(half, 3)} << 32)) & 0x3f3f3f3f3f3f3f3f;
}

// Reads the middle four bits of each byte, which hold every bit of the half once.
constexpr std::uint32_t gathered(std::uint64_t spread_half) {
    const std::uint64_t middles = spread_half & 0x1e1e1e1e1e1e1e1e;
    return std::rotr(static_cast<std::uint32_t>(middles), 1) | std::rotl(static_cast<std::uint32_t>(middles >> 32), 3);
}

struct Halves {
    std::uint32_t left;
    std::uint32_t right;
};

// Exchanges the bits of b under the mask with those of a that lie `shift` higher.
constexpr void swapmove(std::uint32_t& a, std::uint32_t& b, int shift, std::uint32_t mask) {
    const std::uint32_t difference = ((a >> shift) ^ b) & mask;
    b ^= difference;
    a ^= difference << shift;
}

constexpr Halves initial_permutation(std::uint64_t block) {
    auto left = static_cast<std::uint32_t>(block >> 32);
    auto right = static_cast<std::uint32_t>(block);
    swapmove(left, right, 4, 0x0f0f0f0f);
    swapmove(left, right, 16, 0x0000ffff);
    swapmove(right, left, 2, 0x33333333);
    swapmove(right, left, 8, 0x00ff00ff);
    swapmove(left, right, 1, 0x55555555);
    return {left, right};
}

constexpr std::uint64_t final_permutation(Halves halves) {
    auto [left, right] = halves;
    swapmove(left, right, 1, 0x55555555);
    swapmove(right, left, 8, 0x00ff00ff);
    swapmove(right, left, 2, 0x33333333);
    swapmove(left, right, 16, 0x0000ffff);
    swapmove(left, right, 4, 0x0f0f0f0f);
    return (std::uint64_t{left} << 32) | right;
}

} // namespace lanecrypt::des
