// The text of --help, and pointers for those who come with another tool's habits.
#pragma once

#include "cli/parse.hpp"

namespace lanecrypt::app {

std::string main_help(std::span<const Command* const> commands);
// Only the usual options are explained, unless it is `full`.
std::string help_for(const Command& command, bool full);

// A usage error for a word that means something to openssl, gpg or age, and nothing or something else here.
void refuse_habits(const Words& words);
void refuse_habit_in(const Settings& settings);

} // namespace lanecrypt::app
