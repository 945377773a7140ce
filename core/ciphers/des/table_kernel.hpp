// DES one block at a time, on tables that merge each S-box with P and the next round's E.
// Not constant-time: the addresses depend on key and data.
#pragma once

#include "ciphers/des/round_keys.hpp"

namespace lanecrypt::des {

// Row b maps byte b of a spread half to that S-box's share of f, also spread.
using MergedTables = std::array<std::array<std::uint64_t, 64>, 8>;

// asm/des/table.asm knows this layout.
struct TableContext {
    RoundKeys keys;
    const MergedTables* tables;
    std::array<std::uint64_t, 2> scratch;

    void load(const RoundKeys& round_keys);
};

ChainFunction chain_on_tables;
// Sessions's experiment: half the look-ups, in 128 KiB of tables that take 12 bits each.
ChainFunction chain_on_paired_tables;

} // namespace lanecrypt::des
