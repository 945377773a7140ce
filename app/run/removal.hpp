// Removing an input, which is allowed only once its output is known to hold the same plaintext.
#pragma once

#include "run/task.hpp"

namespace lanecrypt::app {

// The usage errors of one file, before any work on it.
void check_removable(const FileTask& task, const ProtectedFiles& protected_files);

// Reads the input again, and the output from the disk.
void read_back(const Operation& operation, FileTask& task, const Descriptor& output);
void check_input_unchanged(const FileTask& task);
void remove_input(FileTask& task);

// A plaintext may itself be encrypted. Once its input has gone, only a mark tells a resumed walk that it is no input.
void mark_if_restored(const Operation& operation, FileTask& task, const Descriptor& output);
bool is_marked_as_restored(const Input& input);

} // namespace lanecrypt::app
