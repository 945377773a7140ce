// The row of a CSV file that names its columns. It also shows the delimiter.
#pragma once

#include "values/layout.hpp"

namespace lanecrypt::values::csv {

// The same for a name in any letter case.
std::string folded(std::string_view name);

class Heading {
public:
    // So much of a file is searched.
    static constexpr std::size_t most_rows = 10;

    // The first row that has the most of these names, in any letter case. Rows above it are a title.
    Heading(std::string_view start, std::span<const std::string> wanted);

    [[nodiscard]] bool has(const std::string& name) const { return !places_of(name).empty(); }
    // A data error unless just one column has the name.
    [[nodiscard]] std::size_t place_of(const std::string& name) const;
    [[nodiscard]] std::size_t width() const { return names_.size(); }

    char delimiter = ',';
    std::size_t size = 0;    // of all that comes before the first row of data
    std::uint64_t lines = 1; // in that

private:
    Heading() = default;
    [[nodiscard]] std::vector<std::size_t> places_of(const std::string& name) const;

    std::vector<std::string> names_;
};

} // namespace lanecrypt::values::csv
