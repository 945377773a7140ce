#include "run/task.hpp"

#include "formats/common/choices.hpp"
#include "ui/messages.hpp"

#include <unistd.h>

namespace lanecrypt::app {
namespace {

class CountingSink final : public Filter {
public:
    CountingSink(Sink& next, std::function<void(std::uint64_t)> count) : Filter(next), count_(std::move(count)) {}

    void write(ByteView bytes) override {
        count_(bytes.size());
        next_.write(bytes);
    }

private:
    std::function<void(std::uint64_t)> count_;
};

} // namespace

FileTask::FileTask(const Invocation& call, std::size_t position, const Input& about, Job shared)
    : index(position), found(about), input(open_input(about)), job(std::move(shared)), call_(call),
      most_bytes_(call.byte_count(setting::max_output).value_or(UINT64_MAX)) {
    job.notes = noted(notes_for(path()));
    input.on_progress = [this](std::int64_t bytes) {
        if (meters_input_ && bytes > 0) {
            count(static_cast<std::uint64_t>(bytes));
        }
        if (on_progress) {
            on_progress(bytes);
        }
    };
}

Notes FileTask::noted(Notes notes) {
    if (call_.has(setting::report)) {
        notes.warn = [this, warn = std::move(notes.warn)](const Phrase& text) {
            constexpr std::size_t most_kept = 64 * kibibyte;
            warn(text);
            const std::scoped_lock lock(warnings_mutex_);
            if (outcome.warnings.size() < most_kept) {
                outcome.warnings += concat(outcome.warnings.empty() ? "" : "\n", without_controls(text.text(spell)));
            }
        };
    }
    return notes;
}

Job FileTask::job_for_new_file(Keyring& keys) {
    return {.keys = keys,
            .threads = job.threads,
            .cap = job.cap,
            .notes = job.notes.on(Side::renewed),
            .policy = job.policy,
            .side = Side::renewed};
}

Sink& FileTask::open_output(Content content) {
    const bool hidden = content == Content::plaintext || replaces_input || call_.has(setting::preserve);
    output.emplace(*target, hidden ? 0600 : 0666, !call_.has(setting::no_sync));
    if (content == Content::ciphertext && target->is_direct() && output->is_terminal()) {
        throw Error(Failure::usage, "ciphertext isn't written to a terminal",
                    "give -o FILE, redirect it, or give --armor");
    }
    if (path() == "-" && isatty(STDIN_FILENO) == 1) {
        notes_for("").tell("reading from the terminal; end with Ctrl-D");
    }
    return *output;
}

void FileTask::count(std::uint64_t bytes) {
    outcome.bytes = outcome.bytes.value_or(0) + bytes;
    if (outcome.bytes > most_bytes_) {
        throw Refusal(Failure::data, {"its plaintext is over the limit of ", counted(most_bytes_, "byte")},
                      {"if you trust the file, raise ", setting::max_output});
    }
}

void FileTask::meter(Sink& next, const std::function<void(Sink&)>& produce) {
    CountingSink counter(next, [this](std::uint64_t bytes) { count(bytes); });
    outcome.bytes = 0;
    try {
        produce(counter);
    } catch (const Error& error) {
        if (!job.policy.salvaging || error.failure() != Failure::data || outcome.bytes == 0U ||
            outcome.bytes > most_bytes_) {
            throw;
        }
        outcome.failure = std::current_exception();
    }
}

void FileTask::finish() {
    if (std::exchange(finished_, true)) {
        return;
    }
    outcome.bytes = meters_input_ ? outcome.bytes.value_or(0) : outcome.bytes;
    outcome.found = job.found;
    if (!job.found.stored_name.empty()) {
        job.notes.detail("the name stored in it is " + job.found.stored_name);
    }
    if (path() != "-" && input.has_changed()) {
        constexpr std::string_view what = "it changed while it was read";
        constexpr std::string_view fix = "run again when nothing writes to it";
        if (is_tree(call_) || job.policy.removing || replaces_input) {
            throw Refusal(Failure::io, what, fix);
        }
        job.doubt(what, fix);
    }
    input.close();
    if (!output || target->is_direct() || !S_ISREG(input.status().st_mode)) {
        return;
    }
    if (replaces_input || call_.has(setting::preserve)) {
        output->descriptor().take_rights(input.status());
    }
    if (call_.has(setting::preserve)) {
        output->descriptor().take_times(input.status());
    }
}

} // namespace lanecrypt::app
