// What a string of a configuration file says, in UTF-8.
#include "values/embedded_syntax.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>

namespace lanecrypt::values::syntax {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void refuse_escape() {
    throw Error(Failure::data, "it has an escape that its file's syntax lacks", "write it as the application reads it");
}

std::uint32_t number_in(std::string_view digits, int base) {
    std::uint32_t number = 0;
    const char* const end = std::to_address(digits.end());
    const auto result = std::from_chars(std::to_address(digits.begin()), end, number, base);
    if (result.ec != std::errc{} || result.ptr != end) {
        refuse_escape();
    }
    return number;
}

void add_character(std::string& text, std::uint32_t code) {
    const auto point = static_cast<utf8proc_int32_t>(code);
    std::array<Byte, 4> bytes{};
    if (!utf8proc_codepoint_valid(point)) {
        refuse_escape();
    }
    text += text_of(ByteView(bytes).first(static_cast<std::size_t>(utf8proc_encode_char(point, bytes.data()))));
}

std::string_view take(std::string_view& rest, std::size_t size) {
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
}

// Past U+FFFF, \u takes two.
std::uint32_t take_hex(std::string_view& rest, std::size_t digits) {
    if (rest.size() < digits) {
        refuse_escape();
    }
    const std::uint32_t code = number_in(take(rest, digits), 16);
    if ((code & ~0x3ffU) != 0xd800 || rest.size() < 6 || !rest.starts_with("\\u")) {
        return code;
    }
    const std::uint32_t low = number_in(take(rest, 6).substr(2), 16);
    return (low & ~0x3ffU) == 0xdc00 ? 0x10000 + ((code & 0x3ff) << 10U) + (low & 0x3ff) : code;
}

// What follows a backslash.
void take_escape(std::string_view& rest, Style style, std::string& text) {
    constexpr std::string_view letters = "tnrfb\"/\\0aev \tN_LP";
    constexpr std::u16string_view meanings = u"\t\n\r\f\b\"/\\\0\a\x1b\v \t\x85\xa0\u2028\u2029"sv;
    const std::size_t known = style == Style::json ? 8 : letters.size();
    const char letter = take(rest, rest.starts_with("\r\n") ? 2 : 1).front();
    const std::size_t index = letters.substr(0, style == Style::properties ? 4 : known).find(letter);
    if (index != nowhere) {
        add_character(text, meanings[index]);
    } else if (letter == 'u') {
        add_character(text, take_hex(rest, 4));
    } else if (style == Style::yaml_double && is_among(letter, "xU")) {
        add_character(text, take_hex(rest, letter == 'x' ? 2 : 8));
    } else if (style != Style::json && is_among(letter, "\r\n")) {
        take(rest, rest.find_first_not_of(" \t\f"));
    } else if (style == Style::properties) {
        text += letter;
    } else {
        refuse_escape();
    }
}

// In YAML one line end is a blank, and each further one is itself. The blanks around them go.
std::string folded(std::string_view white) {
    const std::size_t count = count_of(white, '\n');
    if (count == 0) {
        return std::string(white);
    }
    return count == 1 ? " " : std::string(count - 1, '\n');
}

std::string unescaped(std::string_view rest, Style style) {
    const bool has_escapes = style != Style::yaml_plain && style != Style::yaml_single;
    std::string text;
    while (!rest.empty()) {
        if (is_yaml(style) && is_among(rest.front(), " \t\r\n")) {
            text += folded(take(rest, rest.find_first_not_of(" \t\r\n")));
        } else if (has_escapes && rest.front() == '\\') {
            if (take(rest, 1); !rest.empty()) {
                take_escape(rest, style, text);
            }
        } else {
            text += take(rest, style == Style::yaml_single && rest.starts_with("''") ? 2 : 1).front();
        }
    }
    return text;
}

// After > the lines are folded, except beside one that is indented further.
std::string block_text(const Piece& piece) {
    std::string_view rest = piece.text.substr(through(piece.text, "\n").size());
    std::string text;
    std::string gap;
    bool may_fold = false;
    while (!rest.empty()) {
        std::string_view line = take(rest, through(rest, "\n").size());
        line = line.substr(0, line.find_last_not_of("\r\n") + 1);
        take(line, piece.indent);
        if (!line.empty()) {
            const bool folds = piece.text.front() == '>' && !is_among(line.front(), " \t");
            text += concat(folds && may_fold ? folded(gap) : gap, line);
            gap.clear();
            may_fold = folds;
        }
        gap += '\n';
    }
    return text;
}

void add_reference(std::string& text, std::string_view reference) {
    constexpr std::array names{"&lt;"sv, "&gt;"sv, "&amp;"sv, "&quot;"sv, "&apos;"sv};
    const auto index = static_cast<std::size_t>(std::ranges::find(names, reference) - names.begin());
    if (index < names.size()) {
        text += "<>&\"'"sv[index];
    } else if (reference.starts_with("&#") && reference.ends_with(';')) {
        const bool is_hex = reference.starts_with("&#x");
        reference.remove_suffix(1);
        add_character(text, number_in(reference.substr(is_hex ? 3 : 2), is_hex ? 16 : 10));
    } else {
        refuse_escape();
    }
}

std::string xml_text(std::string_view rest, Style style) {
    std::string text;
    bool in_cdata = false;
    while (!rest.empty()) {
        const std::string_view turn = in_cdata ? cdata_end : cdata_start;
        if (rest.starts_with(turn)) {
            take(rest, turn.size());
            in_cdata = !in_cdata;
        } else if (!in_cdata && rest.front() == '&') {
            add_reference(text, take(rest, through(rest, ";").size()));
        } else {
            const char next = take(rest, rest.starts_with("\r\n") ? 2 : 1).front();
            const char normal = next == '\r' ? '\n' : next;
            text += style == Style::xml_attribute && is_among(normal, "\t\n") ? ' ' : normal;
        }
    }
    return text;
}

} // namespace

std::string read(const Piece& piece) {
    const std::string_view text = piece.text;
    switch (piece.style) {
    case Style::properties:
    case Style::json:
    case Style::yaml_plain:
        return unescaped(text, piece.style);
    case Style::yaml_single:
    case Style::yaml_double:
        return unescaped(text.substr(1, text.size() - (text.ends_with(text.front()) ? 2 : 1)), piece.style);
    case Style::yaml_block:
        return block_text(piece);
    case Style::xml_text:
    case Style::xml_attribute:
        return xml_text(text, piece.style);
    default:
        return std::string(text);
    }
}

} // namespace lanecrypt::values::syntax
