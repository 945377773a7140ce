// Base64 (RFC 4648), in pieces of any size.
#pragma once

#include "base/secret.hpp"
#include "stream/filters.hpp"
#include "stream/reader.hpp"

namespace lanecrypt {

// Takes white space anywhere, the URL-safe alphabet, and missing padding. Anything else is a data error.
class Base64Decoder {
public:
    static constexpr std::size_t most_decoded(std::size_t characters) { return (characters / 4 * 3) + 3; }

    // Returns the size written to `out`, which has room for most_decoded(text.size()).
    std::size_t decode(ByteView text, Byte* out);
    void finish() const;

private:
    std::size_t decode_one(Byte character, std::uint64_t position, Byte* out);

    std::uint32_t bits_ = 0;
    unsigned in_group_ = 0; // characters of the current four
    bool padded_ = false;
    std::uint64_t position_ = 0;
};

// Also takes the byte-order marks and the UTF-16 that Windows tools write.
class Base64Source final : public PieceSource {
public:
    explicit Base64Source(Reader& text);

    void cancel() override { text_.cancel(); }

private:
    ByteView next_piece() override;

    Reader& text_;
    std::optional<std::endian> wide_;
    Base64Decoder decoder_;
    Bytes decoded_;
};

class Base64Sink final : public Sink {
public:
    static constexpr std::size_t one_line = 0;

    // `line_length` is a multiple of 4, or one_line.
    explicit Base64Sink(Sink& next, std::size_t line_length = 64) : next_(next), line_length_(line_length) {}

    void write(ByteView bytes) override;
    // Writes the padding and ends the line.
    void finish();

private:
    void encode(ByteView groups);

    Sink& next_;
    std::size_t line_length_;
    std::size_t column_ = 0;
    Bytes pending_;
    Bytes text_;
};

// What the start of a file decodes to, or nothing if it isn't base64.
Bytes decode_base64_start(ByteView start);
Secret decode_secret_base64(ByteView text);

} // namespace lanecrypt
