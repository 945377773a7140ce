// Views of bytes, and words in an explicit byte order.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

// For code, lambdas included, that must be compiled with its caller's instruction set.
#define INLINED __attribute__((always_inline))

namespace lanecrypt {

using Byte = std::uint8_t;
using Bytes = std::vector<Byte>;
using ByteView = std::span<const Byte>;
using MutableBytes = std::span<Byte>;

inline constexpr std::size_t kibibyte = 1024;
inline constexpr std::size_t mebibyte = 1024 * kibibyte;
inline constexpr std::uint64_t gibibyte = 1024 * mebibyte;

inline ByteView bytes_of(std::string_view text) { return {reinterpret_cast<const Byte*>(text.data()), text.size()}; }
inline std::string_view text_of(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

inline void append(Bytes& bytes, ByteView more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

// Unlike memcpy, takes overlapping ranges and the null pointer of an empty view.
inline void copy_bytes(ByteView from, Byte* to) {
    if (!from.empty()) {
        std::memmove(to, from.data(), from.size());
    }
}

inline void xor_bytes(Byte* out, const Byte* a, const Byte* b, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) {
        out[i] = a[i] ^ b[i];
    }
}

constexpr std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }
constexpr std::size_t round_down(std::size_t size, std::size_t unit) { return size / unit * unit; }

template <std::unsigned_integral Word>
constexpr Word reverse_bytes(Word word) {
    if constexpr (sizeof(Word) == 8) {
        return __builtin_bswap64(word);
    } else if constexpr (sizeof(Word) == 4) {
        return __builtin_bswap32(word);
    } else {
        return __builtin_bswap16(word);
    }
}

template <std::unsigned_integral Word, std::endian Order>
Word load(const Byte* bytes) {
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return Order == std::endian::native ? word : reverse_bytes(word);
}

template <std::endian Order, std::unsigned_integral Word>
void store(Byte* bytes, Word word) {
    word = Order == std::endian::native ? word : reverse_bytes(word);
    std::memcpy(bytes, &word, sizeof word);
}

template <std::unsigned_integral Word>
Word load_be(const Byte* bytes) {
    return load<Word, std::endian::big>(bytes);
}

template <std::unsigned_integral Word>
Word load_le(const Byte* bytes) {
    return load<Word, std::endian::little>(bytes);
}

template <std::unsigned_integral Word>
void store_be(Byte* bytes, Word word) {
    store<std::endian::big>(bytes, word);
}

template <std::unsigned_integral Word>
void store_le(Byte* bytes, Word word) {
    store<std::endian::little>(bytes, word);
}

// Byte `index` of a word, counted from the least significant.
template <std::unsigned_integral Word>
constexpr std::size_t byte_at(Word word, std::size_t index) {
    return static_cast<std::size_t>(word >> (8 * index)) & 0xff;
}

} // namespace lanecrypt
