// A sealed file takes a new key every 64 KiB, so a permutation of a key's bits moves all those that go the same
// distance at once.
#pragma once

#include "engine/adapters.hpp"

namespace lanecrypt::des {

// Entry s marks the output bits that come from a left rotation by s.
using Moves = std::array<std::uint64_t, 64>;

template <typename Selection>
constexpr Moves moves_of(Selection select) {
    Moves moves{};
    for (unsigned from = 0; from < 64; ++from) {
        const std::uint64_t image = select(std::uint64_t{1} << from);
        for (unsigned to = 0; to < 64; ++to) {
            moves[(to - from) % 64] |= image & (std::uint64_t{1} << to);
        }
    }
    return moves;
}

template <const Moves& Table>
std::uint64_t move_bits(std::uint64_t bits) {
    std::uint64_t moved = 0;
    unrolled<64>([&](auto distance) { moved |= std::rotl(bits, int{distance}) & Table[distance]; });
    return moved;
}

} // namespace lanecrypt::des
