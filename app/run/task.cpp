#include "run/task.hpp"

#include "formats/common/plausibility.hpp"
#include "os/terminal.hpp"
#include "ui/messages.hpp"

namespace lanecrypt::app {
namespace {

constexpr Permissions usual_file = 0666;

// Other bytes could command the terminal.
class OnlyText final : public Filter {
public:
    using Filter::Filter;

    void write(ByteView bytes) override {
        if (!is_readable_text(bytes)) {
            throw Refusal(Failure::usage, "the plaintext isn't text, so it isn't written to a terminal",
                          {"give ", Brief{setting::output}, " FILE, redirect it, or give ", Brief{setting::output},
                           " - to see it"});
        }
        next_.write(bytes);
    }
};

} // namespace

FileTask::FileTask(const Operation& operation, const RunOptions& options, std::size_t position, const Input& about,
                   ThreadBudget& threads)
    : Task(operation, about.path, threads, notes_for(about.path)), index(position), found(about),
      input(open_input(about)), options_(options),
      written_side_(operation.purpose() == Purpose::convert ? Side::renewed : Side::main) {
    if (options.report) {
        job.notes.warn = [this, warn = std::move(job.notes.warn)](const Phrase& text) {
            constexpr std::size_t most_kept = 64 * kibibyte;
            warn(text);
            const std::scoped_lock lock(warnings_mutex_);
            if (result.warnings.size() < most_kept) {
                result.warnings += concat(result.warnings.empty() ? "" : "\n", without_controls(text.text(spell)));
            }
        };
        renewing.notes = job.notes.on(Side::renewed);
    }
}

Sink& FileTask::open_output(Content content) {
    content_ = content;
    // The text around values is as private as it was.
    const bool follows_input = content == Content::values && input.status().is_regular();
    const Permissions usual = follows_input ? (input.status().permissions | private_file) & usual_file : usual_file;
    const bool hidden = content == Content::plaintext || replaces_input || options_.preserve;
    output.emplace(*target, hidden ? private_file : usual, options_.sync);
    const bool to_terminal = target->is_direct() && is_terminal(output->descriptor().number());
    if (content == Content::ciphertext && to_terminal) {
        throw Refusal(
            Failure::usage, "ciphertext isn't written to a terminal",
            Phrase("give ", Brief{setting::output}, " FILE, redirect it, or give ", setting::armor).on(written_side_));
    }
    if (path() == "-" && is_terminal(standard_input)) {
        notes_for("").tell("reading from the terminal; end with Ctrl-D");
    }
    if (content == Content::plaintext && to_terminal && !options_.output) {
        return *(guard_ = std::make_unique<OnlyText>(*output));
    }
    return *output;
}

void FileTask::check_unchanged() const {
    if (path() == "-" || !input.has_changed()) {
        return;
    }
    constexpr std::string_view what = "it changed while it was read";
    constexpr std::string_view fix = "run again when nothing writes to it";
    if (options_.is_tree() || job.policy.removing || replaces_input) {
        throw Refusal(Failure::io, what, fix);
    }
    job.doubt(what, fix);
}

void FileTask::take_attributes() {
    const Descriptor& file = output->descriptor();
    if (options_.preserve || (replaces_input && content_ != Content::plaintext)) {
        file.take_rights(input.status());
    }
    if (options_.preserve) {
        file.take_times(input.status());
    }
}

void FileTask::finish() {
    if (std::exchange(finished_, true)) {
        return;
    }
    if (!job.found.stored_name.empty()) {
        job.notes.detail("the name stored in it is " + job.found.stored_name);
    }
    check_unchanged();
    input.close();
    if (!output || target->is_direct()) {
        return;
    }
    // That is what a pipe gives when the command before it has failed.
    if (target->holds_a_file() && input.position() == 0 && (path() == "-" || !input.status().is_regular())) {
        throw Refusal(Failure::data, {"it is empty, so ", target->name, " isn't replaced"},
                      "if that is meant, give the output another name");
    }
    if (replaces_input && !job.found.left_out.empty()) {
        throw Refusal(Failure::data, {"it also holds ", job.found.left_out, ", so it isn't replaced"},
                      "give the output another name");
    }
    if (input.status().is_regular()) {
        take_attributes();
    }
}

Outcome FileTask::outcome() const {
    Outcome all = result;
    all.format = all.format.empty() ? format : all.format;
    all.found = job.found;
    all.bytes = bytes;
    all.failure = all.failure ? all.failure : damage;
    return all;
}

} // namespace lanecrypt::app
