// For comparison only: the multiplier of Hämäläinen, Tommiska and Skyttä's FPGA, in software.
//
// A number A from 1 to 65536 is held as A - 1 in 16 bits. In that form, modulo 65537, negation is
// NOT, doubling is a rotation that inverts the bit it carries round, and addition has an inverted
// end-around carry. Booth's recoding gives eight partial products, each chosen by three subkey bits,
// and a tree of carry-save adders sums them.
#pragma once

#include <array>
#include <cstdint>

namespace lanecrypt::idea {

struct DiminishedOneMultiplier {
    using Factor = std::uint16_t; // k - 1
    using Word = std::uint32_t;
    static constexpr Word ones = 0xffff;

    static Factor prepare(std::uint16_t k) { return static_cast<Factor>(k - 1); }

    static std::uint16_t apply(std::uint16_t x, Factor k_less_one) {
        const Word a = (x - 1U) & ones;
        // Booth's digits read the 16 bits as signed. Together with this bit before the lowest, they add up to k.
        const Word bits = (Word{k_less_one} << 1) | (~Word{k_less_one} >> 15 & 1);
        std::array<Word, 8> partial{};
        Word zero_digits = 0;
        for (unsigned i = 0; i < 8; ++i) {
            const Word digit = (bits >> (2 * i)) & 7;
            const Word once = mask((digit ^ (digit >> 1)) & 1);
            const Word twice = ~once & mask((digit ^ (digit >> 2)) & 1);
            const Word magnitude = (once & doubled(a, 2 * i)) | (twice & doubled(a, (2 * i) + 1));
            partial[i] = ((magnitude ^ mask(digit >> 2)) | ~(once | twice)) & ones;
            zero_digits += ~(once | twice) & 1;
        }
        // Zero has no diminished form. Its stand-in counts as -1, and a ninth term gives those back, and 1 more.
        const auto [s0, c0] = carry_save(partial[0], partial[1], partial[2]);
        const auto [s1, c1] = carry_save(partial[3], partial[4], partial[5]);
        const auto [s2, c2] = carry_save(partial[6], partial[7], zero_digits);
        const auto [s3, c3] = carry_save(s0, c0, s1);
        const auto [s4, c4] = carry_save(c1, s2, c2);
        const auto [s5, c5] = carry_save(s3, c3, s4);
        const auto [s6, c6] = carry_save(s5, c5, c4);
        // The diminished form of the product plus 1 is the product itself.
        const Word sum = s6 + c6;
        return static_cast<std::uint16_t>(sum + (~sum >> 16 & 1));
    }

private:
    static Word mask(Word bit) { return 0 - bit; }
    static Word doubled(Word a, unsigned times) { return ((a << times) | ((a ^ ones) >> (16 - times))) & ones; }
    static std::array<Word, 2> carry_save(Word a, Word b, Word c) {
        return {a ^ b ^ c, doubled((a & b) | (a & c) | (b & c), 1)};
    }
};

} // namespace lanecrypt::idea
