#include "ciphers/cast5/reference.hpp"

#include "base/secret.hpp"

namespace lanecrypt::cast5 {
namespace {

using State = std::array<Byte, 16>;

// S5[a] ^ S6[b] ^ S7[c] ^ S8[d], for four bytes of `state` named by the hex digits of `places`.
std::uint32_t mix(const State& state, unsigned places) {
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        sum ^= s_boxes[4 + i][state[(places >> (12 - (4 * i))) & 0xf]];
    }
    return sum;
}

std::uint32_t S(std::size_t box, Byte index) { return s_boxes[box - 1][index]; }
std::uint32_t word(const State& state, std::size_t at) { return load_be<std::uint32_t>(&state[at]); }

void derive_z(const State& x, State& z) {
    store_be(z.data(), word(x, 0x0) ^ mix(x, 0xdfce) ^ S(7, x[0x8]));
    store_be(&z[0x4], word(x, 0x8) ^ mix(z, 0x0213) ^ S(8, x[0xa]));
    store_be(&z[0x8], word(x, 0xc) ^ mix(z, 0x7654) ^ S(5, x[0x9]));
    store_be(&z[0xc], word(x, 0x4) ^ mix(z, 0xa9b8) ^ S(6, x[0xb]));
}

void derive_x(const State& z, State& x) {
    store_be(x.data(), word(z, 0x8) ^ mix(z, 0x5746) ^ S(7, z[0x0]));
    store_be(&x[0x4], word(z, 0x0) ^ mix(x, 0x0213) ^ S(8, z[0x2]));
    store_be(&x[0x8], word(z, 0x4) ^ mix(x, 0x7654) ^ S(5, z[0x1]));
    store_be(&x[0xc], word(z, 0xc) ^ mix(x, 0xa9b8) ^ S(6, z[0x3]));
}

// The five bytes behind each of K1 to K16, as hex digits. K17 to K32 use the same.
constexpr std::array<unsigned, 16> subkey_places{
    0x89762, 0xab546, 0xcd329, 0xef10c, // of z
    0x32cd8, 0x10efd, 0x76893, 0x54ab7, // of x
    0x32cd9, 0x10efc, 0x76892, 0x54ab6, // of z
    0x89763, 0xab547, 0xcd328, 0xef10d, // of x
};

} // namespace

void expand_key(ByteView key, Subkeys& subkeys) {
    State x{};
    State z{};
    copy_bytes(key, x.data());
    for (std::size_t i = 0; i < 32; ++i) {
        if (i % 8 == 0) {
            derive_z(x, z);
        } else if (i % 8 == 4) {
            derive_x(z, x);
        }
        const State& state = i % 8 < 4 ? z : x;
        const unsigned places = subkey_places[i % 16];
        const std::uint32_t K = mix(state, places >> 4) ^ S(5 + (i % 4), state[places & 0xf]);
        if (i < 16) {
            subkeys.Km[i] = K;
        } else {
            subkeys.Kr[i - 16] = static_cast<int>(K % 32);
        }
    }
    subkeys.rounds = key.size() <= 10 ? 12 : 16;
    wipe(x);
    wipe(z);
}

void reference(const Key& key, Direction direction, MutableBytes data) {
    Subkeys subkeys{};
    expand_key(key.bytes, subkeys);
    for (std::size_t at = 0; at < data.size(); at += 8) {
        auto L = load_be<std::uint32_t>(&data[at]);
        auto R = load_be<std::uint32_t>(&data[at + 4]);
        for (std::size_t i = 0; i < subkeys.rounds; ++i) {
            L ^= f(subkeys, direction == Direction::encrypt ? i : subkeys.rounds - 1 - i, R);
            std::swap(L, R);
        }
        store_be(&data[at], R);
        store_be(&data[at + 4], L);
    }
}

} // namespace lanecrypt::cast5
