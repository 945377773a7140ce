#include "codec/encoding.hpp"

#include "codec/base64.hpp"
#include "codec/hex_text.hpp"

#include <array>

namespace lanecrypt {
namespace {

constexpr std::size_t fewest_digits = 12;
constexpr std::size_t conclusive_digits = 24;
constexpr std::size_t looked_at = 128;

// Damage after the first digits is the reader's to report, with its position.
template <typename Decoder>
bool starts_in(ByteView head, std::size_t bits_in_digit) {
    std::array<Byte, Decoder::most_decoded(looked_at)> bytes; // NOLINT(*-member-init): never read
    Decoder decoder;
    const std::size_t digits = 8 * decoder.decode(head, bytes.data()) / bits_in_digit;
    return digits >= (decoder.stopped() ? conclusive_digits : fewest_digits);
}

} // namespace

Encoding encoding_in(ByteView start) {
    const std::string_view text = text_of(start);
    const std::string_view head = text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()), looked_at);
    if (starts_in<HexDecoder>(bytes_of(head), 4)) {
        return Encoding::hex;
    }
    // Base64 may have white space anywhere, but words are something else.
    const std::string_view line = head.substr(0, std::min(head.find('\n'), conclusive_digits));
    const bool has_words = line.find(' ') < line.find_last_not_of(" \r") + 1;
    // In a column, another value follows the padding.
    const std::string_view value = head.substr(0, std::min(head.find("=\n"), head.find("=\r")));
    return !has_words && starts_in<Base64Decoder>(bytes_of(value), 6) ? Encoding::base64 : Encoding::binary;
}

Bytes decode_start(ByteView start) {
    if (encoding_in(start) != Encoding::hex) {
        return decode_base64_start(start);
    }
    Bytes decoded(HexDecoder::most_decoded(start.size()));
    decoded.resize(HexDecoder().decode(start, decoded.data()));
    return decoded;
}

std::unique_ptr<Source> decoding(Encoding encoding, Reader& text) {
    if (encoding == Encoding::hex) {
        return std::make_unique<HexSource>(text);
    }
    return std::make_unique<Base64Source>(text);
}

} // namespace lanecrypt
