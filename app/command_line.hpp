// Parses the command line, with CLI11.
#pragma once

#include "commands/commands.hpp"

#include <span>

namespace lanecrypt::app {

// Null when --help or --version has been answered. Keys are blanked in `argv`, and so in the process list.
const Command* parse_command_line(std::span<char*> argv, Arguments& arguments);

} // namespace lanecrypt::app
