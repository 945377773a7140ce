// What became of each file of a run: its error, its line in the report, the summary and the exit status.
#pragma once

#include "operation/operation.hpp"
#include "run/report.hpp"

namespace lanecrypt::app {

class Ledger {
public:
    // Opens the report, whose folder must exist.
    Ledger(const RunOptions& options, const Operation& operation, const Inputs& inputs,
           ProtectedFiles& protected_files);

    // Before an input is replaced or removed. An error if the report can't take it.
    void foretell(std::size_t index, const Outcome& outcome);
    void sync_report();
    // Once for each file, from any thread.
    void record(std::size_t index, const Outcome& outcome, bool show_failure = true);
    // For a failure that is no one file's.
    void record_for_run(const std::exception_ptr& failure);
    // Returns the status of the first failure.
    int finish(bool with_summary);

private:
    void write_report(const std::function<void(Report&)>& write);
    void require_work() const;
    [[nodiscard]] std::string summary() const;

    const RunOptions& options_;
    const Operation& operation_;
    const Inputs& inputs_;

    std::mutex mutex_;
    std::optional<Report> report_;
    std::exception_ptr report_failure_;
    std::size_t done_ = 0;
    std::size_t done_before_ = 0; // of those skipped
    std::size_t removed_ = 0;
    std::size_t failed_ = 0;
    std::uint64_t values_ = 0;
    std::uint64_t changed_ = 0;
    std::map<std::string_view, std::size_t> skipped_;
    std::pair<std::size_t, int> first_failure_{SIZE_MAX, 0};
    int run_status_ = 0;
};

} // namespace lanecrypt::app
