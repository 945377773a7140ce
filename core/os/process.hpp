// The process: its signals, limits, environment and cores.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <thread>

namespace lanecrypt {

// For a program, never a library: takes over signals, forbids core dumps, and reserves the standard descriptors.
void prepare_process();
// Tidies up as a signal would, and ends at once. It needs no memory.
[[noreturn]] void abandon_process(const char* message, int status);

// Those after the program's name. Windows has them in UTF-16, and gives main() a copy that loses characters.
std::span<char*> arguments(int count, char** words);

// How many files a run may hold open besides the few that each thread works on. Raises the soft limit to get them.
std::size_t spare_descriptors();

// Empty if it isn't set.
std::optional<std::string_view> environment(const std::string& variable);
std::string temporary_folder();

// The cores that this process may use.
unsigned available_cores();
void hint_other_core(std::thread& thread);

} // namespace lanecrypt
