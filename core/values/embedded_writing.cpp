// How a configuration file must spell a string for the application to read it.
#include "values/embedded_syntax.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cctype>

namespace lanecrypt::values::syntax {
namespace {

using namespace std::string_view_literals;

bool is_printable(char character) { return character >= ' ' && character <= '~'; }

std::optional<std::u32string> decoded_utf8(std::string_view text) {
    std::u32string characters;
    for (ByteView rest = bytes_of(text); !rest.empty();) {
        utf8proc_int32_t code = 0;
        const utf8proc_ssize_t size = utf8proc_iterate(rest.data(), std::ssize(rest), &code);
        if (size < 0) {
            return std::nullopt;
        }
        characters += static_cast<char32_t>(code);
        rest = rest.subspan(static_cast<std::size_t>(size));
    }
    return characters;
}

std::u32string characters_of(std::string_view text) {
    if (auto characters = decoded_utf8(text)) {
        return std::move(*characters);
    }
    throw Refusal(Failure::data, "the plaintext isn't UTF-8, so its file's syntax can't hold it",
                  {"if it is text in another charset, name that with ", setting::charset});
}

// A properties file gets ASCII, which reads the same as Latin-1 and as UTF-8.
std::string with_backslashes(std::string_view text, Style style) {
    std::string result;
    const auto add_unit = [&](std::uint32_t unit) { result += fmt::format("\\u{:04x}", unit); };
    for (const std::uint32_t code : characters_of(text)) {
        const std::size_t special = U"\t\n\r\\\""sv.substr(0, style == Style::properties ? 4 : 5).find(code);
        const bool is_unseen = code < ' ' || (code > '~' && code <= 0xa0) || code == 0x2028 || code == 0x2029 ||
                               code == 0xfeff || code == 0xfffe || code == 0xffff;
        if (special != nowhere) {
            result += {'\\', "tnr\\\""sv[special]};
        } else if (style == Style::properties && code > 0xffff) {
            add_unit(0xd800 + ((code - 0x10000) >> 10U));
            add_unit(0xdc00 + (code & 0x3ffU));
        } else if (is_unseen || (style == Style::properties && code > '~')) {
            add_unit(code);
        } else {
            std::array<Byte, 4> bytes{};
            const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
            result += text_of(ByteView(bytes).first(static_cast<std::size_t>(size)));
        }
    }
    return result;
}

// ASCII again, since the file may declare any encoding.
std::string with_references(std::string_view text, Style style) {
    constexpr std::array names{"&lt;"sv, "&gt;"sv, "&amp;"sv, "&quot;"sv, "&apos;"sv};
    std::string result;
    for (const std::uint32_t code : characters_of(text)) {
        const std::size_t special = U"<>&\"'"sv.substr(0, style == Style::xml_text ? 3 : 5).find(code);
        if ((code < ' ' && U"\t\n\r"sv.find(code) == nowhere) || code == 0xfffe || code == 0xffff) {
            throw Error(Failure::data, "the plaintext holds a control character that XML can't",
                        "decrypt that value by itself");
        }
        if (special != nowhere) {
            result += names.at(special);
        } else if (code < ' ' || code > '~') {
            result += concat("&#", code, ";");
        } else {
            result += static_cast<char>(code);
        }
    }
    return result;
}

bool is_inert(char character) {
    return std::isalnum(static_cast<Byte>(character)) != 0 || is_among(character, " _-./+=@!$%^*()~");
}

// Only what starts with a letter is sure not to be a number, a date or a sign to the parser.
bool may_be_plain(std::string_view text) {
    return !text.empty() && std::isalpha(static_cast<Byte>(text.front())) != 0 && text.back() != ' ' &&
           std::ranges::all_of(text, is_inert) &&
           !is_listed(lower_case(text), "y n yes no on off true false null", " ");
}

} // namespace

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(bytes_of(text), [](Byte byte) { return byte < 0x80; });
}

bool is_utf8(std::string_view text) { return decoded_utf8(text).has_value(); }

bool needs_no_escape(std::string_view text) {
    return std::ranges::all_of(text, is_printable) && text.find_first_of("\\\"'&<>#") == nowhere &&
           text.find(": ") == nowhere && trimmed(text) == text && !text.ends_with(':') &&
           (text.empty() || !is_among(text.front(), "[{*!|%@`"));
}

std::string written(Style style, std::string_view text) {
    if (style == Style::xml_text || style == Style::xml_attribute) {
        return with_references(text, style);
    }
    if (style == Style::yaml_plain && may_be_plain(text)) {
        return std::string(text);
    }
    if (style == Style::yaml_single && std::ranges::all_of(text, is_printable) && text.find('\'') == nowhere) {
        return concat("'", text, "'");
    }
    if (is_yaml(style)) {
        return concat("\"", with_backslashes(text, style), "\"");
    }
    // These would be taken for part of what divides a key from its value.
    const bool hides_start = style == Style::properties && !text.empty() && is_among(text.front(), " =:");
    return concat(hides_start ? "\\" : "", with_backslashes(text, style));
}

std::optional<std::string> written_inside(Style style, std::string_view text) {
    if (style == Style::properties || style == Style::json || style == Style::yaml_double) {
        return with_backslashes(text, style);
    }
    if (style == Style::xml_attribute) {
        return with_references(text, style);
    }
    return std::ranges::all_of(text, is_inert) ? std::optional(std::string(text)) : std::nullopt;
}

} // namespace lanecrypt::values::syntax
