// All that the rest of the program knows about a cipher.
#pragma once

#include "engine/kernel.hpp"

#include <string>

namespace lanecrypt {

// The values least, least + step, ... most.
struct Range {
    std::size_t least = 0;
    std::size_t most = 0;
    std::size_t step = 1;
    std::size_t usual = 0;

    static constexpr Range exactly(std::size_t value) { return {.least = value, .most = value, .usual = value}; }
    [[nodiscard]] constexpr bool fixed() const { return least == most; }
    [[nodiscard]] constexpr bool holds(std::size_t value) const {
        return value >= least && value <= most && (value - least) % step == 0;
    }
    [[nodiscard]] std::string describe() const;
};

enum class Standing : std::uint8_t { sound, legacy, broken };
std::string_view name_of(Standing standing);

// In hex. Block ciphers' answers are ECB.
struct KnownAnswer {
    std::string_view source;
    std::string_view key;
    std::string_view plain;
    std::string_view encrypted;
    std::size_t rounds = 0; // 0 is the usual count
    std::string_view iv{};
};

struct KeyQuality {
    std::size_t bits = 0;
    bool weak = false; // one of the cipher's published weak keys
};

// The library that a cipher needs, whose installed build may lack it.
struct Library {
    std::string_view name;
    bool (*has_it)(); // cheap after the first call
};

struct Cipher {
    std::string_view name;
    std::string_view aliases{};     // separated by spaces
    std::size_t block_size = 8;     // 1 for a stream cipher, whose kernels keep their position in the context
    std::size_t stream_iv_size = 0; // stream ciphers only
    Range key_sizes{};
    Range rounds{};                        // only where the user can choose; sealed headers store 0 otherwise
    std::string_view parameter = "rounds"; // what that number counts, for messages
    Standing standing = Standing::legacy;
    std::string_view remark{};   // why it has that standing
    std::string_view evidence{}; // what its known answers rest on
    std::span<const KnownAnswer> answers{};
    // The readable version: in place, on whole blocks.
    void (*reference)(const Key& key, Direction direction, MutableBytes data) = nullptr;
    std::span<const Kernel> kernels{}; // the best first
    KeyQuality (*judge_key)(ByteView key) = nullptr;
    void (*tidy_key)(MutableBytes key) = nullptr;                  // sets the parity of a fresh random key
    bool (*key_fits)(std::size_t size, unsigned rounds) = nullptr; // where the rounds rule out some of `key_sizes`
    const Library* library = nullptr;

    [[nodiscard]] constexpr bool is_stream() const { return block_size == 1; }
    // One that isn't keeps its name, under which KeyedCipher refuses it. A search should pass over it.
    [[nodiscard]] bool available() const { return library == nullptr || library->has_it(); }
    [[nodiscard]] KeyQuality quality_of(ByteView key) const;
};

// A cipher with its rounds settled.
struct CipherSpec {
    const Cipher* cipher = nullptr;
    unsigned rounds = 0;

    static CipherSpec usual(const Cipher& cipher) { return {&cipher, static_cast<unsigned>(cipher.rounds.usual)}; }
    [[nodiscard]] std::size_t block_size() const { return cipher->block_size; }
    [[nodiscard]] std::string name() const;
    bool operator==(const CipherSpec&) const = default;

    void check_key_size(std::size_t size) const;
};

} // namespace lanecrypt
