#include "ciphers/twofish/reference.hpp"

#include "base/secret.hpp"

namespace lanecrypt::twofish {
namespace {

using Word = std::uint32_t;
using Permutation = std::array<Byte, 256>;

// Each of t0 to t3 is sixteen hex digits, read from the left.
constexpr Permutation permutation(const std::array<std::uint64_t, 4>& t) {
    const auto entry = [&](std::size_t table, unsigned x) {
        return static_cast<unsigned>(t[table] >> (60 - (4 * x))) % 16;
    };
    Permutation q{};
    for (unsigned x = 0; x < 256; ++x) {
        unsigned a = x / 16;
        unsigned b = x % 16;
        for (std::size_t table = 0; table < 4; table += 2) {
            const unsigned mixed = (a ^ (b >> 1U) ^ (b << 3U) ^ (8 * a)) % 16;
            a = entry(table, a ^ b);
            b = entry(table + 1, mixed);
        }
        q[x] = static_cast<Byte>((16 * b) + a);
    }
    return q;
}

constexpr std::array q{permutation({0x817d6f320b59eca4, 0xecb81235f4a6709d, 0xba5e6d90c8f32471, 0xd7f4126e9b3085ca}),
                       permutation({0x28bdf76e31940ac5, 0x1e2b4c376da5f908, 0x4c75169a0ed82b3f, 0xb951c3de647f208a})};

// Which of q0 and q1 each byte meets before the key's words L0 to L3, and last of all.
constexpr std::array<std::array<Byte, 4>, 4> q_before{{{0, 0, 1, 1}, {0, 1, 0, 1}, {1, 1, 0, 0}, {1, 0, 0, 1}}};
constexpr std::array<Byte, 4> q_last{1, 0, 1, 0};

// The columns of the two matrices, with the first row in the low byte.
constexpr std::array<Word, 4> MDS{0xefef5b01, 0x015befef, 0xef01ef5b, 0x5bef015b};
constexpr std::array<Word, 8> RS{0xa402a401, 0x55a156a4, 0x87fc8255, 0x5ac1f387,
                                 0x58471e5a, 0xdbaec658, 0x9e3d68db, 0x0319e59e};

constexpr Word times(BinaryField field, Word column, Byte factor) {
    Word product = 0;
    for (std::size_t row = 0; row < 4; ++row) {
        product |= field.multiply(static_cast<Byte>(byte_at(column, row)), factor) << (8 * row);
    }
    return product;
}

// The last permutation, then a column of MDS.
constexpr auto last_step = [] {
    std::array<std::array<Word, 256>, 4> tables{};
    for (std::size_t j = 0; j < 4; ++j) {
        for (std::size_t bit = 1; bit < 256; bit *= 2) {
            const Word product = times(mds_field, MDS[j], static_cast<Byte>(bit));
            for (std::size_t y = 0; y < 256; ++y) {
                tables[j][y] ^= (q[q_last[j]][y] & bit) != 0 ? product : 0;
            }
        }
    }
    return tables;
}();

// What byte j of its input adds to the function h.
Word h_part(std::size_t j, std::size_t y, std::span<const Word> L) {
    for (std::size_t i = L.size(); i-- > 0;) {
        y = q[q_before[i][j]][y] ^ byte_at(L[i], j);
    }
    return last_step[j][y];
}

// Of a word whose bytes are all y.
Word h(std::size_t y, std::span<const Word> L) {
    return h_part(0, y, L) ^ h_part(1, y, L) ^ h_part(2, y, L) ^ h_part(3, y, L);
}

std::array<Word, 2> F(const Subkeys& subkeys, Word R0, Word R1, std::size_t r) {
    const Word T0 = subkeys.g(R0);
    const Word T1 = subkeys.g(std::rotl(R1, 8));
    return {T0 + T1 + subkeys.K[(2 * r) + 8], T0 + (2 * T1) + subkeys.K[(2 * r) + 9]};
}

} // namespace

void Subkeys::expand(ByteView key) {
    const std::size_t k = key.size() / 8;
    std::array<std::array<Word, 4>, 3> lists{};
    auto& [Me, Mo, S] = lists;
    for (std::size_t i = 0; i < k; ++i) {
        Me[i] = load_le<Word>(&key[8 * i]);
        Mo[i] = load_le<Word>(&key[(8 * i) + 4]);
        for (std::size_t column = 0; column < 8; ++column) {
            S[k - 1 - i] ^= times({0x14d}, RS[column], key[(8 * i) + column]);
        }
    }
    for (std::size_t i = 0; i < K.size(); i += 2) {
        const Word A = h(i, {Me.data(), k});
        const Word B = std::rotl(h(i + 1, {Mo.data(), k}), 8);
        K[i] = A + B;
        K[i + 1] = std::rotl(A + (2 * B), 9);
    }
    for (std::size_t j = 0; j < 4; ++j) {
        for (std::size_t x = 0; x < 256; ++x) {
            boxes[j][x] = h_part(j, x, {S.data(), k});
        }
    }
    wipe(lists);
}

void reference(const Key& key, Direction direction, MutableBytes data) {
    Subkeys subkeys{};
    subkeys.expand(key.bytes);
    const bool encrypting = direction == Direction::encrypt;
    for (std::size_t at = 0; at < data.size(); at += 16) {
        std::array<Word, 4> R{};
        for (std::size_t i = 0; i < 4; ++i) {
            R[i] = load_le<Word>(&data[at + (4 * i)]) ^ subkeys.K[encrypting ? i : i + 4];
        }
        for (std::size_t step = 0; step < rounds; ++step) {
            const auto [F0, F1] = F(subkeys, R[0], R[1], encrypting ? step : rounds - 1 - step);
            R = encrypting ? std::array{std::rotr(R[2] ^ F0, 1), std::rotl(R[3], 1) ^ F1, R[0], R[1]}
                           : std::array{std::rotl(R[2], 1) ^ F0, std::rotr(R[3] ^ F1, 1), R[0], R[1]};
        }
        for (std::size_t i = 0; i < 4; ++i) {
            store_le(&data[at + (4 * i)], R[(i + 2) % 4] ^ subkeys.K[encrypting ? i + 4 : i]);
        }
    }
}

} // namespace lanecrypt::twofish
