// 3-WAY as in chapter 7 of Daemen's thesis. Word 0 holds the lowest 32 of the state's 96 bits. Reversing those bits
// turns each step into its inverse, so decryption is encryption between two reversals.
// Constant-time: it has only logic and fixed rotations.
#include "ciphers/common/one_version.hpp"
#include "engine/cipher.hpp"

namespace lanecrypt::threeway {
namespace {

using Word = std::uint32_t;
using State = std::array<Word, 3>;

constexpr std::size_t rounds = 11;

// With the 12 bytes as coefficients, multiplies by x^Power modulo 1 + x^12.
template <unsigned Power>
State times_x_to(const State& a) {
    constexpr unsigned bits = 8 * Power;
    return {(a[0] << bits) | (a[2] >> (32 - bits)), (a[1] << bits) | (a[0] >> (32 - bits)),
            (a[2] << bits) | (a[1] >> (32 - bits))};
}

State times_x_to_4(const State& a) { return {a[2], a[0], a[1]}; }
State plus(const State& a, const State& b) { return {a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2]}; }

// Multiplies by 1 + x + x^2 + x^3 + x^5 + x^6 + x^10, which is 1 + x (1 + x^4) + x^2 (1 + x^4 + x^8) + x^3.
INLINED inline State theta(const State& a) {
    const Word all = a[0] ^ a[1] ^ a[2];
    return plus(plus(a, times_x_to<1>(plus(a, times_x_to_4(a)))),
                plus(times_x_to<2>({all, all, all}), times_x_to<3>(a)));
}

State pi_1(const State& a) { return {std::rotr(a[0], 10), a[1], std::rotl(a[2], 1)}; }
State pi_2(const State& a) { return {std::rotl(a[0], 1), a[1], std::rotr(a[2], 10)}; }
State gamma(const State& a) { return {a[0] ^ (a[1] | ~a[2]), a[1] ^ (a[2] | ~a[0]), a[2] ^ (a[0] | ~a[1])}; }

// In this order the compiler sees no byte swap, which SSE2 lacks.
Word reverse_bits(Word x) {
    x = ((x & 0x00ff00ff) << 8) | ((x >> 8) & 0x00ff00ff);
    x = ((x & 0x0f0f0f0f) << 4) | ((x >> 4) & 0x0f0f0f0f);
    x = ((x & 0x33333333) << 2) | ((x >> 2) & 0x33333333);
    x = ((x & 0x55555555) << 1) | ((x >> 1) & 0x55555555);
    return std::rotl(x, 16);
}

INLINED inline State mu(const State& a) { return {reverse_bits(a[2]), reverse_bits(a[1]), reverse_bits(a[0])}; }

// The round constants come from a 16-bit shift register that starts at `constant`.
INLINED inline State run_rounds(State a, const State& k, Word constant) {
    const auto with_key = [&]() INLINED { return plus(a, {k[0] ^ (constant << 16), k[1], k[2] ^ constant}); };
    unrolled<rounds>([&](auto /*round*/) INLINED {
        a = pi_2(gamma(pi_1(theta(with_key()))));
        constant = (constant << 1) ^ (constant >= 0x8000 ? 0x11011 : 0);
    });
    return theta(with_key());
}

struct ThreeWay {
    using Block = State;
    static constexpr std::endian order = std::endian::big;

    State k;
    State inverse_k;

    void expand(const Key& key) {
        k = key_words<Word, order, 3>(key.bytes);
        inverse_k = mu(theta(k));
    }

    [[nodiscard]] INLINED Block encrypt(Block a) const { return run_rounds(a, k, 0x0b0b); }
    [[nodiscard]] INLINED Block decrypt(Block a) const { return mu(run_rounds(mu(a), inverse_k, 0xb1b1)); }
};

constexpr std::array kernels{portable_kernel<BlockByBlock<ThreeWay>, 16>("3-way-portable-x16", Timing::constant, 1000),
                             portable_kernel<BlockByBlock<ThreeWay>, 1>("3-way-portable", Timing::constant, 200)};

constexpr std::array<KnownAnswer, 3> answers{{
    {"Crypto++'s tests", "000000000000000000000000", "000000010000000100000001", "4059c76e83ae9dc4ad21ecf7"},
    {"Crypto++'s tests", "d2f05b5ed6144138cab920cd", "4059c76e83ae9dc4ad21ecf7", "478ea8716b13f17c15b155ed"},
    {"libmcrypt's self-test", "0a0c0e10121416181a1c1e20", "000102030405060708090a0b", "46823287358d68f6e034ca62"},
}};

constexpr Cipher cipher{.name = "3-way",
                        .aliases = "threeway",
                        .block_size = 12,
                        .key_sizes = Range::exactly(12),
                        .standing = Standing::broken,
                        .remark = "its key has only 96 bits, and it falls to related keys",
                        .evidence = "two answers from Crypto++'s tests, and libmcrypt's self-test",
                        .answers = answers,
                        .reference = reference_of<BlockByBlock<ThreeWay>>,
                        .kernels = kernels};

} // namespace

std::span<const Cipher> ciphers() { return {&cipher, 1}; }

} // namespace lanecrypt::threeway
