#include "codec/hex_text.hpp"

#include "base/hex.hpp"
#include "base/text.hpp"

#include <lanecrypt/error.hpp>

#include <array>

namespace lanecrypt {
namespace {

constexpr Byte no_digit = 16;
constexpr std::array<Byte, 256> digit_values = [] {
    std::array<Byte, 256> table{};
    table.fill(no_digit);
    for (std::size_t i = 0; i < hex_digits.size(); ++i) {
        table[static_cast<Byte>(hex_digits[i])] = static_cast<Byte>(i < 16 ? i : i - 6);
    }
    return table;
}();

[[noreturn]] void refuse(const std::string& problem) {
    throw Error(Failure::data, "bad hex: " + problem, "it may have been damaged or cut in copying");
}

} // namespace

std::size_t HexDecoder::decode(ByteView text, Byte* out) {
    std::size_t size = 0;
    for (std::size_t at = 0; at < text.size() && !stopped_; ++at, ++position_) {
        const Byte character = text[at];
        const Byte value = digit_values[character];
        if (value != no_digit && !escaped_) {
            out[size] = static_cast<Byte>((high_ << 4U) | value);
            size += half_ ? 1 : 0;
            high_ = value;
            half_ = !half_;
        } else if ((character == 'x' || character == 'X') && (escaped_ || (half_ && high_ == 0))) {
            half_ = escaped_ = false;
        } else if (character == '\\' && !half_) {
            escaped_ = true; // PostgreSQL's COPY doubles it
        } else {
            const std::string_view gaps = half_ ? "\r\n" : "\r\n \t:,";
            stopped_ = escaped_ || gaps.find(static_cast<char>(character)) == std::string_view::npos;
        }
    }
    return size;
}

void HexDecoder::finish() const {
    if (stopped_) {
        refuse(concat("character ", position_, " doesn't belong there"));
    }
    if (half_ || escaped_) {
        refuse("it has an odd number of digits");
    }
}

void encode_hex_text(ByteView bytes, Byte* out) {
    for (const unsigned byte : bytes) {
        *out++ = static_cast<Byte>(hex_digits[byte >> 4U]);
        *out++ = static_cast<Byte>(hex_digits[byte & 15U]);
    }
}

void HexSink::write(ByteView bytes) {
    if (!bytes.empty()) {
        text_.resize(2 * bytes.size());
        encode_hex_text(bytes, text_.data());
        next_.write(text_);
    }
}

} // namespace lanecrypt
