#include "values/value_text.hpp"

#include "codec/base64.hpp"
#include "codec/encoding.hpp"
#include "codec/hex_text.hpp"
#include "values/layouts.hpp"

#include <algorithm>

namespace lanecrypt::values {
namespace {

// PostgreSQL's, the same from its COPY, and that of most others.
std::string_view hex_prefix(std::string_view text) {
    text.remove_prefix(text.starts_with('"') ? 1 : 0);
    for (const std::string_view prefix : {"\\x", "\\\\x", "0x"}) {
        if (text.starts_with(prefix)) {
            return prefix;
        }
    }
    return {};
}

// The decoders pass over white space, and that of hex over commas, which here would join two values into one.
[[noreturn]] void refuse_gap() { throw Error(Failure::data, "it has a gap inside", "give one value a line"); }

ByteView from_base64(ByteView text, Arena& arena) {
    Byte* const out = arena.take(Base64Decoder::most_decoded(text.size()));
    Base64Decoder decoder;
    const std::size_t size = decoder.decode(text, out);
    if (decoder.stopped()) {
        decoder.finish();
    }
    const std::size_t digits = text_of(text).find_last_not_of('=') + 1;
    if (size != digits * 3 / 4 || (digits % 4 == 1 && text_of(text).find_first_of(" \t\r") != std::string_view::npos)) {
        refuse_gap();
    }
    decoder.finish();
    return {out, size};
}

ByteView from_hex(ByteView text, Arena& arena) {
    Byte* const out = arena.take((text.size() / 2) + 1);
    HexDecoder decoder;
    const std::size_t size = decoder.decode(text, out);
    decoder.finish();
    if (2 * size != text.size() && text_of(text).find_first_of("\t\r,") != std::string_view::npos) {
        refuse_gap();
    }
    return {out, size};
}

Refusal explained(const Error& error, const Value& value) {
    const std::string_view text = text_of(value.bytes);
    if (value.encoding == Encoding::base64 &&
        (encoding_in(value.bytes) == Encoding::hex || (text[0] == '\\' && !hex_prefix(text).empty()))) {
        return {Failure::data, "it is hex text, not base64", {"give ", setting::encoding, " hex"}};
    }
    if (text.find('\r') != std::string_view::npos) {
        return {Failure::data, "it has a CR inside", "end each line with LF or CRLF"};
    }
    if (text[0] == '"' || text.find_first_of(",;|\t") != std::string_view::npos) {
        return {Failure::data, error.what(), {"if the input is CSV, name the values with ", column}};
    }
    return Refusal::of(error);
}

// These are also base64, but of values that turn up once in a million of three bytes.
bool is_word_for_null(std::string_view text) {
    return text.size() <= 4 && is_listed(lower_case(text), "null none nil n/a \\n", " ");
}

} // namespace

ByteView decoded(ByteView text, Encoding encoding, Arena& arena) {
    return encoding == Encoding::hex ? from_hex(text, arena) : from_base64(text, arena);
}

ByteView encoded(ByteView bytes, Encoding encoding, std::string_view like, Arena& arena) {
    if (encoding == Encoding::base64) {
        Byte* const out = arena.take(round_up(bytes.size(), 3) / 3 * 4);
        return {out, encode_base64(bytes, out)};
    }
    const std::string_view prefix = hex_prefix(like);
    const std::size_t size = prefix.size() + (2 * bytes.size());
    Byte* const out = arena.take(size);
    copy_bytes(bytes_of(prefix), out);
    encode_hex_text(bytes, out + prefix.size());
    return {out, size};
}

ByteView without_line_ends(ByteView text, Arena& arena) {
    if (!holds(text, '\n')) {
        return text;
    }
    Byte* const out = arena.take(text.size());
    return {out, std::ranges::remove_copy_if(text, out, [](Byte byte) { return byte == '\n' || byte == '\r'; }).out};
}

void decode_values(std::span<Value> values, Encoding encoding, bool detects_hex, Arena& arena, Tally& tally) {
    for (Value& value : values) {
        if (!value.is_live()) {
            continue;
        }
        value.encoding = detects_hex && encoding_in(value.bytes) == Encoding::hex ? Encoding::hex : encoding;
        if (is_word_for_null(text_of(value.bytes))) {
            tally.fail(value, {Failure::data, "it is a program's word for null", "export null as nothing at all"});
            continue;
        }
        try {
            value.bytes = decoded(value.bytes, value.encoding, arena);
        } catch (const Error& error) {
            tally.fail(value, explained(error, value));
        }
    }
}

void encode_values(std::span<Value> values, std::optional<Encoding> encoding, Arena& arena) {
    for (Value& value : values) {
        if (value.is_live()) {
            const std::string_view like = value.encoding == Encoding::hex ? text_of(value.source) : "";
            value.bytes = encoded(value.bytes, encoding.value_or(value.encoding), like, arena);
        }
    }
}

} // namespace lanecrypt::values
