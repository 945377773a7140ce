#include "formats/common/many_values.hpp"

#include "codec/base64.hpp"

#include <algorithm>

namespace lanecrypt::values {
namespace {

constexpr std::size_t none = std::string_view::npos;

// With enough digits for a block.
bool starts_with_value(std::string_view text) {
    constexpr std::size_t shortest = 11;
    return text.size() >= shortest && std::ranges::all_of(bytes_of(text.substr(0, shortest)), is_base64_digit);
}

} // namespace

bool is_column(ByteView start) {
    const std::string_view text =
        text_of(start).substr(std::min(text_of(start).find_first_not_of(" \t\r\n"), start.size()));
    const std::size_t end = text.find_first_not_of('=', text.find('='));
    const std::size_t next = text.find_first_not_of("\r\n", end);
    return next != none && next > end && starts_with_value(text) && starts_with_value(text.substr(next));
}

void refuse_column(ByteView start) {
    if (is_column(start)) {
        throw Refusal(Failure::data, "bad base64: trailing data after its end, on another line",
                      {"if each line is a value, give ", lines});
    }
}

void refuse_second_message(ByteView start) {
    constexpr std::size_t compared = 8;
    const std::string_view text = text_of(start);
    const std::size_t next = text.find_first_not_of("\r\n", text.find('\n'));
    if (next != none && next > compared && text.substr(next).starts_with(text.substr(0, compared))) {
        throw Refusal(Failure::data, "its second line starts another message",
                      {"if each line is a value, give ", lines});
    }
}

} // namespace lanecrypt::values
