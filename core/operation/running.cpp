// Takes a task's bytes from the side that is read to the side that is written.
#include "base/failure.hpp"
#include "operation/file_names.hpp"
#include "operation/operation.hpp"
#include "stream/filters.hpp"

namespace lanecrypt {
namespace {

// When salvaging, what was written before a data error is kept.
void write_metered(Task& task, Sink& output, std::optional<std::uint64_t> limit,
                   const std::function<void(Sink&)>& produce) {
    Meter meter{limit};
    MeteredSink metered(output, meter);
    try {
        produce(metered);
    } catch (const Error& error) {
        if (!task.job.policy.salvaging || error.failure() != Failure::data || meter.count == 0 || meter.is_over()) {
            throw;
        }
        task.damage = std::current_exception();
    }
    task.bytes = meter.count;
}

} // namespace

Task::Task(const Operation& operation, const std::string& name, ThreadBudget& threads, const Notes& notes)
    : job{operation.keys_, threads, operation.cap_, notes, operation.policy_, Side::main, name},
      renewing{operation.new_keys_, threads, operation.cap_, notes.on(Side::renewed), operation.policy_,
               Side::renewed,       name} {
    renewing.read = &job.found;
}

void Operation::require_secrets() const {
    for (Keyring* keys : {&keys_, &new_keys_}) {
        if (keys->failed()) {
            keys->passphrase("this file");
        }
    }
}

Encoding Operation::encoding_for(const Task& task) const {
    return !encoding_of(written_settings()) && is_named_as_armored(task.output_name) ? Encoding::base64
                                                                                     : writer_->encoding();
}

Sink& Operation::open_ciphertext(Task& task) const {
    return task.open_output(encoding_for(task) == Encoding::binary ? Content::ciphertext : Content::armored);
}

std::unique_ptr<Stage> Operation::start(Task& task, Sink& output) const {
    return writer_->start(output, renews() ? task.renewing : task.job, encoding_for(task));
}

void Operation::decrypt(Task& task, const std::function<Sink&(EncryptedInput&)>& output_for) const {
    EncryptedInput input = reader_->recognise(task.job.name, task.source());
    task.format = input.format().name;
    write_metered(task, output_for(input), policy_.max_output,
                  [&](Sink& plaintext) { reader_->run(input, plaintext, task.job); });
}

// The reader says how its file was made before it gives any plaintext, and a chain starts only then.
void Operation::renew(Task& task) const {
    std::optional<Encryption> alike;
    std::optional<Chain> writer;
    decrypt(task, [&](EncryptedInput& input) -> Sink& {
        const Chain::Maker make = [&, &format = input.format(), encoding = input.encoding()](Sink& output) {
            Settings settings = renewed_;
            for (const auto& [setting, value] : std::any_cast<const Choices&>(task.job.found.container)) {
                if (!settings.has(*setting)) {
                    settings.add(*setting, value);
                }
            }
            return alike.emplace(format, settings, new_keys_).start(output, task.renewing, encoding);
        };
        return writer.emplace(task.open_output(Content::armored), std::vector{make});
    });
    writer->finish();
}

void Operation::run_values(Task& task) const {
    NullSink nowhere;
    Sink& output =
        writes() ? task.open_output(purpose_ == Purpose::decrypt ? Content::plaintext : Content::values) : nowhere;
    FingerprintSink noted(output);
    Meter read{purpose_ == Purpose::encrypt ? policy_.max_output : std::nullopt};
    MeteredSource input(task.source(), read);
    write_metered(task, policy_.reading_back ? noted : output,
                  purpose_ == Purpose::decrypt ? policy_.max_output : std::nullopt, [&](Sink& text) {
                      task.format = values_(task.job.name, input, text, task.job, renews() ? task.renewing : task.job);
                  });
    if (purpose_ != Purpose::decrypt) {
        task.bytes = purpose_ == Purpose::encrypt ? std::optional(read.count) : std::nullopt;
    }
    task.written = policy_.reading_back ? std::optional(noted.result()) : std::nullopt;
}

void Operation::run(Task& task) const {
    NullSink nowhere;
    std::unique_ptr<Stage> writer;
    if (values_) {
        run_values(task);
    } else if (purpose_ == Purpose::renew) {
        renew(task);
    } else if (purpose_ == Purpose::encrypt) {
        task.format = writer_->format().name;
        Meter meter{policy_.max_output};
        MeteredSource plaintext(task.source(), meter);
        writer_->run(plaintext, open_ciphertext(task), task.job, encoding_for(task));
        task.bytes = meter.count;
    } else if (purpose_ == Purpose::convert) {
        decrypt(task, [&](EncryptedInput&) -> Sink& { return *(writer = start(task, open_ciphertext(task))); });
        writer->finish();
    } else {
        decrypt(task,
                [&](EncryptedInput&) -> Sink& { return writes() ? task.open_output(Content::plaintext) : nowhere; });
    }
}

// A lane pulls its plaintext, and a reader pushes. So a file that is converted waits for its lane in memory.
class Operation::LaneTask final : public Stream {
public:
    LaneTask(std::unique_ptr<Task> task, Sink& output, std::optional<Bytes> plaintext, const EndTask& end)
        : task_(std::move(task)), output_(output), plaintext_(std::move(plaintext)),
          held_(plaintext_ ? ByteView(*plaintext_) : ByteView{}), meter_{task_->job.policy.max_output},
          input_(plaintext_ ? held_ : task_->source(), meter_), end_(end) {}

    Source& input() override { return input_; }
    Sink& output() override { return output_; }
    const Job& job() override { return plaintext_ ? task_->renewing : task_->job; }
    void end(std::exception_ptr failure) noexcept override {
        task_->bytes = meter_.count;
        end_(std::move(task_), failure);
    }

private:
    std::unique_ptr<Task> task_;
    Sink& output_;
    std::optional<Bytes> plaintext_;
    MemorySource held_;
    Meter meter_;
    MeteredSource input_;
    const EndTask& end_;
};

void Operation::run_together(std::size_t most_open, const NextTask& next, const EndTask& end) const {
    constexpr std::size_t most_lanes_held = 64;
    constexpr std::size_t most_held = 64 * kibibyte;
    // Null if the task has been done alone.
    const auto begin = [&](std::unique_ptr<Task>& task) -> std::unique_ptr<Stream> {
        std::optional<Bytes> plaintext;
        if (renews()) {
            MemorySink held;
            WindowSink bounded(held, 0, most_held + 1);
            if (task->source().size().value_or(unlimited) <= most_held) {
                decrypt(*task, [&](EncryptedInput&) -> Sink& { return bounded; });
                task->source().seek(0);
            }
            if (task->bytes.value_or(unlimited) > most_held) {
                run(*task);
                return nullptr;
            }
            plaintext = std::move(held.bytes);
        } else {
            task->format = writer_->format().name;
        }
        Sink& output = open_ciphertext(*task);
        return std::make_unique<LaneTask>(std::move(task), output, std::move(plaintext), end);
    };
    in_lanes_(renews() ? std::min(most_open, most_lanes_held) : most_open, [&] {
        std::unique_ptr<Stream> stream;
        for (std::unique_ptr<Task> task; !stream && (task = next());) {
            const std::exception_ptr failure = failure_of([&] { stream = begin(task); });
            if (task) {
                end(std::move(task), failure);
            }
        }
        return stream;
    });
}

} // namespace lanecrypt
