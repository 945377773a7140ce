// Bitsliced DES: the layout that all its kernels share, and the portable ones.
//
// After transposition, slot p holds bit p of every block, read as a little-endian word. IP puts L in
// the even slots and each bit of R in the next slot, so a round is given the start of the half that it
// reads and of the half that it writes.
//
// All lanes have one key, so a key bit is a mask of all zeros or all ones. A half is kept XORed with the
// middle four bits of each six in the subkey that it meets next; those reach each of its 32 bits once.
// So only the 16 bits that E repeats need a mask on the way into the S-boxes, and the change of
// subkey joins the XOR on the way out. The first and last subkeys are in the whitening.
#pragma once

#include "ciphers/des/round_keys.hpp"

namespace lanecrypt::des {

// asm/des/bitsliced.asm knows this layout.
struct BitslicedContext {
    static constexpr std::size_t masks_per_round = 48; // 32 for the outputs, by bit; 16 for the repeated inputs
    static constexpr std::size_t masks_per_stage = 32; // between stages, by slot

    std::array<Byte, 5120> slots_and_spills;
    std::array<Byte, 8> whiten_in;
    std::array<Byte, 8> whiten_out;
    std::uint64_t stages;
    alignas(64) std::array<std::int32_t, (48 * masks_per_round) + (2 * masks_per_stage)> masks;

    void load(const RoundKeys& keys);
};

BatchFunction bitsliced_64;
// On the compiler's 128-bit vectors, which every current CPU has.
BatchFunction bitsliced_128;

} // namespace lanecrypt::des
