#include "values/csv_heading.hpp"

#include "values/csv_rows.hpp"

#include <utf8proc.h>

#include <algorithm>

namespace lanecrypt::values::csv {
namespace {

constexpr std::size_t most_columns = 16384; // as in a spreadsheet

} // namespace

std::string folded(std::string_view name) {
    utf8proc_uint8_t* text = nullptr;
    const utf8proc_ssize_t size = utf8proc_map(bytes_of(name).data(), std::ssize(name), &text, UTF8PROC_CASEFOLD);
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(text, std::free);
    return size < 0 ? lower_case(name) : std::string(text_of({text, static_cast<std::size_t>(size)}));
}

Heading::Heading(std::string_view start, std::span<const std::string> wanted) {
    Arena arena;
    Record row;
    std::tuple<std::ptrdiff_t, bool, std::int64_t, std::size_t> best{-1, false, 0, 0};
    for (const char tried : {',', ';', '\t'}) {
        Heading next;
        next.delimiter = tried;
        next.lines = 0;
        for (std::size_t rows = 0; rows < most_rows && next.size < start.size(); ++rows) {
            split(start.substr(next.size), tried, most_columns + 1, row);
            next.size += row.size;
            next.lines += row.lines;
            next.names_.clear();
            for (const std::string_view field : row.fields) {
                next.names_.emplace_back(trimmed(unquoted(field, arena)));
            }
            const std::tuple score(std::ranges::count_if(wanted, std::bind_front(&Heading::has, &next)),
                                   row.flaw == Record::Flaw::none, -static_cast<std::int64_t>(next.lines), row.count);
            if (score > best) {
                best = score;
                *this = next;
            }
        }
    }
}

// A name as it is spelt wins over the same in another letter case.
std::vector<std::size_t> Heading::places_of(const std::string& name) const {
    const bool is_exact = std::ranges::count(names_, name) > 0;
    const std::string lower = folded(name);
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < names_.size(); ++place) {
        if (is_exact ? names_[place] == name : folded(names_[place]) == lower) {
            places.push_back(place);
        }
    }
    return places;
}

// The other names aren't listed: in a file with no heading they would be someone's data.
std::size_t Heading::place_of(const std::string& name) const {
    if (std::ranges::any_of(names_, [](const std::string& other) { return other.find('\r') != nowhere; }) &&
        (lines == 1 || !has(name))) {
        throw Error(Failure::data, "its lines end in CR alone", "end each line with LF or CRLF");
    }
    if (width() > most_columns) {
        throw Error(Failure::data, concat("its heading is over the limit of ", most_columns, " columns"));
    }
    const std::vector<std::size_t> places = places_of(name);
    if (places.empty()) {
        const auto near = name.size() > 2 ? nearest_name(name, names_) : std::nullopt;
        throw Error(Failure::data, concat("the heading on line ", lines, " has no column '", printable(name), "'"),
                    near ? concat("did you mean '", printable(*near), "'?")
                         : concat("one of the first ", most_rows,
                                  " rows must name the columns, between commas, semicolons or tabs"));
    }
    if (places.size() > 1) {
        throw Error(Failure::data,
                    concat("the heading on line ", lines, " repeats the name '", printable(name), "', in columns ",
                           places[0] + 1, " and ", places[1] + 1),
                    "give each a name of its own");
    }
    return places.front();
}

} // namespace lanecrypt::values::csv
