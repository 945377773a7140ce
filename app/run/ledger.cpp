#include "run/ledger.hpp"

#include "cli/options.hpp"
#include "stream/input_file.hpp"
#include "stream/syncing.hpp"
#include "ui/messages.hpp"
#include "ui/tables.hpp"

#include <algorithm>

namespace lanecrypt::app {
namespace {

constexpr std::string_view role = "the report";

// So that the same command can be run again, a report replaces an older one.
bool is_a_report(const std::string& name) {
    constexpr std::string_view start = R"({"input":)";
    InputFile file(name);
    Reader text(file);
    return start.starts_with(text_of(text.peek(start.size())));
}

std::string as_options(const Findings::Choices& choices) {
    std::vector<std::string> words;
    for (const auto& [setting, value] : choices) {
        words.push_back(concat(spell(*setting, Side::main, true), value.empty() ? "" : " ", value));
    }
    return join(words, " ");
}

std::string line_for(const Input& input, const Outcome& outcome) {
    const char* const status = outcome.skipped.empty() ? "done" : "skipped";
    Facts facts{{"input", input.path},
                {"output", outcome.output},
                {"status", outcome.failure ? "failed" : status},
                {"format", std::string(outcome.format)},
                {"cipher", outcome.found.cipher},
                {"authenticated", outcome.found.authenticated && !outcome.failure},
                {"bytes", ""},
                {"error", outcome.failure ? explained(outcome.failure).text : ""}};
    if (outcome.bytes) {
        facts[6].value = *outcome.bytes;
    }
    const std::string options = as_options(outcome.found.choices);
    for (const auto& [name, text] : {std::pair<const char*, std::string_view>{"reason", outcome.skipped},
                                     {"warning", outcome.warnings},
                                     {"options", options},
                                     {"stored_name", outcome.found.stored_name}}) {
        if (!text.empty()) {
            facts.push_back({name, std::string(text)});
        }
    }
    if (outcome.removed) {
        facts.push_back({"removed", true});
    }
    return as_json(facts, EmptyText::is_null) + "\n";
}

} // namespace

Ledger::Ledger(const Invocation& call, ProtectedFiles& protected_files)
    : call_(call), protected_files_(protected_files), report_name_(call.text(setting::report)) {
    struct stat status{};
    if (!report_name_ || report_name_ == "-" || stat(report_name_->c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return;
    }
    const OutputTarget target = OutputTarget::checked(*report_name_, true, protected_files);
    if (!target.is_direct() && !is_a_report(*report_name_)) {
        throw Refusal(Failure::usage, {*report_name_, " exists, and isn't a report"},
                      {"give ", setting::report, " another name"});
    }
    protected_files.emplace(FileIdentity::of(status), role);
}

void Ledger::start(const Inputs& inputs) {
    inputs_ = &inputs;
    if (!report_name_ || call_.has(setting::dry_run)) {
        return;
    }
    OutputTarget target = OutputTarget::named(*report_name_);
    const bool is_known = target.existing && protected_files_.contains(FileIdentity::of(*target.existing));
    const auto same = [&](const Input& input) {
        return input.is_due() && input.is_regular && target.existing &&
               input.identity == FileIdentity::of(*target.existing);
    };
    if (std::ranges::any_of(inputs.files, same)) {
        throw Refusal(Failure::usage, {"the report ", target.name, " is also an input"},
                      {"give ", setting::report, " another name"});
    }
    // A new report doesn't replace an output that has taken its name meanwhile.
    report_.emplace(OutputTarget::checked(*report_name_, is_known, {}), 0600, !call_.has(setting::no_sync));
}

void Ledger::record(std::size_t index, const Outcome& outcome, bool show_failure) {
    const Input& input = inputs_->files[index];
    if (outcome.failure && show_failure) {
        show_failure_of(input.path, outcome.failure);
    } else if (!outcome.skipped.empty()) {
        notes_for(input.path).detail({"skipped: ", outcome.skipped});
    }
    std::string line = report_name_ ? line_for(input, outcome) : "";
    const std::scoped_lock lock(mutex_);
    if (outcome.failure) {
        ++failed_;
        first_failure_ = std::min(first_failure_, {index, explained(outcome.failure).status});
    } else {
        ++(outcome.skipped.empty() ? done_ : skipped_[outcome.skipped]);
    }
    removed_ += outcome.removed ? 1 : 0;
    if (report_) {
        report(index, std::move(line));
    }
}

void Ledger::report(std::size_t index, std::string line) {
    early_lines_.emplace(index, std::move(line));
    for (; early_lines_.contains(reported_); ++reported_) {
        unwritten_ += early_lines_.extract(reported_).mapped();
    }
    if (unwritten_.size() < 64 * kibibyte && reported_ < inputs_->files.size() && !report_->target().is_direct()) {
        return;
    }
    if (const auto failure = failure_of([&] { report_->write(bytes_of(std::exchange(unwritten_, {}))); })) {
        report_.reset();
        record_for_run(failure);
    }
}

void Ledger::record_for_run(const std::exception_ptr& failure) {
    if (failure) {
        show_failure_of("", failure);
        run_status_ = explained(failure).status;
    }
}

std::string Ledger::summary() const {
    std::size_t skipped = 0;
    std::vector<std::string> reasons;
    for (const auto& [reason, count] : skipped_) {
        skipped += count;
        reasons.push_back(skipped_.size() > 1 ? concat(reason, ": ", count) : concat(reason));
    }
    const bool dry = call_.has(setting::dry_run);
    return concat(counted(inputs_->files.size(), "file"), ": ", done_, dry ? " to do, " : " done, ", skipped,
                  " skipped", reasons.empty() ? "" : concat(" (", join(reasons, ", "), ")"), ", ", failed_,
                  dry ? " would fail" : " failed",
                  removed_ > 0 ? concat("; ", counted(removed_, "input"), dry ? " to remove" : " removed") : "");
}

int Ledger::finish(bool with_summary) {
    if (report_) {
        record_for_run(failure_of([&] { report_->commit(); }));
    }
    if (with_summary) {
        notes_for("").tell(summary());
    }
    return first_failure_.second != 0 ? first_failure_.second : run_status_;
}

} // namespace lanecrypt::app
