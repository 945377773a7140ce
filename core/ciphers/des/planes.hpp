// The wiring and the subkeys of asm/des/planes.asm, which explains the places of the bits.
#pragma once

#include "ciphers/des/round_keys.hpp"

namespace lanecrypt::des {

// The qwords are matrices of bits, as GFNI takes them.
struct alignas(64) PlaneWiring {
    std::array<std::array<Byte, 128>, 8> boxes;
    std::array<std::array<std::uint64_t, 2>, 8> expand; // to a plane from its own row, and from the neighbour
    std::array<std::uint64_t, 8> gather;                // from a plane to its nibble of a row
};

struct PlaneContext {
    std::uint64_t stages;
    std::array<Byte, 8> whiten_in;
    std::array<Byte, 8> whiten_out;
    const PlaneWiring* wiring;
    // Each byte fills a dword. The last round reads one more subkey, to no effect.
    std::array<std::array<std::uint32_t, 8>, 49> subkeys;

    void load(const RoundKeys& keys);
};

} // namespace lanecrypt::des
