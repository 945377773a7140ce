// Where the strings are in properties files, JSON and XML.
#include "values/embedded_syntax.hpp"

#include <algorithm>

namespace lanecrypt::values::syntax {
namespace {

constexpr std::string_view line_ends = "\r\n";

Piece rest_of_line(std::string_view rest, Style style) {
    return {rest.substr(0, rest.find_first_of(line_ends)), style};
}

Piece markup_before(std::string_view rest, std::string_view next) {
    return {rest.substr(0, rest.find_first_of(next, 1))};
}

// Character data and CDATA sections that follow each other are one string.
std::size_t xml_text_size(std::string_view rest) {
    std::size_t at = rest.find('<');
    while (at != nowhere && rest.substr(at).starts_with(cdata_start)) {
        at = rest.find('<', through(rest, cdata_end, at).size());
    }
    return at;
}

} // namespace

std::size_t find_unescaped(std::string_view text, std::string_view ends, std::size_t from) {
    std::size_t at = from;
    while (at < text.size() && !is_among(text[at], ends)) {
        at += text[at] == '\\' ? 1U + (text.substr(at + 1).starts_with("\r\n") ? 2U : 1U) : 1U;
    }
    return std::min(at, text.size());
}

Scanner::Scanner(std::string_view path) {
    const std::string suffix = suffix_of(path);
    if (suffix == ".properties") {
        next_ = &Scanner::next_of_properties;
    } else if (suffix == ".yml" || suffix == ".yaml") {
        next_ = &Scanner::next_of_yaml;
    } else if (suffix == ".json") {
        next_ = &Scanner::next_of_json;
    } else if (suffix == ".xml") {
        next_ = &Scanner::next_of_xml;
    }
}

Piece Scanner::next_line(std::string_view rest) { // NOLINT(*-to-static): it is chosen by a pointer to member
    const std::string_view line = through(rest, "\n");
    return {line, !trimmed(line).empty() && is_among(trimmed(line).front(), "#!;") ? Style::comment : Style::unknown};
}

// As java.util.Properties.load describes it.
Piece Scanner::next_of_properties(std::string_view rest) {
    constexpr std::string_view blanks = " \t\f";
    if (std::exchange(at_value_, false) && !is_among(rest.front(), line_ends)) {
        return {rest.substr(0, find_unescaped(rest, line_ends)), Style::properties};
    }
    if (is_among(rest.front(), " \t\f\r\n")) {
        return {rest.substr(0, rest.find_first_not_of(" \t\f\r\n"))};
    }
    if (is_among(rest.front(), "#!")) {
        return rest_of_line(rest, Style::comment);
    }
    const auto past_blanks = [&](std::size_t at) {
        at = std::min(rest.find_first_not_of(blanks, at), rest.size());
        while (at + 1 < rest.size() && rest[at] == '\\' && is_among(rest[at + 1], line_ends)) {
            at += rest.substr(at + 1).starts_with("\r\n") ? 3U : 2U;
            at = std::min(rest.find_first_not_of(blanks, at), rest.size());
        }
        return at;
    };
    const std::size_t end = past_blanks(find_unescaped(rest, "=: \t\f\r\n"));
    at_value_ = true;
    return {rest.substr(0, end < rest.size() && is_among(rest[end], "=:") ? past_blanks(end + 1) : end)};
}

// With the comments that many parsers allow.
Piece Scanner::next_of_json(std::string_view rest) {
    if (std::exchange(at_value_, false) && !is_among(rest.front(), "\"\n")) {
        return {rest.substr(0, find_unescaped(rest, "\"\n")), Style::json};
    }
    if (std::exchange(quote_, 0) != 0) {
        return {rest.substr(0, 1)};
    }
    if (rest.front() == '"') {
        quote_ = '"';
        at_value_ = true;
        return {rest.substr(0, 1)};
    }
    if (rest.starts_with("/*")) {
        return {through(rest, "*/", 2), Style::comment};
    }
    return rest.starts_with("//") ? rest_of_line(rest, Style::comment) : markup_before(rest, "\"/");
}

Piece Scanner::next_of_xml(std::string_view rest) {
    if (in_tag_) {
        return next_of_xml_tag(rest);
    }
    if (rest.starts_with("<!--")) {
        return {through(rest, "-->", 4), Style::comment};
    }
    if (rest.starts_with("<?")) {
        return {through(rest, "?>")};
    }
    if (const std::size_t size = xml_text_size(rest); size > 0) {
        return {rest.substr(0, size), Style::xml_text};
    }
    in_tag_ = true;
    return {rest.substr(0, 1)};
}

// A document type's declarations are read as tags, which the bracket before them lets begin.
Piece Scanner::next_of_xml_tag(std::string_view rest) {
    if (std::exchange(at_value_, false) && rest.front() != quote_) {
        return {rest.substr(0, rest.find(quote_)), Style::xml_attribute};
    }
    if (std::exchange(quote_, 0) != 0) {
        return {rest.substr(0, 1)};
    }
    if (is_among(rest.front(), "\"'")) {
        quote_ = rest.front();
        at_value_ = true;
        return {rest.substr(0, 1)};
    }
    in_tag_ = !is_among(rest.front(), ">[");
    return in_tag_ ? markup_before(rest, "\"'>[") : Piece{rest.substr(0, 1)};
}

} // namespace lanecrypt::values::syntax
