// Any text as CSV. The splitter, the quick search for a row's end and the writer of fields must all agree.
#include "support/fuzz.hpp"
#include "values/csv_heading.hpp"
#include "values/csv_rows.hpp"

using namespace lanecrypt;
using namespace lanecrypt::values;

namespace {

void check_field(std::string_view text, char delimiter, Arena& arena) {
    Joiner joiner(arena.take((2 * text.size()) + 3));
    csv::add_field(joiner, text, delimiter);
    joiner.add('\n');
    csv::Record row;
    csv::split(text_of(joiner.text()), delimiter, 1, row);
    fuzz::require(row.count == 1 && row.flaw == csv::Record::Flaw::none && !csv::is_null(row.fields[0]) &&
                      csv::unquoted(row.fields[0], arena) == text,
                  "a field that is written reads as the same string");
}

void check_row(std::string_view text, const csv::Record& row, char delimiter, Arena& arena) {
    std::string joined;
    for (const std::string_view field : row.fields) {
        joined += concat(field, std::string(1, delimiter));
        check_field(csv::unquoted(field, arena), delimiter, arena);
    }
    joined.pop_back();
    fuzz::require(text.starts_with(joined) &&
                      (text == joined || is_listed(text.substr(joined.size()), "\n|\r\n|\r", "|")),
                  "a row is its fields, its delimiters and its end");
    fuzz::require(row.flaw == csv::Record::Flaw::open_quote || row.lines == count_of(joined, '\n') + 1,
                  "lines are counted");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static Arena arena;
    arena.release();
    fuzz::Picks choices(data, std::min(size, 16 * kibibyte));
    const char delimiter = std::string_view(",;\t")[choices.below(3)];
    const std::size_t most = 1 + choices.below(8);
    const std::string_view text = text_of(choices.rest());

    const std::size_t whole = csv::whole_rows(text, delimiter, most);
    bool is_row_end = whole == 0;
    csv::Record row;
    for (std::size_t at = 0; at < text.size(); at += row.size) {
        csv::split(text.substr(at), delimiter, text.size() + 1, row);
        check_row(text.substr(at, row.size), row, delimiter, arena);
        const bool has_ended = text[at + row.size - 1] == '\n' && row.flaw != csv::Record::Flaw::open_quote;
        fuzz::require(!has_ended || whole > 0, "a whole row is found");
        is_row_end = is_row_end || (has_ended && at + row.size == whole);
    }
    fuzz::require(is_row_end, "a batch ends where a row does");

    const std::array names{std::string("a")};
    const csv::Heading heading(text, names);
    fuzz::failure_of([&] { fuzz::require(heading.place_of("a") < heading.width(), "a column is in the heading"); });
    fuzz::require(heading.size <= text.size(), "the heading is in the text");
    return 0;
}
