// Serpent in the bitslice notation of Anderson, Biham and Knudsen, "Serpent: A Proposal for the Advanced Encryption
// Standard". Its subkeys are also the context of asm/serpent/parallel.asm.
#pragma once

#include "engine/adapters.hpp"

namespace lanecrypt::serpent {

using Words = std::array<std::uint32_t, 4>;

inline constexpr std::size_t rounds = 32;

// Each is sixteen hex digits, read from the left.
inline constexpr std::array<std::uint64_t, 8> s_boxes{0x38f1a65bed42709c, 0xfc27905a1be86d34, 0x86793cafd1e40b52,
                                                      0x0fb8c963d124a75e, 0x1f83c0b6254a9e7d, 0xf52b4a9c03e8d671,
                                                      0x72c5846be91fd3a0, 0x1df0e82b74ca9356};

// Round i's S-box or its inverse, on 32 nibbles that each have a bit in every word. No branch or address depends on
// them.
Words substitute(std::size_t i, Direction direction, const Words& x);

struct Subkeys {
    std::array<Words, rounds + 1> K;
    std::array<std::uint32_t, 8 + (4 * (rounds + 1))> w; // the key and the prekeys: scratch, kept here to be wiped

    void expand(const Key& key, Direction /*both*/);
};

void reference(const Key& key, Direction direction, MutableBytes data);

} // namespace lanecrypt::serpent
