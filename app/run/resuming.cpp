#include "run/resuming.hpp"

#include "base/failure.hpp"
#include "ui/messages.hpp"

namespace lanecrypt::app {
namespace {

// A file system with a coarser clock rounds a preserved time down, at worst to two seconds.
bool is_older(FileTime output, FileTime input) {
    if (output.nanoseconds == 0) {
        return output.seconds + (output.seconds % 2 == 0 ? 1 : 0) < input.seconds;
    }
    std::int64_t tick = 1;
    for (; output.nanoseconds % (10 * tick) == 0; tick *= 10) {
    }
    return output < FileTime{input.seconds, input.nanoseconds / tick * tick};
}

void check_older_output(const Operation& operation, FileTask& task, bool dry_run) {
    const bool can_read_again = task.input.status().is_regular();
    if (can_read_again && is_older(task.older_output.status().written, task.input.status().written)) {
        throw Refusal(Failure::data, {"its output ", task.output_name, " is older than it"}, {}, Cause::other_output);
    }
    if (!dry_run) {
        InputFile output(task.older_output.duplicate());
        operation.compare(task, task.input, output);
    }
}

void check_own_output(const Operation& operation, FileTask& task) {
    const std::optional<bool> opens = operation.opens_as_output(task, task.input);
    if (opens.value_or(false)) {
        task.result.skipped = "it has the new secret";
        return;
    }
    // Only a recipient's identity could show more than that it is no longer under the old secret.
    if (!opens && task.found.is_claimed) {
        const auto failure =
            failure_of([&] { std::ignore = operation.open(task.job, task.path(), task.input, false); });
        if (failure && is_for_another_secret(failure)) {
            task.result.skipped = "another file's output";
            return;
        }
    }
    throw Refusal(Failure::usage, "it isn't known to have the new secret, and its output would be the same file",
                  {"give ", setting::output_dir, ", or ", setting::remove_input, " to replace it"});
}

} // namespace

bool is_for_another_secret(const std::exception_ptr& failure) {
    const int status = explained(failure).status;
    return status == static_cast<int>(Failure::key) || status == static_cast<int>(Failure::usage);
}

bool is_done_already(const Operation& operation, Outputs& outputs, FileTask& task, bool dry_run) {
    if (task.is_own_output && dry_run) {
        task.result.skipped = "if it has the new secret, and otherwise fail";
    } else if (task.is_own_output) {
        check_own_output(operation, task);
    } else if (task.older_output.is_open()) {
        try {
            check_older_output(operation, task, dry_run);
        } catch (const Refusal& refusal) {
            if (refusal.cause != Cause::other_output) {
                throw;
            }
            if ((task.input.position() > 0 && !task.input.size()) || !outputs.replace_older(task)) {
                throw Refusal(refusal.failure(), refusal.problem, outputs.way_to_replace(task));
            }
            if (task.input.position() > 0) {
                task.input.seek(0);
            }
            task.job.found = {};
            task.bytes.reset();
            return false;
        }
        if (task.job.policy.removing) {
            return true;
        }
        outputs.claim(task, [] {});
        task.older_output.close();
        task.result.skipped = "its output exists";
    } else {
        return false;
    }
    task.result.output = task.output_name;
    return true;
}

bool has_new_secret(const Operation& operation, FileTask& task) {
    InputFile again(open_input(task.found));
    return operation.opens_as_output(task, again).value_or(false);
}

} // namespace lanecrypt::app
