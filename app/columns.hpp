// Tables for people to read.
#pragma once

#include <string>
#include <vector>

namespace lanecrypt::app {

using Row = std::vector<std::string>;

// `alignment` has an l or an r for each column.
std::string in_columns(std::string_view alignment, const std::vector<Row>& rows);
std::string decimal(double value, int places);

} // namespace lanecrypt::app
