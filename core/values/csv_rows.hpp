// Splits CSV (RFC 4180) into rows and fields, and copies nothing.
//
// A quote is special only at the start of a field. The field then runs to the next quote that isn't doubled, over
// any delimiters and line ends. A row ends in LF or CRLF.
#pragma once

#include "values/layout.hpp"

namespace lanecrypt::values::csv {

struct Record {
    enum class Flaw : std::uint8_t { none, open_quote, after_quote };

    std::vector<std::string_view> fields; // with their quotes; only as many as were asked for
    std::size_t count = 0;                // of all its fields
    std::size_t size = 0;                 // with its line end
    std::size_t lines = 0;
    Flaw flaw = Flaw::none;
};

// Reads the row that the text starts with, and keeps the first `wanted` fields.
void split(std::string_view text, char delimiter, std::size_t wanted, Record& row);

// The size of the rows that end in the first `most` lines, or else of the first row. 0 if that hasn't ended.
// It agrees with split(), but looks only at quotes and line ends.
std::size_t whole_rows(std::string_view text, char delimiter, std::size_t most);

// What a field says. It is a view of the field or of the arena.
std::string_view unquoted(std::string_view field, Arena& arena);

// Whether it is how databases write a null.
inline bool is_null(std::string_view field) { return field.empty() || field == "NULL" || field == "\\N"; }

// Writes a field, in quotes only if it must be. That takes at most twice its size, and two.
void add_field(Joiner& joiner, std::string_view text, char delimiter);

} // namespace lanecrypt::values::csv
