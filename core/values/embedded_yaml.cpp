// Where the scalars are in YAML. Of the structure it keeps only what ends one: the depth of [ ] and { }, and how far a
// line must be indented to belong to the present key or dash.
#include "values/embedded_syntax.hpp"

#include <algorithm>

namespace lanecrypt::values::syntax {
namespace {

constexpr std::string_view white = " \t\r\n";
constexpr std::string_view white_or_flow = " \t\r\n,[]{}";

bool ends_word(std::string_view text, std::size_t at, std::string_view ends = white) {
    return at >= text.size() || is_among(text[at], ends);
}

bool is_document_mark(std::string_view line) {
    return (line.starts_with("---") || line.starts_with("...")) && ends_word(line, 3);
}

std::size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(' '), line.size()); }

std::size_t single_quoted_size(std::string_view rest) {
    std::size_t size = through(rest, "'", 1).size();
    while (size < rest.size() && rest[size] == '\'') {
        size = through(rest, "'", size + 1).size();
    }
    return size;
}

} // namespace

Piece Scanner::next_of_yaml(std::string_view rest) {
    const Piece piece = yaml_token(rest);
    const std::size_t line_end = piece.text.rfind('\n');
    column_ = line_end == nowhere ? column_ + piece.text.size() : piece.text.size() - line_end - 1;
    node_column_ = line_end == nowhere ? node_column_ : nowhere;
    return piece;
}

Piece Scanner::yaml_token(std::string_view rest) {
    const char first = rest.front();
    if (is_among(first, white)) {
        return {rest.substr(0, rest.find_first_not_of(white))};
    }
    if (first == '#') {
        return {rest.substr(0, rest.find_first_of("\r\n")), Style::comment};
    }
    if (column_ == 0 && is_document_mark(rest)) {
        flow_depth_ = least_indent_ = 0;
        return {rest.substr(0, 3)};
    }
    if (flow_depth_ > 0 && (is_among(first, ",:]}") || (first == '?' && ends_word(rest, 1)))) {
        flow_depth_ -= is_among(first, "]}") ? 1U : 0U;
        return {rest.substr(0, 1)};
    }
    if (flow_depth_ == 0 && is_among(first, "-?:") && ends_word(rest, 1)) {
        least_indent_ = (first == ':' ? std::min(node_column_, column_) : column_) + 1;
        node_column_ = nowhere;
        return {rest.substr(0, 1)};
    }
    node_column_ = std::min(node_column_, column_);
    return yaml_node(rest);
}

Piece Scanner::yaml_node(std::string_view rest) {
    const char first = rest.front();
    if (is_among(first, "[{")) {
        ++flow_depth_;
        return {rest.substr(0, 1)};
    }
    if (is_among(first, "&*!")) {
        return {rest.substr(0, rest.find_first_of(flow_depth_ > 0 ? white_or_flow : white))};
    }
    if (first == '"') {
        return {rest.substr(0, find_unescaped(rest, "\"", 1) + 1), Style::yaml_double};
    }
    if (first == '\'') {
        return {rest.substr(0, single_quoted_size(rest)), Style::yaml_single};
    }
    if (flow_depth_ == 0 && is_among(first, "|>")) {
        return yaml_block(rest);
    }
    return {rest.substr(0, yaml_plain_size(rest)), Style::yaml_plain};
}

std::size_t Scanner::yaml_plain_size(std::string_view rest) const {
    const std::string_view ends = flow_depth_ > 0 ? white_or_flow : white;
    std::size_t size = 1;
    for (std::size_t at = 1; at < rest.size(); size = ++at) {
        if (is_among(rest[at], white)) {
            at = std::min(rest.find_first_not_of(white, at), rest.size());
            const std::size_t line_end = rest.substr(size, at - size).rfind('\n');
            const std::string_view line = line_end == nowhere ? "" : rest.substr(size + line_end + 1);
            const bool is_outside =
                !line.empty() && (is_document_mark(line) || (flow_depth_ == 0 && indent_of(line) < least_indent_));
            if (at == rest.size() || rest[at] == '#' || is_outside) {
                break;
            }
        }
        if (is_among(rest[at], ends) || (rest[at] == ':' && ends_word(rest, at + 1, ends))) {
            break;
        }
    }
    return size;
}

// It ends before the line end of its last line with text.
Piece Scanner::yaml_block(std::string_view rest) const {
    const std::string_view header = rest.substr(0, rest.find_first_of(white));
    const std::size_t digit = header.find_first_of("123456789");
    std::size_t indent = nowhere;
    if (digit != nowhere) {
        indent = std::max<std::size_t>(least_indent_, 1) - 1 + static_cast<std::size_t>(header[digit] - '0');
    }
    std::size_t size = std::min(rest.find_first_of("\r\n"), rest.size());
    for (std::size_t at = through(rest, "\n").size(); at < rest.size();) {
        const std::string_view line = through(rest.substr(at), "\n");
        if (!trimmed(line).empty()) {
            indent = indent == nowhere ? std::max(indent_of(line), least_indent_) : indent;
            if (indent_of(line) < indent || is_document_mark(line)) {
                break;
            }
            size = at + line.find_last_not_of("\r\n") + 1;
        }
        at += line.size();
    }
    return {rest.substr(0, size), Style::yaml_block, indent};
}

} // namespace lanecrypt::values::syntax
