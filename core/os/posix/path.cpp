#include "os/path.hpp"

namespace lanecrypt {

std::string portable_path(std::string_view typed) { return std::string(typed); }

std::size_t root_size(std::string_view path) { return path.starts_with('/') ? 1 : 0; }

} // namespace lanecrypt
