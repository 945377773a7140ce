// Every option once. A command names those that it takes.
#pragma once

#include "arguments.hpp"

#include <string_view>
#include <variant>

namespace lanecrypt::app {

struct Option {
    std::string_view group; // a command may ask for a whole group by this name
    std::string_view names; // as CLI11 spells them, the long one last
    std::string_view value; // empty for a flag
    std::string_view help;
    std::variant<bool*, Text*> target;

    [[nodiscard]] std::string_view long_name() const { return names.substr(names.rfind("--")); }
};

// The targets point into `arguments`.
std::vector<Option> all_options(Arguments& arguments);

} // namespace lanecrypt::app
