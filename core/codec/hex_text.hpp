// Ciphertext in hex, in pieces of any size.
#pragma once

#include "codec/decoding_source.hpp"

namespace lanecrypt {

// Takes either case, white space, colons and commas between bytes, and 0x or \x before any. It stops for good at
// anything else.
class HexDecoder {
public:
    static constexpr std::size_t most_decoded(std::size_t characters) { return (characters / 2) + 1; }

    // Returns the size written to `out`, which has room for most_decoded(text.size()).
    std::size_t decode(ByteView text, Byte* out);
    [[nodiscard]] bool stopped() const { return stopped_; }
    // A data error that says why, if it has stopped or the text is cut.
    void finish() const;

private:
    unsigned high_ = 0;
    bool half_ = false;
    bool escaped_ = false;
    bool stopped_ = false;
    std::uint64_t position_ = 0;
};

// Writes two lower-case digits for each byte.
void encode_hex_text(ByteView bytes, Byte* out);

using HexSource = DecodingSource<HexDecoder>;

// Writes one line.
class HexSink final : public Filter {
public:
    using Filter::Filter;

    void write(ByteView bytes) override;
    void finish() override { next_.write(bytes_of(text_.empty() ? "" : "\n")); }

private:
    Bytes text_;
};

} // namespace lanecrypt
