// Decides whether a file's work has been done by an earlier run. No name is taken as proof.
#pragma once

#include "run/outputs.hpp"

namespace lanecrypt::app {

// For a task with an older output, or one that is its own. False if the work is still to do; an error if it can't be
// done. A dry run reads no file, and so judges by times alone.
bool is_done_already(const Operation& operation, Outputs& outputs, FileTask& task, bool dry_run);

// Whether a reader failed for want of the right secret, or the right kind of one.
bool is_for_another_secret(const std::exception_ptr& failure);
// For a task that would have replaced its input, had the old secret opened it.
bool has_new_secret(const Operation& operation, FileTask& task);

} // namespace lanecrypt::app
