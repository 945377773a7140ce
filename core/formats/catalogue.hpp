// Every format, by name.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

std::span<const Format* const> all_formats();
const Format& format_named(std::string_view name);
// Null if the settings name none.
const Format* named_format(const Settings& settings);
// The one that a file's name or the settings hint at, or null.
const Format* likely_format(std::string_view file_name, const Settings& settings = {});

} // namespace lanecrypt
