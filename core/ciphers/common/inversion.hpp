// For the ciphers whose S-boxes are an inversion in GF(2^8) between two affine maps: Camellia, ARIA and SM4. All such
// fields are isomorphic, so other maps turn the S-box of the AES instructions into theirs. asm/inversion.inc does
// that on byte planes, and the key schedules do it here, both in constant time.
#pragma once

#include "ciphers/rijndael/reference.hpp"

namespace lanecrypt {

// A map of a byte's bits.
struct Affine {
    std::array<Byte, 8> columns; // what each bit adds, the lowest first
    Byte constant = 0;

    static constexpr Affine of(auto function) {
        Affine map{{}, static_cast<Byte>(function(Byte{0}))};
        for (std::size_t bit = 0; bit < 8; ++bit) {
            map.columns[bit] = static_cast<Byte>(function(static_cast<Byte>(1U << bit))) ^ map.constant;
        }
        return map;
    }

    // On each byte of a word.
    template <std::unsigned_integral Word>
    constexpr Word operator()(Word x) const {
        constexpr std::uint64_t ones = 0x0101010101010101;
        std::uint64_t y = constant * ones;
        for (std::size_t bit = 0; bit < 8; ++bit) {
            y ^= ((std::uint64_t{x} >> bit) & ones) * columns[bit];
        }
        return static_cast<Word>(y);
    }

    [[nodiscard]] constexpr Affine then(const Affine& next) const {
        return of([&](Byte x) { return next((*this)(x)); });
    }

    [[nodiscard]] constexpr Affine linear() const { return {columns}; }

    [[nodiscard]] constexpr Affine inverse() const {
        return of([&](Byte y) {
            Byte x = 0;
            while ((*this)(x) != y) {
                ++x;
            }
            return x;
        });
    }
};

// AES's S-box is the inversion, then this.
inline constexpr Affine aes_affine{{0x1f, 0x3e, 0x7c, 0xf8, 0xf1, 0xe3, 0xc7, 0x8f}, 0x63};
inline constexpr Affine undo_aes_affine = aes_affine.inverse();

inline std::uint32_t aes_s_box(std::uint32_t bytes) { return rijndael::lanecrypt_rijndael_sub_byte(bytes); }

// A map as the assembly takes it: as two tables for nibbles, and as GFNI's matrix and constant.
struct VectorMap {
    std::array<Byte, 16> low{};
    std::array<Byte, 16> high{};
    std::array<Byte, 8> rows{};
    std::uint64_t constants = 0;

    constexpr VectorMap() = default;
    constexpr explicit VectorMap(const Affine& map) : constants(map(std::uint64_t{0})) {
        for (Byte nibble = 0; nibble < 16; ++nibble) {
            low[nibble] = map(nibble);
            high[nibble] = map.linear()(static_cast<Byte>(nibble << 4U));
        }
        for (std::size_t i = 0; i < 64; ++i) {
            rows[7 - (i / 8)] |= static_cast<Byte>(((unsigned{map.columns[i % 8]} >> (i / 8)) & 1U) << (i % 8));
        }
    }
};

// Room for two sets of planes and their transposition, with which each context starts.
struct PlaneRoom {
    alignas(64) std::array<Byte, 4 * kibibyte> bytes;
};

// The bytes of a subkey, the most significant first, each four times over so that a broadcast is a plain load.
template <std::unsigned_integral Word>
std::array<std::uint32_t, sizeof(Word)> spread_bytes(Word word) {
    std::array<std::uint32_t, sizeof(Word)> spread{};
    for (std::size_t i = 0; i < sizeof(Word); ++i) {
        spread[i] = static_cast<std::uint32_t>(byte_at(word, sizeof(Word) - 1 - i)) * 0x01010101U;
    }
    return spread;
}

using Wide = __uint128_t;

constexpr Wide wide(std::uint64_t high, std::uint64_t low) { return (Wide{high} << 64U) | low; }
constexpr std::uint64_t high_half(Wide x) { return static_cast<std::uint64_t>(x >> 64U); }
constexpr std::uint64_t low_half(Wide x) { return static_cast<std::uint64_t>(x); }
constexpr Wide rotate_left(Wide x, unsigned count) { return (x << count) | (x >> ((128 - count) % 128)); }

// Bytes `at` to `at` + 15 of a key, filled with zeros.
inline Wide key_part(ByteView key, std::size_t at) {
    const auto half = [&](std::size_t from) { return from < key.size() ? load_be<std::uint64_t>(&key[from]) : 0; };
    return wide(half(at), half(at + 8));
}

// The expansions of a kernel in asm/inversion.inc.
enum class PlaneUnit : std::uint8_t { aesni, vaes, gfni, avx512 };

// The cost allows for the key schedule, since a short run often has a key of its own.
template <typename Context>
constexpr Kernel plane_kernel(std::string_view name, PlaneUnit unit, BatchFunction* both_directions,
                              std::size_t sets = 1) {
    using enum Features;
    constexpr std::array needs{avx2, avx2 | vaes, avx2 | vaes | gfni, avx512 | vaes | gfni};
    return {.name = name,
            .needs = needs.at(static_cast<std::size_t>(unit)) | Features::aes,
            .lanes = unit == PlaneUnit::avx512 ? 64U : 32U,
            .sets = sets,
            .timing = Timing::constant,
            .cost = 1100 + (400 * sets),
            .schedule = &schedule_of<Context>,
            .encrypt = both_directions,
            .decrypt = both_directions};
}

} // namespace lanecrypt
