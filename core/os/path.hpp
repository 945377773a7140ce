// Inside the program, only a slash divides the names of a path.
#pragma once

#include <string>

namespace lanecrypt {

// A path as the user gave it, in that form.
std::string portable_path(std::string_view typed);

// The size of the "/", "C:/" or "//server/share/" that a path starts with. 0 for a relative one.
std::size_t root_size(std::string_view path);

} // namespace lanecrypt
