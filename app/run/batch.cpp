#include "run/batch.hpp"

#include "formats/common/choices.hpp"
#include "run/file_names.hpp"
#include "run/process.hpp"
#include "run/selections.hpp"
#include "stream/syncing.hpp"
#include "values/values.hpp"

#include <unistd.h>

#include <algorithm>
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

bool writes_standard_output(const Invocation& call) {
    return call.text(setting::output).value_or(reads_standard_input(call) && !is_tree(call) ? "-" : "") == "-";
}

Progress::When when_to_show_progress(const Invocation& call) {
    if (call.has(setting::progress) && !call.has(setting::no_progress)) {
        return Progress::When::at_once;
    }
    const bool in_the_way =
        (writes_standard_output(call) || call.text(setting::report) == "-") && isatty(STDOUT_FILENO) == 1;
    return call.has(setting::no_progress) || call.has(setting::quiet) || in_the_way ? Progress::When::never
                                                                                    : Progress::When::after_a_second;
}

} // namespace

Batch::Batch(const Invocation& call, std::optional<SecretUse> use, Selection selection)
    : call_(call), selection_(std::move(selection)), cap_(call.cap()),
      thread_count_(static_cast<unsigned>(call.number(setting::threads, 1, 1024).value_or(available_cores()))),
      threads_(thread_count_), protected_files_(secret_files(call)) {
    call.allow_one_of({&setting::strict, &setting::salvage});
    std::ignore = call.byte_count(setting::max_output);
    if (call.has(values::null) && !call.has(setting::files_from) && !call.has(values::lines)) {
        throw Refusal(Failure::usage, {values::null, " goes with ", setting::files_from, " or ", values::lines},
                      {"to read names from standard input, give ", setting::files_from, " -"});
    }
    if (call.has(setting::remove_input)) {
        check_removal(call);
    }
    if (call.text(setting::report) == "-" &&
        (selection_.naming ? writes_standard_output(call) : call.command->id == in::inspect)) {
        throw Refusal(Failure::usage, "standard output can't take both the report and the data",
                      {"give ", setting::report, " a file"});
    }
    keys_ =
        use && !call.has(setting::dry_run) ? make_keyring(call, *use, protected_files_) : std::make_unique<Keyring>();
}

Keyring& Batch::new_keys() {
    if (!new_keys_) {
        new_keys_ = for_new_file([&] { return make_keyring(call_, SecretUse::renew, protected_files_); });
    }
    return *new_keys_;
}

bool Batch::secret_is_lacking() const { return keys_->failed() || (new_keys_ && new_keys_->failed()); }

bool Batch::wants_summary() const {
    return is_tree(call_) || (inputs_.files.size() > 1 && (work_ == nullptr || !work_->in_turn));
}

void Batch::plan() {
    ledger_.emplace(call_, protected_files_);
    inputs_ = find_inputs(call_, protected_files_);
    for (Input& input : inputs_.files) {
        if (input.origin == Input::Origin::walked && input.is_due() && selection_.screen) {
            input.failure = failure_of([&] { input.skipped = selection_.screen(input); });
        }
    }
    if (selection_.naming) {
        outputs_.emplace(call_, inputs_, selection_.naming, selection_.in_place, protected_files_);
    }
    if (outputs_ && is_tree(call_) && !call_.has(setting::dry_run)) {
        outputs_->mirror().create(inputs_, call_.has(setting::preserve), !call_.has(setting::no_sync));
    }
    ledger_->start(inputs_);
}

std::unique_ptr<FileTask> Batch::open(std::size_t index) {
    auto task = std::make_unique<FileTask>(
        call_, index, inputs_.files[index],
        Job{.keys = *keys_,
            .threads = threads_,
            .cap = cap_,
            .policy = {.removing = call_.has(setting::remove_input),
                       .strict = call_.has(setting::strict),
                       .salvaging = call_.has(setting::salvage),
                       .accepting = call_.has(setting::accept_doubtful) || call_.has(setting::salvage),
                       .reusing_iv = call_.has(setting::allow_iv_reuse),
                       .excusing_noise = call_.command->id == in::decrypt && !call_.has(setting::strict)}});
    if (outputs_) {
        outputs_->aim(*task);
    }
    return task;
}

void Batch::record(std::size_t index, const Outcome& outcome) {
    // With no passphrase, every file would say the same.
    ledger_->record(index, outcome, !outcome.failure || !secret_is_lacking() || !lack_shown_.exchange(true));
    if (outcome.failure && work_->on_failure) {
        work_->on_failure(inputs_.files[index], outcome);
    }
}

std::unique_ptr<FileTask> Batch::take() {
    for (std::size_t turn = next_++; turn < order_.size(); turn = next_++) {
        const std::size_t index = order_[turn];
        const Input& input = inputs_.files[index];
        // Finished files don't wait for a long one.
        if (input.is_due() && (!input.is_regular || input.size > 256 * mebibyte)) {
            committer_->flush();
        }
        std::unique_ptr<FileTask> task;
        const std::exception_ptr failure = !input.is_due() ? input.failure : failure_of([&] {
            for (Keyring* keys : {keys_.get(), new_keys_.get()}) {
                if (keys != nullptr && keys->failed()) {
                    keys->passphrase("this file"); // fails as it did before
                }
            }
            task = open(index);
        });
        if (!task) {
            record(index, {.skipped = input.skipped, .failure = failure});
            progress_->end_file(input.is_due() ? input.size : 0);
        } else if (!task->outcome.skipped.empty() || task->older_output.is_open()) {
            finish(std::move(task), nullptr);
        } else {
            task->on_progress = [this](std::int64_t bytes) { progress_->advance(bytes); };
            return task;
        }
    }
    return nullptr;
}

// Some failures only show that there was nothing to do.
void Batch::settle(FileTask& task, const std::exception_ptr& failure) const {
    const Explained why = explained(failure);
    task.output.reset();
    task.outcome.found = task.job.found;
    task.outcome.bytes.reset();
    const auto opens_as_output = [&] {
        NullSink nowhere;
        InputFile again(open_input(task.found));
        work_->sides.output(task.path(), again, nowhere, {*work_->sides.output_keys, task.job.threads, task.job.cap});
    };
    const bool other_secret =
        why.status == static_cast<int>(Failure::key) || why.status == static_cast<int>(Failure::usage);
    if (why.cause == Cause::unrecognised && task.found.origin == Input::Origin::walked &&
        !is_named_as_encrypted(task.path())) {
        task.outcome.skipped = not_encrypted;
    } else if (other_secret && task.replaces_input && call_.has(setting::skip_existing) &&
               !failure_of(opens_as_output)) {
        task.outcome.skipped = "it has the new secret";
        task.outcome.output = task.target->name;
    } else {
        task.outcome.failure = failure;
    }
}

void Batch::finish(std::unique_ptr<FileTask> task, std::exception_ptr failure) {
    progress_->end_file(task->found.size - std::min(task->found.size, task->input.position()));
    failure = failure ? failure : failure_of([&] {
        task->finish();
        if (task->output && task->target->is_direct()) {
            task->output->commit();
            task->output.reset();
            task->outcome.output = outputs_->name_for(task->found);
        }
    });
    if (failure) {
        settle(*task, failure);
    }
    if (!failure && (task->output || task->older_output.is_open())) {
        committer_->add(std::move(task));
    } else {
        record(task->index, task->outcome);
    }
}

void Batch::work_on_all() {
    constexpr std::size_t few = 8;
    const std::size_t count = inputs_.files.size();
    const auto total = total_size(inputs_);
    const std::size_t spare = count > 1 ? spare_descriptors() : 0;
    // A file at work may hold its input, its output, its folder and a copy or two.
    const bool worth_threads = !work_->in_turn && (count >= 2 * few || total.value_or(mebibyte) >= mebibyte);
    const std::size_t workers =
        worth_threads ? std::clamp<std::size_t>(spare / 6, 1,
                                                std::min<std::size_t>(thread_count_, std::max<std::size_t>(count, 1)))
                      : 1;
    const std::size_t most_open = std::min(spare / 6, count + workers - 1) / workers;
    const bool together = work_->run_together && total && most_open >= few / 2 && count >= few;

    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0);
    if (together) {
        std::ranges::sort(order_, std::greater{}, [&](std::size_t index) { return inputs_.files[index].size; });
    }
    progress_.emplace(when_to_show_progress(call_), total, count);
    committer_.emplace(*ledger_, !call_.has(setting::no_sync),
                       call_.has(setting::remove_input) ? &work_->sides : nullptr, together ? spare / 2 : spare);
    std::mutex mutex;
    std::exception_ptr broken;
    const auto take_all = [&] {
        const auto failure = failure_of([&] {
            if (together) {
                work_->run_together(*this, most_open);
            }
            while (auto task = take()) {
                const std::exception_ptr error = failure_of([&] { work_->run(*task); });
                finish(std::move(task), error);
            }
        });
        const std::scoped_lock lock(mutex);
        broken = broken ? broken : failure;
    };
    {
        Helpers helpers(threads_);
        for (std::size_t more = 1; more < workers && helpers.start(take_all); ++more) {
        }
        take_all();
    }
    committer_->flush();
    progress_.reset();
    ledger_->record_for_run(broken);
}

int Batch::run(const Work& work) {
    work_ = &work;
    plan();
    work_on_all();
    if (outputs_ && call_.has(setting::preserve)) {
        ledger_->record_for_run(
            failure_of([&] { outputs_->mirror().preserve(inputs_, !call_.has(setting::no_sync)); }));
    }
    return ledger_->finish(wants_summary());
}

} // namespace lanecrypt::app
