// The files of one run. Each succeeds or fails alone, and the run's status is the first failure's.
#pragma once

#include "run/committer.hpp"

namespace lanecrypt::app {

// What a command does with each file, if not just the operation.
struct Work {
    std::function<void(FileTask&)> run{};
    bool in_turn = false; // it prints a result for each file
    // Once for each input, from any thread. Returns whether a failure is still to be shown.
    std::function<bool(std::size_t index, const Input&, const Outcome&)> on_end{};
    std::function<void(const Inputs&)> before_summary{};
};

class Batch {
public:
    // Finds the files. The report joins `protected_files`.
    Batch(const RunOptions& options, const Operation& operation, ProtectedFiles& protected_files);

    // Returns the exit status. A dry run only says what would be done.
    int run(const Work& work);

private:
    void screen(Input& input) const;
    std::unique_ptr<FileTask> open(std::size_t index);
    std::vector<Bytes> upcoming(std::size_t count);
    // The next file that needs work, or null.
    std::unique_ptr<FileTask> take();
    void finish(std::unique_ptr<FileTask> task, std::exception_ptr failure);
    void settle(FileTask& task, const std::exception_ptr& failure) const;
    void record(std::size_t index, const Outcome& outcome);
    void work_on_all();
    void work_on_some(std::size_t most_open);
    void rehearse();
    void look_for_leftovers();

    const RunOptions& options_;
    const Operation& operation_;
    ProtectedFiles& protected_files_;
    ThreadBudget threads_;

    Inputs inputs_;
    std::vector<std::size_t> order_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> shown_ = 0; // the first turn that upcoming() hasn't given
    std::atomic<bool> lack_shown_ = false;
    const Work* work_ = nullptr;
    std::optional<Ledger> ledger_;
    std::optional<Outputs> outputs_;
    std::optional<Progress> progress_;
    std::optional<Committer> committer_;
};

} // namespace lanecrypt::app
