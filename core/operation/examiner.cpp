#include "operation/examiner.hpp"

#include "base/failure.hpp"
#include "formats/unknown_settings.hpp"
#include "operation/file_names.hpp"
#include "stream/spool.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

using Kind = Description::Kind;

// The same file again, under another operation.
class Attempt final : public Task {
public:
    // Warnings about the run, such as of a weak cipher, say less than a standing does.
    Attempt(const Operation& operation, const Job& like, Source& file)
        : Task(operation, like.name, like.threads,
               {Notes::ignore, like.notes.warn, like.notes.tell, like.notes.detail}),
          file_(file) {}

    Source& source() override { return file_; }
    Sink& open_output(Content /*content*/) override { return nowhere_; }

private:
    Source& file_;
    NullSink nowhere_;
};

void open(const Operation& operation, Choices choices, Task& task, Source& file, Examined& result) {
    Attempt attempt(operation, task.job, file);
    operation.run(attempt);
    Findings& found = attempt.job.found;
    Description& about = result.file;
    for (const auto& choice : found.choices) {
        if (std::ranges::count(choices, choice.first, &Choices::value_type::first) == 0) {
            choices.push_back(choice);
        }
    }
    if (about.text("cipher").empty()) {
        about.set("cipher", found.cipher);
    }
    if (about.kind != Kind::holds_values) {
        about.kind = Kind::encrypted;
    }
    about.set("format", std::string(attempt.format));
    about.set("authenticated", found.authenticated);
    about.set("standing", std::string(standing_of(attempt.format, found)));
    if (found.values > 0) {
        about.set("values", found.values);
    } else if (attempt.bytes) {
        about.set("plaintext_size", *attempt.bytes);
    }
    found.choices = result.options.emplace(std::move(choices));
    found.values = 0; // a report would say that they were changed
    task.job.found = std::move(found);
    task.format = attempt.format;
    task.bytes = attempt.bytes;
}

} // namespace

bool Examiner::has_secrets() const {
    return keys_.holds_key() || keys_.holds(Keyring::Kind::identity) || keys_.count(Keyring::Kind::passphrase) > 0;
}

Request Examiner::request_with(const Choices& choices) const {
    Request request = request_;
    request.settings = with_choices(request.settings, choices);
    return request;
}

const Operation& Examiner::operation_for(const Choices& way) {
    const std::scoped_lock lock(mutex_);
    return operations_.try_emplace(way, request_with(way), keys_, keys_).first->second;
}

void Examiner::open_raw(Task& task, const std::function<Source&()>& from_start, Examined& result) const {
    Reader blob(from_start());
    const auto found = find_raw_settings(blob, task.job);
    if (!found) {
        return;
    }
    result.tried = true;
    result.caveat = found->caveat;
    Keyring key;
    key.add(Keyring::Kind::key, found->key.view(), task.job.found.secret);
    Request request = request_with(found->choices);
    request.mixed = false;
    open(Operation(std::move(request), key, key), found->choices, task, from_start(), result);
}

Examined Examiner::examine(Task& task) {
    Source& input = task.source();
    std::optional<Spool> spool;
    if (has_secrets() && !input.size()) {
        spool.emplace().take_all(input);
    }
    const auto from_start = [&]() -> Source& {
        spool ? spool->rewind() : input.seek(0);
        return spool ? *spool : input;
    };
    Reader file(spool ? from_start() : input);
    Examined result{describe(file, task.job.name, format_for_name(task.job.name, nullptr))};
    const bool is_unsigned = result.file.kind == Kind::random || result.file.kind == Kind::plain;
    if (is_unsigned && keys_.holds_key()) {
        result.failure = failure_of([&] { open_raw(task, from_start, result); });
    }
    if (!result.tried && !result.failure && result.file.way && result.file.may_open_with(keys_)) {
        const Choices way = *result.file.way;
        try {
            open(operation_for(way), way, task, from_start(), result);
        } catch (const Error& error) {
            // With no signature, the way was only a guess.
            result.failure = is_unsigned && error.failure() != Failure::io ? nullptr : std::current_exception();
        }
        result.tried = result.options || result.failure;
    }
    return result;
}

} // namespace lanecrypt
