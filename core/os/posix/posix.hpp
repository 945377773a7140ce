// What the files of this folder share.
#pragma once

#include "os/file.hpp"

#include <sys/stat.h>

namespace lanecrypt::posix {

// An I/O Error for `errno`, as in "can't ACTION NAME: reason".
[[noreturn]] void fail(std::string_view action, std::string_view name);

FileStatus described(const struct stat& status);

// The same as Descriptor::locked, in a folder. Not open, with errno set, on any failure.
Descriptor lock_at(int folder, const std::string& path, const std::string& name);

// Gives the terminal back as it was found. Safe in a signal handler.
void restore_terminal();

} // namespace lanecrypt::posix
