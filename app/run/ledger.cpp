#include "run/ledger.hpp"

#include "base/failure.hpp"
#include "ui/messages.hpp"

namespace lanecrypt::app {

Ledger::Ledger(const RunOptions& options, const Operation& operation, const Inputs& inputs,
               ProtectedFiles& protected_files)
    : options_(options), operation_(operation), inputs_(inputs) {
    // An older report may be all that remembers the inputs that have gone.
    const bool resumes = options.skip_existing || operation.policy().removing || operation.replaces_inputs();
    if (options.report && !options.dry_run) {
        report_.emplace(*options.report, resumes, options.sync, inputs, protected_files);
    }
}

// A report that has failed takes nothing more.
void Ledger::write_report(const std::function<void(Report&)>& write) {
    if (report_ && !report_failure_) {
        report_failure_ = failure_of([&] { write(*report_); });
    }
}

void Ledger::foretell(std::size_t index, const Outcome& outcome) {
    const std::scoped_lock lock(mutex_);
    write_report([&](Report& report) { report.add(index, outcome); });
    if (report_failure_) {
        throw Error(Failure::io, "it was kept, as the report can't be written");
    }
}

void Ledger::sync_report() {
    const std::scoped_lock lock(mutex_);
    write_report([](const Report& report) { report.sync(); });
}

void Ledger::record(std::size_t index, const Outcome& outcome, bool show_failure) {
    const Input& input = inputs_.files[index];
    if (outcome.failure && show_failure) {
        show_failure_of(input.path, outcome.failure);
    } else if (!outcome.skipped.empty()) {
        notes_for(input.path).detail({"skipped: ", outcome.skipped});
    }
    const std::scoped_lock lock(mutex_);
    if (outcome.failure) {
        ++failed_;
        first_failure_ = std::min(first_failure_, {index, explained(outcome.failure).status});
    } else {
        ++(outcome.skipped.empty() ? done_ : skipped_[outcome.skipped]);
        done_before_ += !outcome.skipped.empty() && !outcome.output.empty() ? 1U : 0U;
        values_ += outcome.found.values;
        changed_ += outcome.found.changed;
    }
    removed_ += outcome.removed ? 1 : 0;
    write_report([&](Report& report) { report.add(index, outcome); });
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
    const bool dry = options_.dry_run;
    return concat(counted(inputs_.files.size(), "file"), ": ", done_, dry ? " to do, " : " done, ", skipped, " skipped",
                  reasons.empty() ? "" : concat(" (", join(reasons, ", "), ")"), ", ", failed_,
                  dry ? " would fail" : " failed",
                  removed_ > 0 ? concat("; ", counted(removed_, "input"), dry ? " to remove" : " removed") : "");
}

// Status 0 would be taken to mean that the files are sound, or have been opened.
void Ledger::require_work() const {
    if (done_ + done_before_ + failed_ > 0 || skipped_.contains(restored_earlier) ||
        operation_.purpose() == Purpose::encrypt) {
        return;
    }
    if (operation_.purpose() == Purpose::verify || operation_.purpose() == Purpose::compare) {
        throw Error(Failure::data, "there was no file to check", "check the folder's name");
    }
    for (const std::string_view reason : {Operation::holds_values, Operation::looks_random, Operation::not_encrypted,
                                          Operation::not_sealed, Operation::no_values}) {
        if (skipped_.contains(reason)) {
            throw Refusal(Failure::data, {"nothing was done, as every file was skipped (", reason, ")"},
                          "name a file to learn more about it");
        }
    }
}

int Ledger::finish(bool with_summary) {
    write_report([](Report& report) { report.finish(); });
    record_for_run(report_failure_);
    if (with_summary) {
        notes_for("").tell(summary());
    }
    if (values_ > 0 && (operation_.purpose() == Purpose::convert || operation_.replaces_inputs())) {
        notes_for("").tell({changed_, " of ", counted(values_, "value"), " changed"});
    }
    if (run_status_ == 0) {
        record_for_run(failure_of([&] { require_work(); }));
    }
    return first_failure_.second != 0 ? first_failure_.second : run_status_;
}

} // namespace lanecrypt::app
