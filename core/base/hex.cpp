#include "base/hex.hpp"

#include "base/text.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt {
namespace {

bool is_separator(char letter) { return std::string_view(" \t\r\n:,-").find(letter) != std::string_view::npos; }

// Over 15 for a character that is no digit.
unsigned digit_value(char letter) {
    const unsigned code = static_cast<Byte>(letter);
    const unsigned decimal = code - '0';
    const unsigned alphabetic = (code | 0x20U) - 'a';
    if (decimal < 10) {
        return decimal;
    }
    return alphabetic < 6 ? alphabetic + 10 : 16;
}

Byte digit_of(unsigned value) { return static_cast<Byte>('0' + value + (((9 - value) >> 8) & 39)); }

std::size_t decode_into(std::string_view text, std::string_view what, Byte* out) {
    std::size_t digits = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool starts_group = i == 0 || is_separator(text[i - 1]);
        if (starts_group && digits % 2 == 0 && (text.substr(i, 2) == "0x" || text.substr(i, 2) == "0X")) {
            ++i;
        } else if (!is_separator(text[i])) {
            const unsigned value = digit_value(text[i]);
            if (value > 15) {
                throw Error(Failure::usage, concat(what, " is not hex: character ", i + 1, " is no hex digit"),
                            "use the digits 0-9 and a-f");
            }
            out[digits / 2] |= static_cast<Byte>(digits % 2 == 0 ? value << 4 : value);
            ++digits;
        }
    }
    if (digits % 2 != 0) {
        throw Error(Failure::usage, concat(what, " has an odd number of hex digits (", digits, ")"),
                    "each byte takes two: look for a lost leading zero");
    }
    return digits / 2;
}

} // namespace

Secret decode_secret_hex(std::string_view text, std::string_view what) {
    Secret bytes((text.size() / 2) + 1);
    bytes.shrink(decode_into(text, what, bytes.data()));
    return bytes;
}

Bytes decode_hex(std::string_view text, std::string_view what) {
    Bytes bytes((text.size() / 2) + 1);
    bytes.resize(decode_into(text, what, bytes.data()));
    return bytes;
}

void encode_hex(ByteView bytes, Byte* digits) {
    for (const unsigned byte : bytes) {
        *digits++ = digit_of(byte >> 4);
        *digits++ = digit_of(byte & 15);
    }
}

std::string encode_hex(ByteView bytes) {
    Bytes digits(2 * bytes.size());
    encode_hex(bytes, digits.data());
    return std::string(text_of(digits));
}

} // namespace lanecrypt
