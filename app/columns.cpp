#include "columns.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace lanecrypt::app {

std::string in_columns(std::string_view alignment, const std::vector<Row>& rows) {
    std::vector<std::size_t> widths(alignment.size());
    for (const Row& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths.at(i) = std::max(widths.at(i), row[i].size());
        }
    }
    std::string text;
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string filler(widths[i] - row[i].size(), ' ');
            line += (alignment[i] == 'r' ? filler + row[i] : row[i] + filler) + "  ";
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

std::string decimal(double value, int places) {
    std::array<char, 64> digits{};
    std::snprintf(digits.data(), digits.size(), "%.*f", places, value);
    return digits.data();
}

} // namespace lanecrypt::app
