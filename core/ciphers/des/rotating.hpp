// The wiring and the subkeys of asm/des/rotating.asm.
//
// Lane i holds the six inputs of the S-box in byte i of a spread half. The order of those bits is free,
// since the truth tables can follow it, so every other S-box has its first two and its last two
// exchanged. Then the two bits that neighbours share have the same places in both, and one look-up
// serves both. Each S-box feeds two such shared bits and two middle bits; that makes four look-ups.
#pragma once

#include "ciphers/des/round_keys.hpp"

namespace lanecrypt::des {

struct alignas(64) RotatingWiring {
    using Qwords = std::array<std::uint64_t, 8>;
    using ByteVector = std::array<Byte, 64>;

    std::array<Qwords, 4> truths;   // two of shared bits, then two of middle bits
    std::array<Qwords, 6> routes;   // which lane each lane takes from: twice for each table of shared bits
    std::array<Qwords, 6> fed_bits; // and which bit
    std::array<ByteVector, 2> input_bytes;
    std::array<ByteVector, 2> input_bits;
    ByteVector bit_values;
    ByteVector output_bytes;
    ByteVector output_bits;
};

struct RotatingContext {
    std::uint64_t stages;
    std::array<Byte, 8> whiten_in;
    std::array<Byte, 8> whiten_out;
    const RotatingWiring* wiring;
    // For each stage: its first subkey, the change to the written half in each round, its last subkey.
    alignas(64) std::array<std::array<RotatingWiring::Qwords, 18>, 3> key_changes;

    void load(const RoundKeys& keys);
};

} // namespace lanecrypt::des
