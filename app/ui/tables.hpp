// Results as tables for people, and as JSON.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::app {

using Row = std::vector<std::string>;

// `alignment` has a < or a > for each column.
std::string in_columns(std::string_view alignment, const std::vector<Row>& rows);

enum class EmptyText : std::uint8_t { is_text, is_null };

// An object on one line, in ASCII. Where a text isn't UTF-8, as a file name may not be, the bad bytes become U+FFFD and
// the field NAME_base64 has them all.
std::string as_json(const Facts& facts, EmptyText empty = EmptyText::is_text);
// Adds an array of texts to such an object.
std::string with_list(std::string object, std::string_view name, const Row& texts);
// An array, with a line for each object.
std::string as_json(const std::vector<Facts>& objects);

} // namespace lanecrypt::app
