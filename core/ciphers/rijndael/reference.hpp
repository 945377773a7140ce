// Rijndael as in Daemen and Rijmen, "AES Proposal: Rijndael", for blocks of Nb = 6 or 8 columns. AES is the
// case Nb = 4, and shares only the key schedule. A column is a little-endian word, so row r is its byte r.
#pragma once

#include "engine/kernel.hpp"

#include <array>

namespace lanecrypt::rijndael {

inline constexpr std::size_t most_rounds = 14;

using Column = std::uint32_t;
using ByteTable = std::array<Byte, 256>;

// Each byte times x, modulo x^8 + x^4 + x^3 + x + 1.
constexpr Column xtime(Column a) { return ((a & 0x7f7f7f7f) << 1) ^ (((a >> 7) & 0x01010101) * 0x1b); }

// The reciprocal, then an affine map of its bits.
inline constexpr ByteTable s_box = [] {
    ByteTable powers_of_3{1};
    for (std::size_t i = 1; i < 256; ++i) {
        powers_of_3[i] = static_cast<Byte>(powers_of_3[i - 1] ^ xtime(powers_of_3[i - 1]));
    }
    ByteTable table{0x63};
    for (std::size_t i = 0; i < 255; ++i) {
        const Byte b = powers_of_3[255 - i];
        table[powers_of_3[i]] = b ^ std::rotl(b, 1) ^ std::rotl(b, 2) ^ std::rotl(b, 3) ^ std::rotl(b, 4) ^ 0x63;
    }
    return table;
}();

inline constexpr ByteTable inverse_s_box = [] {
    ByteTable table{};
    for (std::size_t x = 0; x < 256; ++x) {
        table[s_box[x]] = static_cast<Byte>(x);
    }
    return table;
}();

constexpr const ByteTable& s_box_for(Direction direction) {
    return direction == Direction::encrypt ? s_box : inverse_s_box;
}

// The column from which ShiftRow, or its inverse, takes this byte.
constexpr std::size_t shifted_from(std::size_t Nb, Direction direction, std::size_t column, std::size_t row) {
    const std::size_t C = Nb == 8 && row >= 2 ? row + 1 : row;
    return (direction == Direction::encrypt ? column + C : column + Nb - C) % Nb;
}

// Times c(x) = 3x^3 + x^2 + x + 2, modulo x^4 + 1.
constexpr Column mix_column(Column a) {
    return xtime(a ^ std::rotr(a, 8)) ^ std::rotr(a, 8) ^ std::rotr(a, 16) ^ std::rotr(a, 24);
}

// c(x)^4 is 1.
constexpr Column inverse_mix_column(Column a) { return mix_column(mix_column(mix_column(a))); }

using SubByte = Column(Column);
Column sub_byte(Column a);
// The same in constant time, on a CPU with AES instructions.
extern "C" SubByte lanecrypt_rijndael_sub_byte;

struct RoundKeys {
    std::size_t Nr;
    std::array<Column, 8 * (most_rounds + 1)> W; // Nb for each round

    // Constant-time if `substitute` is.
    void expand(ByteView key, std::size_t Nb, SubByte* substitute = sub_byte);
    // Makes these the keys of the inverse cipher, in the form that has its steps in the order of encryption.
    void invert(std::size_t Nb);
};

template <std::size_t Nb>
void reference(const Key& key, Direction direction, MutableBytes data);

} // namespace lanecrypt::rijndael
