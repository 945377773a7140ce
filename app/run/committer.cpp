#include "run/committer.hpp"

#include "base/failure.hpp"
#include "run/removal.hpp"

#include <algorithm>

namespace lanecrypt::app {
namespace {

// The files of a group that haven't failed yet.
class Survivors {
public:
    explicit Survivors(std::span<const std::unique_ptr<FileTask>> group) {
        std::ranges::transform(group, std::back_inserter(tasks_), [](const auto& task) { return task.get(); });
    }

    void each(const std::function<void(FileTask&)>& step) {
        std::vector<std::exception_ptr> failures;
        std::ranges::transform(tasks_, std::back_inserter(failures),
                               [&](FileTask* task) { return failure_of([&] { step(*task); }); });
        drop(failures);
    }

    void sync(const std::function<const Descriptor*(FileTask&)>& chosen) {
        std::vector<const Descriptor*> descriptors;
        std::ranges::transform(tasks_, std::back_inserter(descriptors), [&](FileTask* task) { return chosen(*task); });
        drop(sync_together(descriptors));
    }

private:
    void drop(const std::vector<std::exception_ptr>& failures) {
        for (std::size_t i = 0; i < failures.size(); ++i) {
            if (failures[i]) {
                std::exchange(tasks_[i], nullptr)->result.failure = failures[i];
            }
        }
        std::erase(tasks_, nullptr);
    }

    std::vector<FileTask*> tasks_;
};

Descriptor* file_of(FileTask& task) { return task.output ? &task.output->descriptor() : &task.older_output; }

const Descriptor* folder_of(FileTask& task) {
    return task.target->folder->is_readable() ? &task.target->folder->descriptor() : nullptr;
}

} // namespace

// One group fills while another is committed, and a file may hold its folder open too.
Committer::Committer(const Operation& operation, Outputs& outputs, Ledger& ledger, bool sync, std::size_t descriptors)
    : operation_(operation), outputs_(outputs), ledger_(ledger), sync_(sync),
      group_size_(std::min<std::size_t>(2000, descriptors / 4)) {}

void Committer::add(std::unique_ptr<FileTask> task) {
    if (!sync_ || group_size_ < 2) {
        Group alone;
        alone.push_back(std::move(task));
        commit(alone);
        return;
    }
    std::unique_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    oldest_ = waiting_.empty() ? now : oldest_;
    waiting_.push_back(std::move(task));
    // A killed run loses the work on a group, so none waits long.
    const std::size_t size = waiting_.size();
    const bool due = size >= group_size_ || now - oldest_ > std::chrono::milliseconds(500);
    lock.unlock();
    if (due) {
        commit(size);
    }
}

// Another thread may have taken the group meanwhile.
void Committer::commit(std::size_t least) {
    const std::scoped_lock one_at_a_time(committing_);
    Group group;
    if (const std::scoped_lock lock(mutex_); waiting_.size() >= least) {
        group.swap(waiting_);
    }
    commit(group);
}

void Committer::foretell(FileTask& task, Outcome::Stage stage) {
    Outcome outcome = task.outcome();
    outcome.stage = stage;
    ledger_.foretell(task.index, outcome);
}

void Committer::publish(FileTask& task) {
    if (task.replaces_input) {
        check_input_unchanged(task);
    }
    outputs_.claim(task, [&] { task.output ? task.output->publish() : void(); });
    task.result.output = task.target->name;
    if (task.replaces_input && task.input.status().links > 1) {
        task.job.notes.warn("its other hard links still hold the old file");
    }
}

void Committer::commit(const Group& group) {
    const bool removing = operation_.policy().removing;
    const bool loses_inputs = removing || operation_.replaces_inputs();
    Survivors files(group);
    if (sync_) {
        files.sync(file_of);
    }
    if (loses_inputs) {
        files.each([&](FileTask& task) {
            read_back(operation_, task, *file_of(task));
            task.replaces_input ? foretell(task, Outcome::Stage::replacing)
                                : mark_if_restored(operation_, task, *file_of(task));
        });
        ledger_.sync_report();
    }
    files.each([&](FileTask& task) { publish(task); });
    if (removing) {
        // Without a journal, a folder's sync doesn't cover the file's count of links.
        files.sync(file_of);
    }
    files.each([&](FileTask& task) {
        task.output_status = removing ? file_of(task)->status() : FileStatus{};
        file_of(task)->close();
    });
    if (sync_) {
        files.sync(folder_of);
    }
    if (removing) {
        files.each([&](FileTask& task) { task.replaces_input ? void() : foretell(task, Outcome::Stage::removing); });
        ledger_.sync_report();
        files.each([](FileTask& task) { task.replaces_input ? void() : remove_input(task); });
    }
    for (const auto& task : group) {
        task->result.stage = task->result.removed ? Outcome::Stage::ended_after_removing : Outcome::Stage::ended;
        ledger_.record(task->index, task->outcome());
    }
}

} // namespace lanecrypt::app
