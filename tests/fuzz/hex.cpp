// Hex as people type it, against a decoder that works in plain steps.
#include "base/hex.hpp"
#include "support/fuzz.hpp"

using namespace lanecrypt;
using namespace lanecrypt::fuzz;

namespace {

std::optional<Bytes> expected_from(std::string_view text) {
    std::string digits;
    for (std::size_t at = 0; at < text.size();) {
        std::string_view group = text.substr(at, text.find_first_of(" \t\r\n:,-", at) - at);
        at += group.size() + 1;
        if (digits.size() % 2 == 0 && (group.starts_with("0x") || group.starts_with("0X"))) {
            group.remove_prefix(2);
        }
        digits += group;
    }
    if (digits.size() % 2 != 0 || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
        return std::nullopt;
    }
    Bytes bytes;
    for (std::size_t at = 0; at < digits.size(); at += 2) {
        bytes.push_back(static_cast<Byte>(std::stoul(digits.substr(at, 2), nullptr, 16)));
    }
    return bytes;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView input(data, size);
    std::optional<Bytes> decoded;
    const auto failure = failure_of([&] { decoded = decode_hex(text_of(input)); });
    require(failure.value_or(Failure::usage) == Failure::usage, "bad hex is a usage error");
    require(decoded == expected_from(text_of(input)), "both decoders agree");
    if (decoded) {
        require(std::ranges::equal(decode_secret_hex(text_of(input), "it").view(), *decoded), "a key decodes alike");
    }
    require(std::ranges::equal(expected_from(encode_hex(input)).value(), input), "encoding is undone");
    return 0;
}
