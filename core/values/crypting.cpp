#include "values/crypting.hpp"

#include "formats/common/evidence.hpp"
#include "values/value_text.hpp"

#include <algorithm>

namespace lanecrypt::values {
namespace {

using Verdict = Message::Verdict;

void take_results(const Workspace& space, std::size_t count, Tally& tally) {
    for (std::size_t at = 0; at < count; ++at) {
        const Message& message = space.messages[at];
        Value& value = *space.owners[at];
        value.bytes = message.bytes;
        value.origin = message.origin;
        if (message.verdict == Verdict::failed) {
            tally.fail(value, *message.trouble);
        } else if (message.verdict == Verdict::doubted) {
            tally.doubt(value, message.trouble->problem, message.trouble->fix);
        } else if (message.verdict == Verdict::warned) {
            tally.warn(value.line, message.trouble->problem);
        }
    }
}

Job quiet(const Job& like, Policy policy) {
    return {like.keys, like.threads, like.cap, {}, policy, like.side, like.name};
}

// Decodes values that aren't the run's own, whose failures don't count.
void decode_aside(std::span<Value> values, const ReadSide& side, const Job& job, Arena& arena) {
    Tally unheard(job);
    decode_values(values, side.encoding, side.detects_hex(), arena, unheard);
}

} // namespace

std::size_t Step::run(std::span<Message> messages, Arena& arena) {
    if (messages.empty()) {
        return 0;
    }
    std::unique_lock lock(mutex_);
    if (begun_) {
        lock.unlock();
    }
    const std::size_t taken = many_.run(messages, arena);
    begun_ = true;
    return taken;
}

void Step::run_all(std::span<Message> messages, Arena& arena) {
    while (const std::size_t taken = run(messages, arena)) {
        messages = messages.subspan(taken);
    }
    for (Message& message : messages) {
        message.fail(arena.keep_reason({Failure::data, "it wasn't tried, as those before it all failed"}));
    }
}

Crypting::Checker::Checker(std::unique_ptr<ReadSide> reader, const Job& like, Policy policy)
    : side(std::move(reader)), job(quiet(like, policy)), step(side->decryption.many(side->format, job)) {}

Crypting::Crypting(const Conversion& conversion, const Job& reading, const Job& writing)
    : conversion_(conversion), writing_(writing),
      format_(conversion.read ? conversion.read->format : conversion.written->format) {
    if (const auto& side = conversion.read) {
        opener_.emplace(side->decryption.many(side->format, reading));
        writing_.read = &reading.found;
    }
    if (!conversion.keeps_done) {
        return;
    }
    // Only a value that proves itself is kept. Where the new ones can't, or can't be opened, none is.
    try {
        const WrittenSide& side = *conversion.written;
        done_.emplace(
            side.reader_of(conversion.usual != nullptr ? conversion.usual->settings : side.settings, side.format),
            writing, Policy{.verifying = true, .salvaging = true});
    } catch (const Error& error) {
        writing.notes.detail({"no value can be known to be converted already: ", Refusal::of(error).problem});
    }
}

void Crypting::gather(std::span<Value> values, Workspace& space, ByteView Row::* iv, ByteView Row::* aad) const {
    space.messages.clear();
    space.owners.clear();
    for (Value& value : values) {
        if (value.is_live()) {
            Message& message = space.messages.emplace_back(value.bytes);
            message.origin = value.wrapped ? &marked_ : nullptr;
            if (value.row != nullptr) {
                message.iv = value.row->*iv;
                message.aad = value.row->*aad;
            }
            space.owners.push_back(&value);
        }
    }
}

void Crypting::prepare(Workspace& space, Tally& tally) {
    Batch& batch = space.batch;
    if (done_) {
        keep_done(space);
    }
    if (const auto& side = conversion_.read) {
        decode_values(batch.values, side->encoding, side->detects_hex(), batch.arena, tally);
    } else if (!neighbours_ && std::ranges::any_of(batch.values, &Value::is_live)) {
        follow_existing(space);
    }
}

void Crypting::keep_done(Workspace& space) {
    Batch& batch = space.batch;
    std::vector<Value> copies = batch.values;
    const Encoding encoding = conversion_.written->encoding.value_or(conversion_.read->encoding);
    Tally unheard(done_->job);
    decode_values(copies, encoding, done_->side->detects_hex(), batch.arena, unheard);
    gather(copies, space, &Row::held_iv, &Row::new_aad);
    for (std::size_t at = 0; at < space.messages.size(); batch.results.release()) {
        const std::size_t end = at + done_->step.run(std::span(space.messages).subspan(at), batch.results);
        for (; at < end; ++at) {
            if (space.messages[at].verdict <= Verdict::warned && done_->job.found.authenticated) {
                batch.values[static_cast<std::size_t>(space.owners[at] - copies.data())].state = Value::State::kept;
            }
        }
    }
}

std::optional<Origin> Crypting::origin_of_existing(const Settings& settings, Workspace& space) const {
    constexpr std::size_t most_tried = 32;
    const WrittenSide& side = *conversion_.written;
    Checker checker(std::make_unique<ReadSide>(settings, side.keys, side.format), writing_, {});
    const auto& existing = space.batch.existing;
    std::vector<Value> copies(existing.begin(),
                              existing.begin() + std::min<std::ptrdiff_t>(std::ssize(existing), most_tried));
    decode_aside(copies, *checker.side, checker.job, space.batch.arena);
    gather(copies, space, &Row::iv, &Row::aad);
    checker.step.run_all(space.messages, space.batch.results);
    // One that is too short to prove its algorithm will do, if there is no better.
    const auto best = std::ranges::min_element(space.messages, {}, &Message::verdict);
    if (best == space.messages.end()) {
        return Origin{};
    }
    const bool opens = best->verdict <= Verdict::warned || (!best->has_failed() && looks_like_text(best->bytes));
    return opens ? std::optional(*best->origin) : std::nullopt;
}

// An application opens all of a file's values in one way, so new ones must be made as those were.
void Crypting::follow_existing(Workspace& space) {
    const WrittenSide& side = *conversion_.written;
    neighbours_.emplace();
    if (space.batch.existing.empty() || !has_recipe(*side.format)) {
        return;
    }
    if (auto origin = origin_of_existing(side.settings, space)) {
        neighbours_ = std::move(origin);
        return;
    }
    Settings unstated = side.settings;
    unstated.remove(setting::kdf);
    unstated.remove(setting::cipher);
    if (side.format->kdf_names_cipher && conversion_.usual != nullptr) {
        if (const auto other = origin_of_existing(unstated, space)) {
            writing_.doubt(
                {"the values that it holds already are of another algorithm, ", other->choices.front().second},
                {"leave out ", setting::kdf, " to follow them"});
            return;
        }
    }
    writing_.doubt("the secret opens none of the values that it holds already",
                   {"check it; if they have an unusual count of iterations, give it with ", setting::kdf},
                   Failure::key);
}

std::size_t Crypting::open(std::span<Value> values, Workspace& space, Tally& tally) {
    if (!opener_) {
        return values.size();
    }
    gather(values, space, &Row::iv, &Row::aad);
    const std::span<Message> messages = space.messages;
    std::size_t done = 0;
    const auto is_in_same_row = [&] {
        return space.owners[done]->record != nullptr && space.owners[done]->record == space.owners[done - 1]->record;
    };
    while (done < messages.size() && !gave_up_ && (done == 0 || is_in_same_row())) {
        const std::size_t taken = opener_->run(messages.subspan(done), space.batch.results);
        done += taken;
        if (taken == 0) {
            gave_up_ = true;
        }
    }
    take_results(space, done, tally);
    for (std::size_t at = 0; at < done && format_ == nullptr; ++at) {
        format_ = messages[at].has_failed() ? nullptr : messages[at].origin->format;
    }
    return done < messages.size() ? static_cast<std::size_t>(space.owners[done] - values.data()) : values.size();
}

Crypting::Sealer& Crypting::sealer_for(const Origin* origin) {
    const std::scoped_lock lock(mutex_);
    if (!sealers_.contains(origin)) {
        const WrittenSide& side = *conversion_.written;
        const Writing& writing = side.writing_for(origin != nullptr ? *origin : *neighbours_);
        Sealer& sealer = sealers_.try_emplace(origin, writing, writing_).first->second;
        if (writing_.policy.reading_back) {
            sealer.checker.emplace(side.reader_of(writing.settings, &writing.encryption.format()), writing_,
                                   Policy{.salvaging = true, .accepting = true});
        }
    }
    return sealers_.at(origin);
}

void Crypting::seal(std::span<Value> values, Workspace& space, Tally& tally) {
    auto first = std::ranges::find_if(values, &Value::is_live);
    while (first != values.end()) {
        const Origin* const origin = first->origin;
        const auto end = std::find_if(first, values.end(),
                                      [&](const Value& value) { return value.is_live() && value.origin != origin; });
        seal_alike({first, end}, sealer_for(origin), space, tally);
        first = end;
    }
    encode_values(values, conversion_.written->encoding, space.batch.results);
}

void Crypting::seal_alike(std::span<Value> values, Sealer& sealer, Workspace& space, Tally& tally) {
    gather(values, space, &Row::new_iv, &Row::new_aad);
    sealer.step.run_all(space.messages, space.batch.results);
    if (sealer.checker) {
        read_back(*sealer.checker, space);
    }
    take_results(space, space.messages.size(), tally);
    if (&sealer.writing.encryption.format() != marked_.format) {
        for (Value& value : values) {
            value.wrapped = false;
        }
    }
}

// The owners still hold their plaintexts.
void Crypting::read_back(Checker& checker, Workspace& space) {
    std::vector<Message> again;
    again.reserve(space.messages.size());
    for (const Message& message : space.messages) {
        again.push_back({message.bytes, message.iv, message.aad});
    }
    checker.step.run_all(again, space.batch.results);
    for (std::size_t at = 0; at < again.size(); ++at) {
        if (space.messages[at].verdict <= Verdict::warned &&
            (again[at].has_failed() || !std::ranges::equal(again[at].bytes, space.owners[at]->bytes))) {
            space.messages[at].fail(
                space.batch.results.keep_reason({Failure::data, "its new value doesn't open to the same plaintext"}));
        }
    }
}

bool Crypting::suits_threads() {
    const std::scoped_lock lock(mutex_);
    const bool reads_lightly = !opener_ || (opener_->is_light() && opener_->has_begun());
    const bool writes_lightly =
        !conversion_.written || (sealers_.size() == 1 && sealers_.begin()->second.step.is_light());
    return reads_lightly && writes_lightly && (!done_ || done_->step.is_light());
}

} // namespace lanecrypt::values
