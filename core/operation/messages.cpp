// Many short messages that the caller has already cut apart.
#include "operation/operation.hpp"
#include "values/crypting.hpp"
#include "values/value_text.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

using Verdict = Message::Verdict;

// `change` gives each message's new bytes, or throws.
template <typename Change>
void change_each(std::span<Message> messages, Arena& arena, Change change) {
    for (Message& message : messages) {
        try {
            message.bytes = message.has_failed() ? ByteView{} : change(message.bytes);
        } catch (const Error& error) {
            message.fail(arena.keep_reason(Refusal::of(error)));
        }
    }
}

// On those that haven't failed. A doubt fails its message, unless the policy makes it a warning.
void run_step(values::Step& step, std::span<Message> messages, Arena& arena, const Job& job) {
    std::vector<Message> live;
    for (const Message& message : messages) {
        if (!message.has_failed()) {
            live.push_back({message.bytes});
        }
    }
    step.run_all(live, arena);
    auto result = live.begin();
    for (Message& message : messages) {
        message = message.has_failed() ? message : *result++;
        if (message.verdict == Verdict::doubted && !job.policy.accepting) {
            message.fail(message.trouble);
        } else if (message.trouble != nullptr && !message.has_failed()) {
            job.notes.warn(message.trouble->problem);
        }
    }
}

ByteView within(std::uint64_t most, ByteView bytes) {
    if (bytes.size() > most) {
        throw Error(Failure::data, concat("it is over the limit of ", counted(most, "byte")));
    }
    return bytes;
}

} // namespace

void Operation::run_many(Task& task, std::size_t count, const std::function<ByteView()>& next,
                         const std::function<void(const Message&)>& take) const {
    if (values_) {
        throw Refusal(Failure::usage, {*values::layout_of(settings_), " is for a stream of text"}, "leave it out");
    }
    task.job.policy.excusing_noise = false;
    const Job& writing = renews() ? task.renewing : task.job;
    std::optional<values::Step> opener;
    std::optional<values::Step> sealer;
    if (reader_) {
        opener.emplace(reader_->many(task.job));
    }
    if (writer_) {
        sealer.emplace(writer_->many(writing));
    }
    const Encoding read_as = reader_ ? encoding_of(settings_).value_or(Encoding::binary) : Encoding::binary;
    Arena arena;
    std::vector<Message> batch;
    for (std::size_t left = count; left > 0; left -= batch.size(), arena.release()) {
        batch.clear();
        for (std::size_t size = 0; batch.size() < std::min(left, values::most_in_a_batch) && size < longest_message;) {
            size += batch.emplace_back(next()).bytes.size();
        }
        change_each(batch, arena, [&](ByteView bytes) {
            within(longest_message, bytes);
            return read_as == Encoding::binary
                       ? bytes
                       : values::decoded(values::without_line_ends(bytes, arena), read_as, arena);
        });
        if (opener) {
            run_step(*opener, batch, arena, task.job);
        }
        change_each(batch, arena,
                    [&](ByteView bytes) { return within(policy_.max_output.value_or(unlimited), bytes); });
        if (sealer) {
            run_step(*sealer, batch, arena, writing);
        }
        change_each(batch, arena, [&](ByteView bytes) {
            const bool is_text = writer_ && writer_->encoding() != Encoding::binary;
            return is_text ? values::encoded(bytes, writer_->encoding(), "", arena)
                           : bytes.first(writes() ? bytes.size() : 0);
        });
        std::ranges::for_each(batch, take);
    }
}

} // namespace lanecrypt
