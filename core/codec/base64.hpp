// Base64 (RFC 4648), in pieces of any size.
#pragma once

#include "base/secret.hpp"
#include "codec/decoding_source.hpp"

namespace lanecrypt {

bool is_base64_digit(Byte character);

// Takes white space anywhere, the URL-safe alphabet, and missing padding. It stops for good at anything else.
class Base64Decoder {
public:
    enum class Timing : std::uint8_t { quick, constant };

    static constexpr std::size_t most_decoded(std::size_t characters) { return (characters / 4 * 3) + 4; }

    explicit Base64Decoder(Timing timing = Timing::quick) : timing_(timing) {}

    // Returns the size written to `out`, which has room for most_decoded(text.size()).
    std::size_t decode(ByteView text, Byte* out);
    [[nodiscard]] bool stopped() const { return problem_ != Problem::none; }
    // An encoder fills the last character with zero bits.
    [[nodiscard]] bool may_end() const { return !stopped() && in_group_ != 1 && bits_ == 0; }
    // A data error that says why, if it has stopped or the text is cut.
    void finish() const {
        if (!may_end()) {
            refuse();
        }
    }

private:
    enum class Problem : std::uint8_t { none, stray, trailing };

    std::size_t decode_groups(ByteView text, Byte* out, std::size_t& size);
    std::size_t decode_one(Byte character, Byte* out);
    [[noreturn]] void refuse() const;

    Timing timing_;
    Problem problem_ = Problem::none;
    std::uint32_t bits_ = 0;
    unsigned in_group_ = 0; // characters of the current four
    bool padded_ = false;
    std::uint64_t position_ = 0;
};

using Base64Source = DecodingSource<Base64Decoder>;

enum class Padded : std::uint8_t { no, yes };

// These three are that decoder on a whole text. This takes constant time, and bad text is a data error.
Secret decode_secret_base64(ByteView text);
// Empty unless the text is the one spelling that an encoder gives. `out` has room as above.
std::optional<std::size_t> decode_canonical_base64(std::string_view text, Padded padded, Byte* out);
// As much as decodes.
Bytes decode_base64_start(ByteView start);

class Base64Sink final : public Filter {
public:
    static constexpr std::size_t one_line = 0;

    // `line_length` is a multiple of 4, or one_line.
    explicit Base64Sink(Sink& next, std::size_t line_length = 64) : Filter(next), line_length_(line_length) {}

    void write(ByteView bytes) override;
    // Writes the padding and ends the line.
    void finish() override;

private:
    void encode(ByteView groups);

    std::size_t line_length_;
    std::size_t column_ = 0;
    Bytes pending_;
    Bytes text_;
};

// Writes 4 characters for each 3 bytes or part of them, and returns how many.
std::size_t encode_base64(ByteView bytes, Byte* out);
std::string base64_of(ByteView bytes, Padded padded = Padded::yes);

} // namespace lanecrypt
