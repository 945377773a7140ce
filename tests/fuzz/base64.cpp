// Base64 in pieces of any size, against libsodium's.
#include "codec/base64.hpp"
#include "codec/mended_base64.hpp"
#include "codec/unicode.hpp"
#include "keys/saved_text.hpp"
#include "support/fuzz.hpp"

#include <sodium.h>

using namespace lanecrypt;
using namespace lanecrypt::fuzz;

namespace {

// Takes out what we allow and libsodium doesn't, and leaves the rest to it.
std::optional<Bytes> expected_from(std::string_view written) {
    std::string text(written);
    std::erase_if(text, [](char letter) { return std::string_view(" \t\r\n").find(letter) != std::string::npos; });
    std::ranges::replace(text, '-', '+');
    std::ranges::replace(text, '_', '/');
    const std::size_t length = text.find_last_not_of('=') + 1;
    const bool stray_padding = length < text.size() && (length % 4 < 2 || text.size() > round_up(length, 4));
    // Some versions of libsodium take a byte over 127 for a slash.
    const bool ascii = std::ranges::all_of(bytes_of(text), [](Byte byte) { return byte < 128; });
    Bytes bytes(length + 1);
    std::size_t size = 0;
    if (stray_padding || !ascii ||
        sodium_base642bin(bytes.data(), bytes.size(), text.c_str(), length, nullptr, &size, nullptr,
                          sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
        return std::nullopt;
    }
    bytes.resize(size);
    return bytes;
}

std::optional<Bytes> decoded_in_pieces(ByteView text, std::size_t piece) {
    Bytes decoded;
    const auto failure = failure_of([&] {
        Base64Decoder decoder;
        for (std::size_t at = 0; at < text.size(); at += piece) {
            const ByteView part = text.subspan(at, std::min(piece, text.size() - at));
            Bytes out(Base64Decoder::most_decoded(part.size()));
            append(decoded, {out.data(), decoder.decode(part, out.data())});
        }
        decoder.finish();
    });
    require(failure.value_or(Failure::data) == Failure::data, "bad base64 is a data error");
    return failure ? std::nullopt : std::optional(decoded);
}

void check_saved_file(ByteView file, std::size_t piece) {
    std::optional<Bytes> expected;
    failure_of([&] { expected = expected_from(text_of(decode_saved_text(file).view())); });
    PipeSource pipe(file, piece);
    Reader reader(pipe);
    SavedText text(reader);
    Base64Source source(text.reader());
    MemorySink decoded;
    const bool refused = failure_of([&] { decoded.take_all(source); }).has_value();
    require(expected ? !refused && decoded.bytes == *expected : refused, "a file decodes as its text does");
    const Bytes start = decode_base64_start(as_utf8(file).text.view());
    require(!expected || start == *expected, "the start of a good file is all of it");
}

void check_encoding(ByteView bytes, std::size_t piece, std::size_t line_length) {
    MemorySink text;
    Base64Sink encoder(text, line_length);
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
        encoder.write(bytes.subspan(at, std::min(piece, bytes.size() - at)));
    }
    encoder.finish();

    std::string whole(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
    sodium_bin2base64(whole.data(), whole.size(), bytes.data(), bytes.size(), sodium_base64_VARIANT_ORIGINAL);
    whole.pop_back();
    const std::size_t step = line_length == Base64Sink::one_line ? whole.size() : line_length;
    std::string lines;
    for (std::size_t at = 0; at < whole.size(); at += step) {
        lines += whole.substr(at, step) + '\n';
    }
    require(text_of(text.bytes) == lines, "both encoders agree");
    Bytes at_once(whole.size());
    require(encode_base64(bytes, at_once.data()) == whole.size() && text_of(at_once) == whole, "so does the short one");
}

void check_whole(ByteView text) {
    const std::optional<Bytes> expected = expected_from(text_of(text));
    Secret secret;
    const bool refused = failure_of([&] { secret = decode_secret_base64(text); }).has_value();
    require(expected ? !refused && std::ranges::equal(secret.view(), *expected) : refused, "constant time agrees");
    for (const Padded padded : {Padded::no, Padded::yes}) {
        Bytes out(Base64Decoder::most_decoded(text.size()));
        const auto size = decode_canonical_base64(text_of(text), padded, out.data());
        require(size.has_value() == (expected && base64_of(*expected, padded) == text_of(text)),
                "only an encoder's spelling is canonical");
        out.resize(size.value_or(0));
        require(!size || out == expected, "and it has the same bytes");
    }
}

// Good text must come through as it is, and any other must end.
void check_mending(ByteView bytes, std::size_t line_length) {
    const auto mended = [](ByteView text) {
        MemorySource source(text);
        Reader reader(source);
        MendedBase64 mender(reader);
        MemorySink digits;
        digits.take_all(mender);
        return digits.bytes;
    };
    mended(bytes);
    MemorySink text;
    Base64Sink encoder(text, line_length);
    encoder.write(bytes);
    encoder.finish();
    require(text_of(mended(text.bytes)) == base64_of(bytes), "mending leaves good base64 alone");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Picks choices(data, size);
    const std::size_t piece = 1 + choices.below(256);
    const std::size_t line_length = 4 * choices.below(20);
    const ByteView input = choices.rest();
    require(decoded_in_pieces(input, piece) == expected_from(text_of(input)), "both decoders agree");
    check_whole(input);
    check_mending(input, line_length);
    check_saved_file(input, piece);
    check_encoding(input, piece, line_length);
    return 0;
}
