#include "run/removal.hpp"

#include "base/failure.hpp"

namespace lanecrypt::app {
namespace {

constexpr const char* restored_mark = "lanecrypt.restored";

[[noreturn]] void refuse(const Phrase& what) {
    throw Refusal(Failure::usage, {setting::remove_input, " doesn't work ", what},
                  {"leave out ", setting::remove_input});
}

Descriptor from_its_start(const Descriptor& file) {
    file.seek(0);
    return file.duplicate();
}

Descriptor locked(const std::string& path, const std::string& name) {
    auto lock = Descriptor::locked(path, name);
    if (!lock) {
        throw Error(Failure::io, concat("it was kept, as another program has locked ", name),
                    "run again when that has ended");
    }
    return std::move(*lock);
}

} // namespace

void check_removable(const FileTask& task, const ProtectedFiles& protected_files) {
    if (task.path() == "-" || task.target->is_direct() || !task.input.status().is_regular()) {
        refuse("with a pipe or a device");
    }
    if (link_target(task.path())) {
        refuse("on a link, as the file itself would stay");
    }
    if (const auto found = protected_files.find(task.input.status().identity); found != protected_files.end()) {
        refuse({"on ", found->second.role});
    }
}

void read_back(const Operation& operation, FileTask& task, const Descriptor& output) {
    InputFile input(open_input(task.found));
    output.hint_drop_cache();
    InputFile written(from_its_start(output));
    const std::exception_ptr failure = failure_of([&] { operation.compare(task, input, written); });
    check_input_unchanged(task);
    try {
        if (failure) {
            std::rethrow_exception(failure);
        }
    } catch (const Refusal& refusal) {
        throw refusal.cause == Cause::other_output ? Refusal(refusal.failure(), refusal.problem, "the input was kept")
                                                   : refusal;
    }
    input.close();
    written.close();
}

// Removing one of a file's links moves the change time of the others.
void check_input_unchanged(const FileTask& task) {
    const FileStatus& before = task.input.status();
    const auto now = status_of(task.path());
    if (!now) {
        throw Error(Failure::io, "it was removed during the run");
    }
    if (!before.is_unchanged_in(*now) || (now->touched != before.touched && before.links == 1)) {
        throw Error(Failure::io, "it changed during the run, so it was kept", "run again when nothing writes to it");
    }
}

// Another run may be doing the reverse. Each must hold both locks to remove either file, and so one sees that its
// output has gone.
void remove_input(FileTask& task) {
    if (!task.job.found.left_out.empty()) {
        throw Refusal(
            Failure::data,
            {"it was kept, as it also holds ", task.job.found.left_out, ", which ", task.target->name, " lacks"},
            "if you don't need that, remove it with rm");
    }
    const Descriptor input = locked(task.path(), "it");
    const Descriptor output = locked(task.target->name, "its output " + task.target->name);
    check_input_unchanged(task);
    if (const auto named = task.target->folder->status_of(task.target->leaf);
        !named || !task.output_status.is_unchanged_in(*named) || named->identity != output.status().identity) {
        throw Error(Failure::io,
                    concat("it was kept, as its output ", task.target->name, " was replaced or changed during the run"),
                    "run again when nothing else works on these files");
    }
    remove_file(task.path(), "the input");
    task.result.removed = true;
    if (task.input.status().links > 1) {
        task.job.notes.warn("it has other hard links, which keep its bytes on the disk");
    }
}

void mark_if_restored(const Operation& operation, FileTask& task, const Descriptor& output) {
    if (operation.purpose() != Purpose::decrypt || task.found.origin != Input::Origin::walked ||
        !task.found.outputs_in_tree) {
        return;
    }
    InputFile plaintext(from_its_start(output));
    bool is_passed_over = false;
    failure_of([&] {
        is_passed_over = !operation.screen(task.target->name, [&]() -> Source& { return plaintext; }, true).empty();
    });
    if (!is_passed_over && !output.add_mark(restored_mark)) {
        task.job.found.left_out = "the sign that its plaintext, which is encrypted too, is not to be decrypted in turn";
    }
}

bool is_marked_as_restored(const Input& input) { return open_input(input).has_mark(restored_mark); }

} // namespace lanecrypt::app
