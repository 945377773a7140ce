// Shows that an output holds what its input does, before the input goes or the work is counted as done.
#include "base/failure.hpp"
#include "operation/operation.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

// Its warnings have been given, or don't matter.
Job quiet(const Job& like, Keyring& keys, Policy policy) {
    return {keys, like.threads, like.cap, {}, policy, like.side, like.name};
}

// All that can be told of a file that can't be opened.
bool may_hold(EncryptedInput& file, std::uint64_t size) {
    const Facts facts = file.inspect();
    if (file.armored()) {
        NullSink().take_all(file.reader());
    }
    const auto stated = std::ranges::find(facts, "plaintext_size", &Fact::name);
    return stated == facts.end() || std::get<std::uint64_t>(stated->value) == size;
}

} // namespace

void Task::note(const Opened& input) {
    format = input.format;
    job.found = input.found;
    bytes = input.plaintext.size;
}

Opened Operation::open(const Job& like, const std::string& name, Source& file, bool proven) const {
    Job job = quiet(like, keys_, like.policy);
    job.name = name;
    job.policy.accepting = job.policy.accepting || proven;
    ReadSide& reader = reader_for(file);
    EncryptedInput input = reader.recognise(name, file);
    Meter meter{policy_.max_output};
    Fingerprint plaintext = fingerprint_by([&](Sink& sink) {
        MeteredSink metered(sink, meter);
        reader.run(input, metered, job);
    });
    plaintext.essence = job.found.essence;
    return {input.format().name, job.found, std::move(plaintext)};
}

// That it equals the input is better evidence than how it looks.
Fingerprint Operation::read_output(const Task& task, Source& output) const {
    EncryptedInput input = own_reader_->recognise("", output);
    const Job job = quiet(task.job, written_keys(), {.accepting = true, .max_output = unlimited});
    Fingerprint plaintext = fingerprint_by([&](Sink& sink) { own_reader_->run(input, sink, job); });
    plaintext.essence = job.found.essence;
    return plaintext;
}

std::optional<bool> Operation::opens_as_output(const Task& task, Source& file) const {
    if (!own_reader_) {
        return std::nullopt;
    }
    return !failure_of([&] {
        NullSink nowhere;
        EncryptedInput input = own_reader_->recognise("", file);
        own_reader_->run(input, nowhere, quiet(task.job, written_keys(), {}));
    });
}

// New values differ each time, so those of an earlier run can only be shown to open.
void Operation::compare_values(Task& task, Source& input, Source& output) const {
    const Job job = quiet(task.job, written_keys(), {.accepting = policy_.accepting});
    if (purpose_ == Purpose::decrypt) {
        task.written = fingerprint_by([&](Sink& sink) { values_(job.name, input, sink, job, job); });
        return;
    }
    const values::Terms own{written_settings(), written_keys()};
    values::Work open;
    if (!failure_of([&] { open = values::work_for(settings_, &own, nullptr); })) {
        NullSink nowhere;
        open(job.name, output, nowhere, job, job);
    }
}

void Operation::compare(Task& task, Source& input, Source& output) const {
    if (values_ && !task.written) {
        compare_values(task, input, output);
        if (!task.written) {
            return;
        }
    }
    std::optional<Fingerprint> wanted = task.written;
    if (!wanted && reader_) {
        const Opened opened = open(task.job, task.job.name, input, false);
        wanted = opened.plaintext;
        // A writer may since have kept what the reader left out.
        if (!task.bytes) {
            task.note(opened);
        }
    } else if (!wanted) {
        wanted = fingerprint_of(input);
        task.format = writer_->format().name;
        task.bytes = wanted->size;
    }
    if (reader_ && !task.job.found.checked) {
        task.job.require_no_check("it");
    }
    bool is_same = false;
    try {
        if (writer_ && !own_reader_) {
            EncryptedInput file(output, &writer_->format());
            is_same = may_hold(file, wanted->size);
        } else {
            is_same = wanted->matches(writer_ ? read_output(task, output) : fingerprint_of(output));
        }
    } catch (const Error& error) {
        throw Refusal(error.failure(),
                      {"its output ", task.output_name, " can't be read back: ", Refusal::of(error).problem}, {},
                      Cause::other_output);
    }
    if (!is_same) {
        throw Refusal(Failure::data, {"its output ", task.output_name, " holds another plaintext"}, {},
                      Cause::other_output);
    }
}

} // namespace lanecrypt
