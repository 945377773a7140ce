// Subkeys as the NASM vector kernels want them. Their comments explain each constant.
#pragma once

#include "ciphers/idea/subkeys.hpp"

namespace lanecrypt::idea {

// All ones unless the word is zero, without a branch.
inline std::uint32_t nonzero_mask(std::uint16_t word) { return 0 - ((0 - std::uint32_t{word}) >> 31); }

// asm/idea/masked.asm
struct MaskedContext {
    struct Entry {
        std::uint32_t key;
        std::uint32_t bias;
        std::uint32_t nonzero;
        std::uint32_t unused;
    };
    std::array<Entry, subkey_count> entries;

    void expand(const Key& key, Direction direction) {
        const Subkeys subkeys(key, direction);
        for (std::size_t i = 0; i < subkey_count; ++i) {
            const std::uint16_t k = subkeys[i];
            entries[i] = {k * 0x10001U, static_cast<std::uint16_t>(1 - k) * 0x10001U, nonzero_mask(k), 0};
        }
    }
};

// asm/idea/multiply.inc
struct VectorContext {
    using Vector = std::array<std::uint16_t, 16>;
    struct Entry {
        Vector factor;
        Vector high_factor;
        Vector ceiling;
        Vector decrement;
    };
    std::array<Entry, subkey_count> entries;
    std::array<std::array<Vector, 5>, 16> scratch;

    void expand(const Key& key, Direction direction) {
        const Subkeys subkeys(key, direction);
        for (std::size_t i = 0; i < subkey_count; ++i) {
            const std::uint16_t k = subkeys[i];
            const std::uint32_t nonzero = is_multiplied(i) ? nonzero_mask(k) : ~0U;
            entries[i].factor.fill(static_cast<std::uint16_t>(k | ~nonzero));
            entries[i].high_factor.fill(k);
            entries[i].ceiling.fill(static_cast<std::uint16_t>((k - 1U) & nonzero));
            entries[i].decrement.fill(static_cast<std::uint16_t>(nonzero & 1));
        }
    }
};

} // namespace lanecrypt::idea
