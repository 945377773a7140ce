#include "run/batch.hpp"

#include "base/failure.hpp"
#include "operation/file_names.hpp"
#include "run/removal.hpp"
#include "run/resuming.hpp"
#include "ui/messages.hpp"

#include <numeric>

namespace lanecrypt::app {
namespace {

// Empty if any input is a pipe or a device.
std::optional<std::uint64_t> total_size(const Inputs& inputs) {
    std::uint64_t total = 0;
    for (const Input& input : inputs.files) {
        if (input.is_due() && input.identity && !input.is_regular) {
            return std::nullopt;
        }
        total += input.is_due() ? input.size : 0;
    }
    return total;
}

std::string rehearsed(const Input& input, const Outcome& outcome) {
    if (!outcome.skipped.empty()) {
        return concat("skip ", input.path, ": ", outcome.skipped);
    }
    const std::string output = outcome.output == "-" ? "standard output" : outcome.output;
    return concat("read ", shown_name(input.path), output.empty() ? "" : ", write " + output,
                  outcome.removed ? ", remove " + input.path : "");
}

} // namespace

Batch::Batch(const RunOptions& options, const Operation& operation, ProtectedFiles& protected_files)
    : options_(options), operation_(operation), protected_files_(protected_files), threads_(options.threads) {
    if (options.report) {
        Report::check(*options.report, protected_files);
    }
    inputs_ = find_inputs(options, protected_files);
    for (Input& input : inputs_.files) {
        if (input.origin == Input::Origin::walked && input.is_due()) {
            input.failure = failure_of([&] { screen(input); });
        }
    }
    if (operation.writes()) {
        outputs_.emplace(options, operation, inputs_, protected_files);
    }
}

void Batch::screen(Input& input) const {
    const bool resumes = options_.skip_existing || operation_.policy().removing;
    std::optional<InputFile> file;
    const auto open = [&]() -> Source& { return file.emplace(open_input(input)); };
    const std::exception_ptr failure =
        failure_of([&] { input.skipped = operation_.screen(input.path, open, input.outputs_in_tree); });
    if (operation_.purpose() == Purpose::decrypt && resumes && input.outputs_in_tree && input.skipped.empty() &&
        is_marked_as_restored(input)) {
        input.skipped = restored_earlier;
    } else if (failure) {
        std::rethrow_exception(failure);
    }
}

std::unique_ptr<FileTask> Batch::open(std::size_t index) {
    auto task = std::make_unique<FileTask>(operation_, options_, index, inputs_.files[index], threads_);
    task->job.upcoming = std::bind_front(&Batch::upcoming, this);
    if (outputs_) {
        outputs_->aim(*task);
    }
    return task;
}

// A file that can't be read now fails in its own turn.
std::vector<Bytes> Batch::upcoming(std::size_t count) {
    const std::size_t first = std::max<std::size_t>(shown_, next_);
    shown_ = first + count;
    std::vector<Bytes> starts;
    for (std::size_t turn = first; turn < std::min(first + count, order_.size()); ++turn) {
        if (const Input& input = inputs_.files[order_[turn]]; input.is_due() && input.is_regular && input.path != "-") {
            failure_of([&] {
                Bytes start(Job::upcoming_size);
                start.resize(InputFile(open_input(input)).read_some(start));
                starts.push_back(std::move(start));
            });
        }
    }
    return starts;
}

void Batch::record(std::size_t index, const Outcome& outcome) {
    bool shows = !work_->on_end || work_->on_end(index, inputs_.files[index], outcome);
    // With no passphrase, every file would say the same.
    shows = shows && (!outcome.failure || !operation_.lacks_secret() || !lack_shown_.exchange(true));
    ledger_->record(index, outcome, shows);
}

std::unique_ptr<FileTask> Batch::take() {
    for (std::size_t turn = next_++; turn < order_.size(); turn = next_++) {
        const std::size_t index = order_[turn];
        const Input& input = inputs_.files[index];
        // Finished files don't wait for a long one.
        if (committer_ && input.is_due() && (!input.is_regular || input.size > 256 * mebibyte)) {
            committer_->flush();
        }
        std::unique_ptr<FileTask> task;
        bool is_done = false;
        const std::exception_ptr failure = !input.is_due() ? input.failure : failure_of([&] {
            operation_.require_secrets();
            task = open(index);
            task->input.on_progress = [this](std::int64_t bytes) { progress_->advance(bytes); };
            is_done = outputs_ && is_done_already(operation_, *outputs_, *task, false);
        });
        if (task && !failure && !is_done) {
            return task;
        }
        if (task) {
            finish(std::move(task), failure);
        } else if (!input.is_leftover) {
            record(index, {.skipped = input.skipped, .failure = failure});
            progress_->end_file(input.is_due() ? input.size : 0);
        }
    }
    return nullptr;
}

// Some failures only show that there was nothing to do.
void Batch::settle(FileTask& task, const std::exception_ptr& failure) const {
    const bool is_walked = task.found.origin == Input::Origin::walked;
    task.output.reset();
    task.bytes.reset();
    task.result.skipped = {};
    task.result.failure = failure;
    failure_of([&] {
        if (explained(failure).cause == Cause::unrecognised && is_walked && !is_named_as_encrypted(task.path())) {
            task.result = {.skipped = Operation::not_encrypted};
        } else if (task.replaces_input && (options_.skip_existing || task.found.is_claimed) &&
                   is_for_another_secret(failure) && has_new_secret(operation_, task)) {
            task.result = {.output = task.output_name, .skipped = "it has the new secret"};
        }
    });
}

void Batch::finish(std::unique_ptr<FileTask> task, std::exception_ptr failure) {
    progress_->end_file(task->found.size - std::min(task->found.size, task->input.position()));
    failure = failure ? failure : failure_of([&] {
        task->finish();
        if (task->output && task->target->is_direct()) {
            task->output->commit();
            task->output.reset();
            task->result.output = task->output_name;
        } else if (task->output && task->replaces_input && operation_.has_values() && task->job.found.changed == 0) {
            task->output.reset();
            task->result.output = task->output_name;
            task->result.skipped = "no value to change";
        }
    });
    if (failure) {
        settle(*task, failure);
    }
    if (!failure && (task->output || task->older_output.is_open())) {
        committer_->add(std::move(task));
    } else {
        record(task->index, task->outcome());
    }
}

// With a `most_open`, in lanes.
void Batch::work_on_some(std::size_t most_open) {
    std::exception_ptr broken;
    if (most_open > 0) {
        operation_.run_together(
            most_open, [&] { return take(); },
            [&](std::unique_ptr<Task> task, const std::exception_ptr& failure) {
                const std::exception_ptr late = failure_of(
                    [&] { finish(std::unique_ptr<FileTask>(static_cast<FileTask*>(task.release())), failure); });
                broken = broken ? broken : late;
            });
    }
    if (broken) {
        std::rethrow_exception(broken);
    }
    while (auto task = take()) {
        const std::exception_ptr failure = failure_of([&] { work_->run ? work_->run(*task) : operation_.run(*task); });
        finish(std::move(task), failure);
    }
}

void Batch::work_on_all() {
    constexpr std::size_t few = 8;
    const std::size_t count = inputs_.files.size();
    const auto total = total_size(inputs_);
    const std::size_t spare = count > 1 ? spare_descriptors() : 0;
    // A file at work may hold its input, its output, its folder and a copy or two.
    const bool worth_threads = !work_->in_turn && (count >= 2 * few || total.value_or(mebibyte) >= mebibyte);
    const std::size_t most_workers = std::clamp<std::size_t>(count, 1, options_.threads);
    const std::size_t workers = worth_threads ? std::clamp<std::size_t>(spare / 6, 1, most_workers) : 1;
    const std::size_t most_open = std::min(spare / 6, count + workers - 1) / workers;
    const bool together = operation_.has_lanes() && total && most_open >= few / 2 && count >= few;
    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0);
    if (together) {
        std::ranges::sort(order_, std::greater{}, [&](std::size_t index) { return inputs_.files[index].size; });
    }
    progress_.emplace(options_.progress, total, count);
    if (outputs_) {
        committer_.emplace(operation_, *outputs_, *ledger_, options_.sync, together ? spare / 2 : spare);
    }
    std::mutex mutex;
    std::exception_ptr broken;
    const auto take_all = [&] {
        const auto failure = failure_of([&] { work_on_some(together ? most_open : 0); });
        const std::scoped_lock lock(mutex);
        broken = broken ? broken : failure;
    };
    {
        Helpers helpers(threads_);
        for (std::size_t more = 1; more < workers && helpers.start(take_all); ++more) {
        }
        take_all();
    }
    if (committer_) {
        committer_->flush();
    }
    progress_.reset();
    ledger_->record_for_run(broken);
}

// Last, as the run has by now removed those of its own outputs. One that is locked is another run's.
void Batch::look_for_leftovers() {
    for (std::size_t index = 0; index < inputs_.files.size(); ++index) {
        if (const Input& input = inputs_.files[index]; input.is_leftover) {
            const std::exception_ptr failure = failure_of([&] {
                if (link_status_of(input.path) && Descriptor::locked(input.path, "it")) {
                    throw Error(Failure::data,
                                "it is the unfinished output of a run that was killed, and may hold plaintext",
                                "remove it");
                }
            });
            record(index, {.skipped = failure ? "" : input.skipped, .failure = failure});
        }
    }
}

// All the checks on names, with nothing read, written or removed.
void Batch::rehearse() {
    for (std::size_t index = 0; index < inputs_.files.size(); ++index) {
        const Input& input = inputs_.files[index];
        Outcome outcome{.skipped = input.skipped};
        outcome.failure = !input.is_due() ? input.failure : failure_of([&] {
            outcome.output = outputs_ ? outputs_->name_for(input) : "";
            // Opening a pipe would wait for its writer.
            if (!input.identity || input.is_regular) {
                const auto task = open(index);
                outcome.skipped =
                    outputs_ && is_done_already(operation_, *outputs_, *task, true) ? task->result.skipped : "";
                outcome.removed = task->job.policy.removing && !task->replaces_input;
            }
        });
        if (!outcome.failure) {
            print(without_controls(rehearsed(input, outcome)) + "\n");
        }
        ledger_->record(index, outcome);
    }
}

int Batch::run(const Work& work) {
    work_ = &work;
    const bool has_mirror = outputs_ && options_.is_tree() && !options_.dry_run;
    if (has_mirror) {
        outputs_->mirror().create(inputs_, options_.preserve, options_.sync);
    }
    ledger_.emplace(options_, operation_, inputs_, protected_files_);
    if (options_.dry_run) {
        rehearse();
    } else {
        work_on_all();
        look_for_leftovers();
    }
    if (has_mirror && options_.preserve) {
        ledger_->record_for_run(failure_of([&] { outputs_->mirror().preserve(inputs_, options_.sync); }));
    }
    if (work.before_summary && !options_.dry_run) {
        work.before_summary(inputs_);
    }
    return ledger_->finish(options_.is_tree() || (inputs_.files.size() > 1 && (options_.dry_run || !work.in_turn)));
}

} // namespace lanecrypt::app
