#include "formats/common/many_values.hpp"

#include "codec/base64.hpp"

#include <algorithm>

namespace lanecrypt::values {
namespace {

constexpr std::size_t none = std::string_view::npos;

// What follows a value's digits, if the text starts with enough of them for a block.
std::optional<std::string_view> after_value(std::string_view text) {
    constexpr std::size_t shortest = 11;
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
    const std::size_t digits =
        static_cast<std::size_t>(std::ranges::find_if_not(bytes_of(word), is_base64_digit) - bytes_of(word).begin());
    const std::size_t end = std::min(word.find_first_not_of('=', digits), word.size());
    return digits >= shortest ? std::optional(text.substr(end)) : std::nullopt;
}

} // namespace

void refuse_column(ByteView start) {
    const std::string_view text = text_of(start);
    const std::size_t end = text.find_first_not_of('=', text.find('='));
    const std::size_t next = text.find_first_not_of("\r\n", end);
    if (next != none && next > end && after_value(text.substr(next))) {
        throw Refusal(Failure::data, "bad base64: trailing data after its end, on another line",
                      {"if each line is a value, give ", lines});
    }
}

void refuse_configuration(ByteView start) {
    constexpr std::string_view mark = "ENC(";
    const std::string_view text = text_of(start);
    for (std::size_t at = text.find(mark); at != none; at = text.find(mark, at + 1)) {
        if (after_value(text.substr(at + mark.size())).value_or("").starts_with(')')) {
            throw Refusal(Failure::data, "it is text with ENC(...) values in it", {"give ", embedded},
                          Cause::unrecognised);
        }
    }
}

} // namespace lanecrypt::values
