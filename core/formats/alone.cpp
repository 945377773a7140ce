#include "formats/alone.hpp"

#include "stream/in_pieces.hpp"

#include <algorithm>
#include <list>
#include <set>

namespace lanecrypt {
namespace {

using Verdict = Message::Verdict;

// Of results that wait to be written. Compressed data may hold far more than its message.
constexpr std::size_t most_held = 2 * mebibyte;

class PlaintextSink final : public Sink {
public:
    explicit PlaintextSink(Bytes& bytes) : bytes_(bytes) {}

    void write(ByteView more) override {
        if (bytes_.size() + more.size() > longest_message) {
            throw Error(Failure::data, "its plaintext is over the limit of 1 MiB", "decrypt that value by itself");
        }
        append(bytes_, more);
    }
    [[nodiscard]] bool is_provisional() const override { return true; }

private:
    Bytes& bytes_;
};

// All that comes of doing one message as if it were a file.
struct Attempt {
    Bytes result{};
    Verdict verdict = Verdict::fine;
    std::optional<Refusal> trouble{};
    const Format* format = nullptr;
    Findings found{};

    void give_to(Message& message, Arena& arena) const {
        message.bytes = verdict == Verdict::failed ? message.bytes : arena.keep(result);
        message.mark(verdict, trouble ? arena.keep_reason(*trouble) : nullptr);
    }
};

// A job's listeners, which hear each remark once.
Notes without_repeats(const Notes& notes) {
    const auto once = [](const Notes::Listener& listener) {
        struct Heard {
            std::mutex mutex;
            std::set<std::string> texts;
        };
        return [listener, heard = std::make_shared<Heard>()](const Phrase& text) {
            constexpr std::size_t most_texts = 20;
            const std::scoped_lock lock(heard->mutex);
            if (heard->texts.size() < most_texts && heard->texts.insert(text.text()).second) {
                listener(text);
            }
        };
    };
    return {notes.warn_once, once(notes.warn), once(notes.tell), once(notes.detail)};
}

// Throws any error that isn't the message's own. Only a second run can tell a doubt from a warning.
Attempt attempted(const Job& job, const std::function<void(const Job&, Attempt&)>& work) {
    const auto run = [&](bool accepting) {
        Attempt attempt;
        ThreadBudget alone(1);
        Job own{job.keys, alone, job.cap, job.notes, job.policy, job.side, job.name, job.read, job.upcoming};
        own.policy.accepting = accepting;
        own.policy.salvaging = own.policy.excusing_noise = false;
        own.notes.warn = [&](const Phrase& text) {
            attempt.verdict = Verdict::warned;
            attempt.trouble.emplace(Failure::data, text);
        };
        try {
            const SideScope scope(job.side);
            work(own, attempt);
        } catch (const Error& error) {
            if ((error.failure() != Failure::data && error.failure() != Failure::key) || job.keys.failed()) {
                throw;
            }
            attempt.verdict = Verdict::failed;
            attempt.trouble = Refusal::of(error);
        }
        attempt.found = std::move(own.found);
        return attempt;
    };
    Attempt attempt = run(true);
    if (attempt.verdict == Verdict::warned && !job.policy.accepting && run(false).verdict == Verdict::failed) {
        attempt.verdict = Verdict::doubted;
    }
    return attempt;
}

Attempt opened(const Message& message, Decryption& decryption, const Format* format, const Job& job) {
    return attempted(job, [&](const Job& own, Attempt& attempt) {
        MemorySource source(message.bytes);
        EncryptedInput input(source, format, Encoding::binary);
        attempt.format = &input.format();
        PlaintextSink sink(attempt.result);
        own.found.armored = true;
        input.decrypt(decryption.decrypter(input.format()), sink, own);
    });
}

// Returns how many it has taken. The job learns what the first that succeeds has found.
std::size_t each_alone(std::span<Message> messages, Arena& arena, const Job& job,
                       const std::function<Attempt(const Message&)>& attempt_on) {
    std::vector<Attempt> attempts(messages.size());
    std::atomic<std::size_t> held = 0;
    const std::size_t taken = in_pieces(job.threads, messages.size(), 1, [&](std::size_t at, std::size_t /*one*/) {
        attempts[at] = attempt_on(messages[at]);
        return (held += attempts[at].result.size()) < most_held;
    });
    for (std::size_t at = 0; at < taken; ++at) {
        attempts[at].give_to(messages[at], arena);
        if (attempts[at].verdict != Verdict::failed) {
            job.found = job.found.cipher.empty() ? attempts[at].found : job.found;
            job.found.checked = job.found.checked && attempts[at].found.checked;
            job.found.authenticated = job.found.authenticated && attempts[at].found.authenticated;
        }
    }
    return taken;
}

std::size_t open_each(std::span<Message> messages, Arena& arena, Decryption& decryption, const Format* format,
                      const Job& job) {
    std::atomic<const Message*> shown = messages.data();
    return each_alone(messages, arena, job, [&](const Message& message) {
        Job own = job;
        own.upcoming = [&](std::size_t count) {
            std::vector<Bytes> starts;
            const Message* next = std::max(shown.load(), &message + 1);
            for (; starts.size() < count && next != std::to_address(messages.end()); ++next) {
                append(starts.emplace_back(), next->bytes.first(std::min(next->bytes.size(), Job::upcoming_size)));
            }
            shown = next;
            return starts;
        };
        return opened(message, decryption, format, own);
    });
}

// A search costs far more than a message, and a short one can't prove what is found for it. So what one message has
// shown is tried on all the others before any of them is searched.
class SearchingReader {
public:
    SearchingReader(Decryption& decryption, const Format* format, const Job& job)
        : decryption_(decryption), format_(format), outer_(job), job_(job) {
        job_.notes = without_repeats(job.notes);
    }

    std::size_t open(std::span<Message> messages, Arena& arena) {
        Round round{messages, {messages.begin(), messages.end()}, std::vector<bool>(messages.size()), arena};
        for (Known& known : known_) {
            try_known(known, round, 0);
        }
        std::size_t at = 0;
        for (; at < round.results.size() && round.held < most_held && !has_given_up(); ++at) {
            if (!round.settled[at]) {
                search(round, at);
            }
        }
        std::copy_n(round.results.begin(), at, messages.begin());
        outer_.found = job_.found;
        return at;
    }

private:
    struct Known {
        Origin origin;
        std::optional<Decryption> stated{}; // with the origin's choices, if it has any
        Many many{};
    };

    struct Round {
        std::span<const Message> given;
        std::vector<Message> results; // of as many as are taken
        std::vector<bool> settled;
        Arena& arena;
        std::size_t held = 0;
    };

    [[nodiscard]] bool has_given_up() const { return fruitless_ >= 20 && !any_opened_ && !job_.policy.salvaging; }

    [[nodiscard]] const Format* format_of(const Message& message) const {
        return format_ == nullptr && message.origin != nullptr ? message.origin->format : format_;
    }

    [[nodiscard]] bool is_of(const Format& format, const Message& message) const {
        const Format* const named = format_of(message);
        return named != nullptr ? named == &format : format.recognise != nullptr && format.recognise({message.bytes});
    }

    // On those that aren't settled. The first `fixed` stay taken. Returns how many it opens beyond doubt.
    std::size_t try_known(Known& known, Round& round, std::size_t fixed, bool is_proved = true) {
        std::vector<std::size_t> places;
        std::vector<Message> tried;
        for (std::size_t at = 0; at < round.results.size(); ++at) {
            if (!round.settled[at] && is_of(*known.origin.format, round.given[at])) {
                places.push_back(at);
                tried.push_back({round.given[at].bytes});
            }
        }
        const std::size_t taken = tried.empty() ? 0 : known.many.run(tried, round.arena);
        const auto is_sound = [](const Message& message) { return message.verdict <= Verdict::warned; };
        const auto sound = static_cast<std::size_t>(std::ranges::count_if(std::span(tried).first(taken), is_sound));
        if (!is_proved && (sound < 3 || 2 * sound < taken)) {
            return 0;
        }
        for (std::size_t at = 0; at < taken; ++at) {
            Message& result = round.results[places[at]];
            round.settled[places[at]] = is_sound(tried[at]) || !known.stated;
            if (result.trouble == nullptr || tried[at].verdict < result.verdict) {
                result = tried[at];
                result.origin = result.origin != nullptr ? result.origin : &known.origin;
                // The format's own advice is about settings that the user never gave.
                if (known.stated && result.has_failed() && result.trouble->cause == Cause::bad_padding) {
                    result.fail(&unlike_the_others_);
                }
            }
        }
        if (taken < tried.size()) {
            round.results.resize(std::max(fixed, places[taken]));
        }
        return sound;
    }

    void search(Round& round, std::size_t at) {
        Message& result = round.results[at];
        // Once the settings are known, a message that they don't open is seldom more than damaged.
        if (result.trouble != nullptr && fruitless_ >= 3) {
            return;
        }
        const Attempt attempt = opened(round.given[at], decryption_, format_of(round.given[at]), job_);
        round.held += attempt.result.size();
        const bool is_sound =
            attempt.verdict <= Verdict::warned && (attempt.verdict == Verdict::fine || !job_.policy.accepting);
        fruitless_ += is_sound || (attempt.format == nullptr && any_opened_) ? 0 : 1;
        if (result.trouble == nullptr || attempt.verdict < result.verdict) {
            attempt.give_to(result, round.arena);
        }
        if (attempt.verdict == Verdict::failed) {
            return;
        }
        job_.found = job_.found.cipher.empty() ? attempt.found : job_.found;
        job_.found.checked = job_.found.checked && attempt.found.checked;
        job_.found.authenticated = job_.found.authenticated && attempt.found.authenticated;
        result.origin =
            &*origins_.insert({attempt.format, has_recipe(*attempt.format) ? attempt.found.choices : Choices{}}).first;
        round.settled[at] = is_sound;
        learn(*result.origin, round, at, is_sound);
        any_opened_ = any_opened_ || round.settled[at] || job_.policy.accepting;
    }

    // Settings that one message can't prove are proved if they open most of the others.
    void learn(const Origin& origin, Round& round, std::size_t at, bool is_proved) {
        constexpr std::size_t most_known = 8;
        if (known_.size() == most_known || std::ranges::count(known_, origin, &Known::origin) > 0) {
            return;
        }
        Known& known = known_.emplace_back(origin);
        if (!origin.choices.empty()) {
            known.stated.emplace(with_choices(decryption_.settings(), origin.choices), job_.keys);
        }
        Decryption& decryption = known.stated ? *known.stated : decryption_;
        const auto& own_many = decryption.decrypter(*origin.format).many;
        known.many = own_many ? own_many(job_) : Many{};
        if (!known.many.run) {
            known.many.run = [this, &decryption, format = origin.format](std::span<Message> messages, Arena& arena) {
                return open_each(messages, arena, decryption, format, job_);
            };
        }
        if (try_known(known, round, at + 1, is_proved) == 0 && !is_proved) {
            known_.pop_back();
        } else if (!any_opened_) {
            fruitless_ = 0;
        }
    }

    Decryption& decryption_;
    const Format* format_;
    const Job& outer_;
    Job job_;
    std::set<Origin> origins_;
    std::list<Known> known_;
    Refusal unlike_the_others_{Failure::data, "bad padding under the settings that open another value",
                               "it may be damaged, or have another passphrase", Cause::bad_padding};
    std::size_t fruitless_ = 0; // searches
    bool any_opened_ = false;
};

} // namespace

Many searching_reader(Decryption& decryption, const Format* format, const Job& job) {
    return {std::bind_front(&SearchingReader::open, std::make_shared<SearchingReader>(decryption, format, job))};
}

Many one_by_one(const Encrypter& encrypter, const Job& job) {
    return {[&encrypter, &job, notes = without_repeats(job.notes)](std::span<Message> messages, Arena& arena) {
        Job quiet = job;
        quiet.notes = notes;
        return each_alone(messages, arena, job, [&](const Message& message) {
            return attempted(quiet, [&](const Job& own, Attempt& attempt) {
                MemorySink ciphertext;
                const auto stage = encrypter(ciphertext, own);
                stage->write(message.bytes);
                stage->finish();
                attempt.result = std::move(ciphertext.bytes);
            });
        });
    }};
}

} // namespace lanecrypt
