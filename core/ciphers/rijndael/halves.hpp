// The context of asm/rijndael/halves.asm, which runs each half of a block as an AES state.
#pragma once

#include "base/secret.hpp"
#include "ciphers/rijndael/reference.hpp"

namespace lanecrypt::rijndael {

template <std::size_t Nb>
struct Halves {
    static constexpr std::size_t half = Nb / 2;

    std::array<Byte, 16> exchanged; // all ones where the halves swap a byte
    std::array<Byte, 16> shuffle;
    std::uint64_t rounds;
    // By round and half, then twice over for 256-bit registers.
    alignas(64) std::array<std::array<std::array<Column, 8>, 2>, most_rounds + 1> keys;

    void expand(const Key& key, Direction direction) {
        for (std::size_t column = 0; column < half; ++column) {
            for (std::size_t row = 0; row < 4; ++row) {
                const std::size_t source = shifted_from(Nb, direction, column, row);
                const std::size_t place = (4 * (source % half)) + row;
                exchanged[place] = source < half ? 0 : 0xff;
                shuffle[(4 * shifted_from(4, direction, column, row)) + row] = static_cast<Byte>(place);
            }
        }
        RoundKeys plain{};
        plain.expand(key.bytes, Nb, lanecrypt_rijndael_sub_byte);
        if (direction == Direction::decrypt) {
            plain.invert(Nb);
        }
        rounds = plain.Nr;
        for (std::size_t i = 0; i < Nb * (rounds + 1); ++i) {
            auto& columns = keys[i / Nb][i % Nb / half];
            columns[i % half] = columns[4 + (i % half)] = plain.W[i];
        }
        wipe(plain);
    }
};

} // namespace lanecrypt::rijndael
