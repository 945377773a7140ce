// The files of one run. Each succeeds or fails alone, and the run's status is the first failure's.
#pragma once

#include "run/committer.hpp"
#include "run/outputs.hpp"
#include "run/secrets.hpp"
#include "ui/messages.hpp"
#include "ui/progress.hpp"

namespace lanecrypt::app {

// Runs what reads the --new- options, so that an error names those.
template <typename Action>
decltype(auto) for_new_file(const Action& action) {
    const SideScope scope(Side::renewed);
    return action();
}

// What a command does with names. It needs no secret.
struct Selection {
    // Why a file that a walk found is skipped, or empty.
    std::function<std::string_view(const Input&)> screen{};
    Naming naming{}; // none if nothing is written
    InPlace in_place = InPlace::never;
};

class Batch;

// What it does with bytes.
struct Work {
    std::function<void(FileTask&)> run;
    BothSides sides{};
    // Stands in for `run` where it can work on many files at once. Each thread calls it, and it takes files until none
    // is left.
    std::function<void(Batch&, std::size_t most_open)> run_together{};
    bool in_turn = false; // it prints a result for each file
    std::function<void(const Input&, const Outcome&)> on_failure{};
};

class Batch {
public:
    // With no `use`, the command needs no secret.
    Batch(const Invocation& call, std::optional<SecretUse> use, Selection selection);

    [[nodiscard]] Keyring& keys() const { return *keys_; }
    // The second secret of `passwd` and `convert`.
    Keyring& new_keys();

    // Says what run() would do.
    int rehearse();
    int run(const Work& work);

    // For Work::run_together. The next file that needs work, or null.
    std::unique_ptr<FileTask> take();
    void finish(std::unique_ptr<FileTask> task, std::exception_ptr failure);

private:
    void plan();
    std::unique_ptr<FileTask> open(std::size_t index);
    void settle(FileTask& task, const std::exception_ptr& failure) const;
    void record(std::size_t index, const Outcome& outcome);
    void work_on_all();
    [[nodiscard]] bool secret_is_lacking() const;
    [[nodiscard]] bool wants_summary() const;

    const Invocation& call_;
    Selection selection_;
    Cap cap_;
    unsigned thread_count_;
    ThreadBudget threads_;
    ProtectedFiles protected_files_;
    std::unique_ptr<Keyring> keys_;
    std::unique_ptr<Keyring> new_keys_;
    Inputs inputs_;
    std::vector<std::size_t> order_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<bool> lack_shown_ = false;
    const Work* work_ = nullptr;
    std::optional<Ledger> ledger_;
    std::optional<Outputs> outputs_;
    std::optional<Progress> progress_;
    std::optional<Committer> committer_;
};

} // namespace lanecrypt::app
