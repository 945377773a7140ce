#include "ciphers/idea/reference.hpp"

#include <array>

namespace lanecrypt::idea {
namespace {

using Word = std::uint16_t;
// Z[r][i] is subkey i + 1 of round r + 1. The ninth round is the output transformation.
using RoundKeys = std::array<std::array<Word, 6>, 9>;

Word plus(Word a, Word b) { return static_cast<Word>(a + b); }
Word negative(Word a) { return static_cast<Word>(-a); }

// Fermat: a^(2^16 - 1).
Word inverse(Word a) {
    Word power = a;
    for (int i = 0; i < 15; ++i) {
        power = times(times(power, power), a);
    }
    return power;
}

// The key gives eight subkeys, then turns left by 25 bits, and so on.
RoundKeys encryption_subkeys(ByteView key) {
    RoundKeys Z{};
    for (std::size_t n = 0; n < 52; ++n) {
        for (std::size_t i = 0; i < 16; ++i) {
            const std::size_t bit = ((25 * (n / 8)) + (16 * (n % 8)) + i) % 128;
            Z[n / 6][n % 6] = static_cast<Word>((2 * Z[n / 6][n % 6]) + ((key[bit / 8] >> (7 - (bit % 8))) & 1));
        }
    }
    return Z;
}

RoundKeys decryption_subkeys(const RoundKeys& Z) {
    RoundKeys K{};
    for (std::size_t r = 0; r < 9; ++r) {
        const bool crossed = r != 0 && r != 8;
        K[r][0] = inverse(Z[8 - r][0]);
        K[r][1] = negative(Z[8 - r][crossed ? 2 : 1]);
        K[r][2] = negative(Z[8 - r][crossed ? 1 : 2]);
        K[r][3] = inverse(Z[8 - r][3]);
        if (r < 8) {
            K[r][4] = Z[7 - r][4];
            K[r][5] = Z[7 - r][5];
        }
    }
    return K;
}

void crypt_block(const RoundKeys& Z, Byte* block) {
    Word X1 = load_be<Word>(block);
    Word X2 = load_be<Word>(block + 2);
    Word X3 = load_be<Word>(block + 4);
    Word X4 = load_be<Word>(block + 6);
    for (std::size_t r = 0; r < 8; ++r) {
        const Word a = times(X1, Z[r][0]);
        const Word b = plus(X2, Z[r][1]);
        const Word c = plus(X3, Z[r][2]);
        const Word d = times(X4, Z[r][3]);
        const Word e = times(a ^ c, Z[r][4]);
        const Word f = times(plus(b ^ d, e), Z[r][5]);
        const Word g = plus(e, f);
        X1 = a ^ f;
        X2 = c ^ f;
        X3 = b ^ g;
        X4 = d ^ g;
    }
    store_be(block, times(X1, Z[8][0]));
    store_be(block + 2, plus(X3, Z[8][1]));
    store_be(block + 4, plus(X2, Z[8][2]));
    store_be(block + 6, times(X4, Z[8][3]));
}

} // namespace

Word times(Word a, Word b) {
    const std::uint64_t x = a == 0 ? 0x10000 : a;
    const std::uint64_t y = b == 0 ? 0x10000 : b;
    return static_cast<Word>(x * y % 0x10001);
}

void reference(const Key& key, Direction direction, MutableBytes data) {
    const RoundKeys Z = encryption_subkeys(key.bytes);
    const RoundKeys subkeys = direction == Direction::encrypt ? Z : decryption_subkeys(Z);
    for (std::size_t at = 0; at < data.size(); at += 8) {
        crypt_block(subkeys, &data[at]);
    }
}

} // namespace lanecrypt::idea
