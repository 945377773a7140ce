// Gives finished outputs their names. A group waits for the disk twice, however many files it has: once before any is
// named, and once before any counts as done or loses its input.
#pragma once

#include "run/ledger.hpp"
#include "run/outputs.hpp"

#include <chrono>

namespace lanecrypt::app {

class Committer {
public:
    // It holds at most `descriptors` open.
    Committer(const Operation& operation, Outputs& outputs, Ledger& ledger, bool sync, std::size_t descriptors);

    // From any thread, which may then commit a whole group. A task with no output has found one that it may keep.
    void add(std::unique_ptr<FileTask> task);
    void flush() { commit(0); }

private:
    using Clock = std::chrono::steady_clock;
    using Group = std::vector<std::unique_ptr<FileTask>>;

    void commit(std::size_t least);
    void commit(const Group& group);
    void foretell(FileTask& task, Outcome::Stage stage);
    void publish(FileTask& task);

    const Operation& operation_;
    Outputs& outputs_;
    Ledger& ledger_;
    bool sync_;
    std::size_t group_size_;
    std::mutex committing_;
    std::mutex mutex_;
    Group waiting_;
    Clock::time_point oldest_;
};

} // namespace lanecrypt::app
