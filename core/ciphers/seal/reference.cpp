// libcrypto offers SHA-1's bare compression function only through its deprecated interface.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "ciphers/seal/reference.hpp"

#include "base/secret.hpp"

#include <openssl/sha.h>

#include <algorithm>

namespace lanecrypt::seal {
namespace {

// Gamma_a(first), Gamma_a(first + 1) and so on: the words of G_a(0), G_a(1), ... in a row.
void fill_from_gamma(ByteView a, std::size_t first, std::span<std::uint32_t> table) {
    SHA_CTX G{};
    const std::array H{&G.h0, &G.h1, &G.h2, &G.h3, &G.h4};
    for (std::size_t i = first; i < first + table.size(); ++i) {
        if (i == first || i % 5 == 0) {
            for (std::size_t j = 0; j < 5; ++j) {
                *H[j] = load_be<std::uint32_t>(&a[4 * j]);
            }
            std::array<Byte, SHA_CBLOCK> block{};
            store_be(block.data(), static_cast<std::uint32_t>(i / 5));
            SHA1_Transform(&G, block.data());
        }
        table[i - first] = *H[i % 5];
    }
    wipe(G);
}

// clang-format off
std::array<Byte, pass_size> pass(const Tables& tables, std::uint32_t n, std::size_t l) {
    const auto& [T, S, R] = tables;
    auto [A, B, C, D, n1, n2, n3, n4] = initialize(tables, n, l);
    std::array<Byte, pass_size> y{};
    for (std::size_t i = 1; i <= 64; ++i) {
        std::uint32_t P = A & 0x7fc;  B += T[P / 4];  A = std::rotr(A, 9);  B ^= A;
        std::uint32_t Q = B & 0x7fc;  C ^= T[Q / 4];  B = std::rotr(B, 9);  C += B;
        P = (P + C) & 0x7fc;          D += T[P / 4];  C = std::rotr(C, 9);  D ^= C;
        Q = (Q + D) & 0x7fc;          A ^= T[Q / 4];  D = std::rotr(D, 9);  A += D;
        P = (P + A) & 0x7fc;          B ^= T[P / 4];  A = std::rotr(A, 9);
        Q = (Q + B) & 0x7fc;          C += T[Q / 4];  B = std::rotr(B, 9);
        P = (P + C) & 0x7fc;          D ^= T[P / 4];  C = std::rotr(C, 9);
        Q = (Q + D) & 0x7fc;          A += T[Q / 4];  D = std::rotr(D, 9);
        store_be(&y[(16 * i) - 16], B + S[(4 * i) - 4]);
        store_be(&y[(16 * i) - 12], C ^ S[(4 * i) - 3]);
        store_be(&y[(16 * i) - 8],  D + S[(4 * i) - 2]);
        store_be(&y[(16 * i) - 4],  A ^ S[(4 * i) - 1]);
        if (i % 2 == 1) {
            A += n1;  B += n2;  C ^= n1;  D ^= n2;
        } else {
            A += n3;  B += n4;  C ^= n3;  D ^= n4;
        }
    }
    return y;
}
// clang-format on

} // namespace

void expand_key(ByteView a, Tables& tables) {
    fill_from_gamma(a, 0, tables.T);
    fill_from_gamma(a, 0x1000, tables.S);
    fill_from_gamma(a, 0x2000, tables.R);
}

Registers initialize(const Tables& tables, std::uint32_t n, std::size_t l) {
    std::array<std::uint32_t, 4> x{};
    for (std::size_t j = 0; j < 4; ++j) {
        x[j] = std::rotr(n, static_cast<int>(8 * j)) ^ tables.R[(4 * l) + j];
    }
    const auto mix = [&] {
        for (std::size_t j = 0; j < 4; ++j) {
            x[(j + 1) % 4] += tables.T[(x[j] & 0x7fc) / 4];
            x[j] = std::rotr(x[j], 9);
        }
    };
    mix();
    mix();
    const auto [n3, n2, n4, n1] = x;
    mix();
    return {x[0], x[1], x[2], x[3], n1, n2, n3, n4};
}

void reference(const Key& key, Direction /*both*/, MutableBytes data) {
    Tables tables{};
    expand_key(key.bytes, tables);
    for (std::size_t at = 0, count = 0; at < data.size(); at += pass_size, ++count) {
        const auto n = static_cast<std::uint32_t>(load_be<std::uint32_t>(key.iv.data()) + (count / passes_per_index));
        const auto y = pass(tables, n, count % passes_per_index);
        xor_bytes(&data[at], &data[at], y.data(), std::min(pass_size, data.size() - at));
    }
}

} // namespace lanecrypt::seal
