#include "formats/age/bech32.hpp"

#include "base/text.hpp"

#include <array>

namespace lanecrypt::age {
namespace {

constexpr std::string_view small_letters = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
constexpr std::string_view capitals = "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L";
constexpr std::size_t checksum_digits = 6;

class Checksum {
public:
    explicit Checksum(std::string_view label) {
        const std::string name = lower_case(label.substr(0, label.size() - 1));
        for (const Byte letter : bytes_of(name)) {
            add(letter / 32U);
        }
        add(0);
        for (const Byte letter : bytes_of(name)) {
            add(letter % 32U);
        }
    }

    void add(unsigned digit) {
        constexpr std::array<std::uint32_t, 5> generator{0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3};
        const std::uint32_t overflow = remainder_ >> 25;
        remainder_ = ((remainder_ & 0x1ffffff) << 5) ^ digit;
        for (std::size_t bit = 0; bit < generator.size(); ++bit) {
            remainder_ ^= generator[bit] & (0U - ((overflow >> bit) & 1U));
        }
    }

    // Zero after a whole valid string.
    [[nodiscard]] std::uint32_t residue() const { return remainder_ ^ 1U; }

private:
    std::uint32_t remainder_ = 1;
};

// All ones if two bytes are equal, else zero.
unsigned mask_if_equal(unsigned a, unsigned b) { return 0U - (((a ^ b) - 1U) >> 31); }

Byte letter_for(unsigned digit, ByteView alphabet) {
    unsigned letter = 0;
    for (unsigned i = 0; i < alphabet.size(); ++i) {
        letter |= alphabet[i] & mask_if_equal(i, digit);
    }
    return static_cast<Byte>(letter);
}

// 32 or more for a letter that isn't in the alphabet.
unsigned digit_for(Byte letter, ByteView alphabet) {
    unsigned digit = 32;
    for (unsigned i = 0; i < alphabet.size(); ++i) {
        digit ^= (32 ^ i) & mask_if_equal(letter, alphabet[i]);
    }
    return digit;
}

} // namespace

Secret encode_bech32(std::string_view label, ByteView bytes) {
    const ByteView alphabet = bytes_of(lower_case(label) == label ? small_letters : capitals);
    const std::size_t digits = ((8 * bytes.size()) + 4) / 5;
    Secret text(label.size() + digits + checksum_digits);
    copy_bytes(bytes_of(label), text.data());
    Byte* out = text.data() + label.size();
    Checksum checksum(label);
    for (std::size_t bit = 0; bit < 5 * digits; bit += 5) {
        const std::size_t at = bit / 8;
        const unsigned pair = (unsigned{bytes[at]} << 8U) | (at + 1 < bytes.size() ? bytes[at + 1] : 0U);
        const unsigned digit = (pair >> (11 - (bit % 8))) & 31U;
        checksum.add(digit);
        *out++ = letter_for(digit, alphabet);
    }
    for (std::size_t i = 0; i < checksum_digits; ++i) {
        checksum.add(0);
    }
    for (std::size_t i = checksum_digits; i-- > 0;) {
        *out++ = letter_for((checksum.residue() >> (5 * i)) & 31U, alphabet);
    }
    return text;
}

std::optional<Secret> decode_bech32(std::string_view label, std::string_view text) {
    const std::string_view start = text.substr(0, label.size());
    const bool is_small = start == lower_case(label);
    if (text.size() < label.size() + checksum_digits || lower_case(start) != lower_case(label) ||
        (!is_small && start.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos)) {
        return std::nullopt;
    }
    const ByteView alphabet = bytes_of(is_small ? small_letters : capitals);
    const ByteView letters = bytes_of(text.substr(label.size()));
    const std::size_t digits = letters.size() - checksum_digits;
    Secret bytes(5 * digits / 8);
    Byte* out = bytes.data();
    Checksum checksum(label);
    unsigned strays = 0;
    unsigned pending = 0;
    unsigned pending_bits = 0;
    for (std::size_t i = 0; i < letters.size(); ++i) {
        const unsigned digit = digit_for(letters[i], alphabet);
        strays |= digit / 32;
        checksum.add(digit);
        if (i < digits) {
            pending = (pending << 5U) | digit;
            pending_bits += 5;
        }
        if (pending_bits >= 8) {
            pending_bits -= 8;
            *out++ = static_cast<Byte>(pending >> pending_bits);
            pending &= (1U << pending_bits) - 1;
        }
    }
    if ((strays | pending | checksum.residue()) != 0 || pending_bits >= 5) {
        return std::nullopt;
    }
    return bytes;
}

} // namespace lanecrypt::age
