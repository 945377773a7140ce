#include "ciphers/des/reference.hpp"

#include "ciphers/des/tables.hpp"

#include <algorithm>

namespace lanecrypt::des {
namespace {

using Bits = std::uint64_t;

std::array<Bits, 16> KS(Bits KEY) {
    const auto shifted = [](Bits half, unsigned by) { return ((half << by) | (half >> (28 - by))) & 0xfffffff; };
    Bits C = permute(KEY, 64, PC1) >> 28;
    Bits D = permute(KEY, 64, PC1) & 0xfffffff;
    std::array<Bits, 16> K{};
    for (std::size_t n = 0; n < 16; ++n) {
        C = shifted(C, left_shifts[n]);
        D = shifted(D, left_shifts[n]);
        K[n] = permute((C << 28) | D, 56, PC2);
    }
    return K;
}

Bits f(Bits R, Bits K) {
    const Bits B = permute(R, 32, E) ^ K;
    Bits substituted = 0;
    for (std::size_t box = 0; box < 8; ++box) {
        substituted = (substituted << 4) | substitute(box, static_cast<unsigned>(B >> (42 - (6 * box))) & 63);
    }
    return permute(substituted, 32, P);
}

void crypt(ByteView key, Direction direction, MutableBytes data) {
    auto K = KS(load_be<Bits>(key.data()));
    if (direction == Direction::decrypt) {
        std::ranges::reverse(K);
    }
    for (std::size_t at = 0; at < data.size(); at += 8) {
        const Bits permuted = permute(load_be<Bits>(&data[at]), 64, IP);
        Bits L = permuted >> 32;
        Bits R = permuted & 0xffffffff;
        for (const Bits subkey : K) {
            L ^= f(R, subkey);
            std::swap(L, R);
        }
        store_be(&data[at], permute((R << 32) | L, 64, IP_inverse));
    }
}

void whiten(ByteView mask, MutableBytes data) {
    for (std::size_t i = 0; i < data.size(); ++i) {
        data[i] ^= mask[i % 8];
    }
}

} // namespace

void reference_des(const Key& key, Direction direction, MutableBytes data) { crypt(key.bytes, direction, data); }

void reference_triple(const Key& key, Direction direction, MutableBytes data) {
    const ByteView K1 = key.bytes;
    const ByteView K2 = key.bytes.subspan(8);
    const ByteView K3 = key.bytes.size() == 24 ? key.bytes.subspan(16) : K1;
    const bool forward = direction == Direction::encrypt;
    crypt(forward ? K1 : K3, direction, data);
    crypt(K2, forward ? Direction::decrypt : Direction::encrypt, data);
    crypt(forward ? K3 : K1, direction, data);
}

void reference_desx(const Key& key, Direction direction, MutableBytes data) {
    const bool forward = direction == Direction::encrypt;
    whiten(key.bytes.subspan(forward ? 8 : 16), data);
    crypt(key.bytes, direction, data);
    whiten(key.bytes.subspan(forward ? 16 : 8), data);
}

} // namespace lanecrypt::des
