// Moves blocks between messages and the rows of a tile, a square of them at a time in vector registers.
#pragma once

#include "base/bytes.hpp"
#include "os/cpu.hpp"

namespace lanecrypt {

// Block j of column i is at `rows + j * stride + i * block_size`, and at `columns[i] + j * block_size`.
struct Transposer {
    // The counts of columns and of rows are multiples of this.
    static constexpr std::size_t group = 4;

    // Null for block sizes other than 8 and 16.
    void (*to_rows)(std::span<const Byte* const> columns, Byte* rows, std::size_t stride, std::size_t depth) = nullptr;
    void (*to_columns)(std::span<Byte* const> columns, const Byte* rows, std::size_t stride,
                       std::size_t depth) = nullptr;
    void (*xor_into)(Byte* row, const Byte* other, std::size_t size) = nullptr;

    static Transposer chosen(std::size_t block_size, Cap cap);
};

} // namespace lanecrypt
