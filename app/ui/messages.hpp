// All that the program prints. Standard output carries only data; the rest goes to standard error.
#pragma once

#include "cli/options.hpp"
#include "formats/common/format.hpp"

namespace lanecrypt::app {

// To standard output. A failure is an Error.
void print(std::string_view data);

void set_verbosity(bool quiet, bool verbose);
// Control characters, those that reorder or break a line, and bytes that are not UTF-8 become question marks.
std::string without_controls(std::string_view text);
// A word for a command that a user may copy into bash or zsh.
std::string shell_word(std::string_view word);
// "-" is shown as standard input.
std::string shown_name(const std::string& path);
// Messages about one file, or about the run if `path` is empty.
Notes notes_for(const std::string& path);
// The cause and the fix, with each setting spelt as its option.
std::string message_of(const Error& error);

struct Explained {
    int status;
    std::string text;
    Cause cause = Cause::other;
};

Explained explained(const std::exception_ptr& failure);
void show_failure_of(const std::string& path, const std::exception_ptr& failure);
// Returns the action's status. If it throws, prints the one-line error and returns that status.
int reporting_errors(const std::string& path, const std::function<int()>& action);

// The line at the foot of a terminal, which gives way to messages. Empty text removes it.
void show_status(const std::string& text);
// Nothing is printed while it is held.
std::unique_lock<std::mutex> clear_screen_for_question();

} // namespace lanecrypt::app
