// The user's terminal. A signal that ends or stops the program leaves it as it was found.
#pragma once

#include "base/secret.hpp"
#include "os/file.hpp"

namespace lanecrypt {

bool is_terminal(int number);
// Of standard error, in characters.
std::size_t terminal_width();

// Writes UTF-8 to standard error, if it can.
void write_message(std::string_view text);

// Replaces the line at the foot of the terminal, on standard error. Empty text removes it.
void draw_status(const std::string& text);

// Reads a line from the controlling terminal with no echo. Empty if there is no terminal.
std::optional<Secret> ask_terminal(const std::string& question);

} // namespace lanecrypt
