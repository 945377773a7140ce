// The parts of a context for asm/word_planes.inc, and the row of a kernel built on it.
#pragma once

#include "engine/kernel.hpp"

#include <array>

namespace lanecrypt::word_planes {

// For the planes of two sets, and their transposition.
struct Room {
    alignas(64) std::array<Byte, 3 * kibibyte> bytes;
};

using Table = std::array<Byte, 256>;
using Box = std::array<std::uint32_t, 256>;

// One byte of every entry.
constexpr Table table_of(const Box& box, std::size_t byte) {
    Table table{};
    for (std::size_t x = 0; x < table.size(); ++x) {
        table[x] = static_cast<Byte>(byte_at(box[x], byte));
    }
    return table;
}

struct FourBoxes {
    std::array<Table, 16> tables;

    void fill(std::span<const Box, 4> boxes) {
        for (std::size_t i = 0; i < tables.size(); ++i) {
            tables[i] = table_of(boxes[i / 4], i % 4);
        }
    }
};

// The bytes of a word, the least significant first, each four times over so that a broadcast is a plain load.
using Subkey = std::array<std::uint32_t, 4>;

constexpr Subkey subkey_of(std::uint32_t word) {
    Subkey subkey{};
    for (std::size_t i = 0; i < subkey.size(); ++i) {
        subkey[i] = static_cast<std::uint32_t>(byte_at(word, i)) * 0x01010101U;
    }
    return subkey;
}

// Of each byte, to the left.
struct Rotation {
    std::uint64_t matrix;
    std::uint64_t wrapped_bits;

    static constexpr Rotation by(int bits) {
        constexpr std::uint64_t identity = 0x0102040810204080;
        constexpr std::uint64_t low_bits = 0x0101010101010101;
        return {std::rotr(identity, 8 * bits), (low_bits << bits) - low_bits};
    }
};

// The key schedules read at secret addresses, so the timing is variable.
template <typename Context>
constexpr Kernel kernel(std::string_view name, std::size_t cost, BatchFunction* encrypt, BatchFunction* decrypt,
                        Features also = Features::none) {
    return {.name = name,
            .needs = Features::avx512 | Features::vbmi | also,
            .lanes = 64,
            .sets = 2,
            .timing = Timing::variable,
            .cost = cost,
            .schedule = &schedule_of<Context>,
            .encrypt = encrypt,
            .decrypt = decrypt};
}

} // namespace lanecrypt::word_planes
