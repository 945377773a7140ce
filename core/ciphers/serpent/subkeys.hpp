// The context of asm/serpent/parallel.asm, with the key schedule of Anderson, Biham and Knudsen, "Serpent: A Proposal
// for the Advanced Encryption Standard".
#pragma once

#include "engine/adapters.hpp"

namespace lanecrypt::serpent {

using Words = std::array<std::uint32_t, 4>;

// Each is sixteen hex digits, read from the left.
inline constexpr std::array<std::uint64_t, 8> s_boxes{0x38f1a65bed42709c, 0xfc27905a1be86d34, 0x86793cafd1e40b52,
                                                      0x0fb8c963d124a75e, 0x1f83c0b6254a9e7d, 0xf52b4a9c03e8d671,
                                                      0x72c5846be91fd3a0, 0x1df0e82b74ca9356};

// On 32 nibbles at once, each with a bit in every word. No branch or address depends on them.
inline Words substitute(std::uint64_t box, const std::uint32_t* x) {
    Words y{};
    unrolled<16>([&](auto nibble) {
        std::uint32_t matches = ~0U;
        unrolled<4>([&](auto bit) { matches &= ((nibble >> bit) & 1U) != 0 ? x[bit] : ~x[bit]; });
        const auto entry = static_cast<std::uint32_t>(box >> (60 - (4 * nibble)));
        unrolled<4>([&](auto bit) { y[bit] |= matches & (0 - ((entry >> bit) & 1U)); });
    });
    return y;
}

struct Subkeys {
    static constexpr std::size_t count = 33;

    std::array<Words, count> K;
    std::array<std::uint32_t, 8 + (4 * count)> w; // the key and the prekeys: scratch, kept here to be wiped

    void expand(const Key& key, Direction /*both*/) {
        // A short key is followed by a one bit, then zeros.
        for (std::size_t i = 0; i < 8; ++i) {
            w[i] = 4 * i < key.bytes.size() ? load_le<std::uint32_t>(&key.bytes[4 * i])
                                            : static_cast<std::uint32_t>(4 * i == key.bytes.size());
        }
        for (std::uint32_t i = 0; i < 4 * count; ++i) {
            w[i + 8] = std::rotl(w[i] ^ w[i + 3] ^ w[i + 5] ^ w[i + 7] ^ 0x9e3779b9 ^ i, 11);
        }
        for (std::size_t i = 0; i < count; ++i) {
            K[i] = substitute(s_boxes[(35 - i) % 8], &w[8 + (4 * i)]);
        }
    }
};

} // namespace lanecrypt::serpent
