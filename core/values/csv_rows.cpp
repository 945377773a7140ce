#include "values/csv_rows.hpp"

#include "values/line_reader.hpp"

namespace lanecrypt::values::csv {
namespace {

// Just past the quote that closes this one.
std::size_t past_quotes(std::string_view text, std::size_t opening) {
    std::size_t at = text.find('"', opening + 1);
    while (at != nowhere && at + 1 < text.size() && text[at + 1] == '"') {
        at = text.find('"', at + 2);
    }
    return at == nowhere ? nowhere : at + 1;
}

// The first line of the text from `at` on, and all before it, without its end.
std::string_view up_to_line_end(std::string_view text, std::size_t at, Record& row) {
    text = text.substr(0, text.find('\n', at));
    row.size = text.size() + 1;
    return text.substr(0, text.size() - (text.size() > at && text.back() == '\r' ? 1 : 0));
}

// The end of the first or the last row that ends in the text.
std::size_t row_end(std::string_view text, char delimiter, bool first) {
    std::size_t end = 0;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t quote = text.find('"', at);
        const std::string_view outside = text.substr(at, quote - at);
        if (const std::size_t found = outside.find('\n'); found != nowhere) {
            end = at + (first ? found : outside.rfind('\n')) + 1;
        }
        if (quote == nowhere || (first && end > 0)) {
            break;
        }
        const bool opens = quote == 0 || text[quote - 1] == delimiter || text[quote - 1] == '\n';
        at = opens ? past_quotes(text, quote) : quote + 1;
    }
    return end;
}

} // namespace

void split(std::string_view text, char delimiter, std::size_t wanted, Record& row) {
    row.fields.clear();
    row.count = 0;
    row.lines = 1;
    row.flaw = Record::Flaw::none;
    std::string_view line = up_to_line_end(text, 0, row);
    for (std::size_t at = 0; at <= line.size(); ++row.count) {
        std::size_t closed = at;
        if (at < line.size() && line[at] == '"') {
            closed = past_quotes(text, at);
            row.flaw = closed == nowhere ? Record::Flaw::open_quote : row.flaw;
            closed = std::min(closed, text.size());
            if (closed > line.size()) {
                row.lines += count_of(text.substr(at, closed - at), '\n');
                line = up_to_line_end(text, closed, row);
            }
        }
        const std::size_t end = std::min(line.find(delimiter, closed), line.size());
        row.flaw = closed > at && end > closed ? Record::Flaw::after_quote : row.flaw;
        if (row.count < wanted) {
            row.fields.emplace_back(line.data() + at, end - at);
        }
        at = end + 1;
    }
    row.size = std::min(row.size, text.size());
}

std::size_t whole_rows(std::string_view text, char delimiter, std::size_t most) {
    const std::size_t size = row_end(text.substr(0, whole_lines(text, '\n', most)), delimiter, false);
    return size > 0 ? size : row_end(text, delimiter, true);
}

std::string_view unquoted(std::string_view field, Arena& arena) {
    if (field.size() < 2 || field.front() != '"') {
        return field;
    }
    field = field.substr(1, field.size() - 2);
    if (field.find('"') == nowhere) {
        return field;
    }
    Joiner joiner(arena.take(field.size()));
    for (std::size_t at = 0; at < field.size(); at += field[at] == '"' ? 2U : 1U) {
        joiner.add(field[at]);
    }
    return text_of(joiner.text());
}

void add_field(Joiner& joiner, std::string_view text, char delimiter) {
    // No early exit, so that it runs in vectors.
    Byte special = 0;
    for (const char c : text) {
        special |= static_cast<Byte>(static_cast<Byte>(c == delimiter) | static_cast<Byte>(c == '"') |
                                     static_cast<Byte>(c == '\n') | static_cast<Byte>(c == '\r'));
    }
    // A backslash and a full stop end PostgreSQL's COPY.
    if (special == 0 && !is_null(text) && text != "\\.") {
        joiner.add(bytes_of(text));
        return;
    }
    joiner.add('"');
    for (const char character : text) {
        if (character == '"') {
            joiner.add('"');
        }
        joiner.add(character);
    }
    joiner.add('"');
}

} // namespace lanecrypt::values::csv
