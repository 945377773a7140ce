#include "formats/common/passphrases.hpp"

#include "codec/unicode.hpp"
#include "keys/saved_text.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace lanecrypt {
namespace {

using Kind = Keyring::Kind;

// The plain reading first, and no two alike.
std::vector<Reading> readings_at(Keyring& keys, std::size_t index, Habits habits) {
    std::vector<Reading> readings;
    bool as_saved = true;
    const auto add = [&](ByteView bytes, std::string how) {
        if (std::ranges::none_of(
                readings, [&](const Reading& other) { return equal_in_constant_time(other.bytes.view(), bytes); })) {
            readings.push_back({Secret(bytes), std::move(how), as_saved, index});
        }
    };
    const auto [plain, saved] = keys.at(Kind::passphrase, index);
    add(plain, "");
    if (habits.keeps_line) {
        const ByteView whole = saved.empty() ? plain : saved;
        const ByteView line = whole.first(std::min(whole.size(), text_of(whole).find('\0')));
        const char* const marked =
            text_of(line).starts_with(text_of(plain)) ? "with a CR after it" : "with its file's byte-order mark";
        add(line, line.size() < whole.size() ? "up to its first zero byte" : marked);
        if (text_of(line).ends_with('\r')) {
            add(line.first(line.size() - 1), marked);
        }
        for (const std::size_t cut : habits.cuts) {
            if (cut > 0 && cut < line.size()) {
                add(line.first(cut), concat("cut to its first ", cut, " bytes"));
            }
        }
        // The file may since have been tidied, or the passphrase be typed.
        as_saved = false;
        Secret with_cr(plain.size() + 1);
        copy_bytes(plain, with_cr.data());
        with_cr.bytes().back() = '\r';
        add(with_cr.view(), "with a CR after it");
    }
    if (!habits.exact && std::ranges::any_of(plain, [](Byte byte) { return byte > 127; })) {
        const Secret composed = normalised(plain);
        as_saved = as_saved && habits.normalises;
        add(composed.view(), "in Unicode NFC");
        as_saved = false;
        if (const Recoded latin = recoded(composed.view(), "UTF-8", "ISO-8859-1"); latin.used == composed.size()) {
            add(latin.text.view(), "in Latin-1");
        } else if (recoded(plain, "UTF-8", "UTF-8").used < plain.size()) {
            add(recoded(plain, "ISO-8859-1", "UTF-8").text.view(), "turned from Latin-1 into UTF-8");
        }
    }
    return readings;
}

std::string about(double seconds) {
    const auto rounded = [&](double unit) { return static_cast<std::uint64_t>(std::ceil(seconds / unit)); };
    if (seconds < 120) {
        return counted(rounded(1), "second");
    }
    return seconds < 7200 ? counted(rounded(60), "minute") : counted(rounded(3600), "hour");
}

// Projects the cost of a list from the work done so far. Work is passphrases times their round's weight.
class Meter {
public:
    Meter(const Job& job, std::size_t count, std::span<const Round> rounds) : job_(job), count_(count) {
        for (const Round& round : rounds) {
            total_ += round.only_recent ? 0 : work_of(round);
        }
    }

    // `share` is that of a whole round.
    void advance(const Round& round, double share) {
        constexpr double worth_telling = 2;
        constexpr double between_reports = 10;
        if (count_ == 1 || round.only_recent || share <= 0) {
            return;
        }
        done_ += share * work_of(round);
        const double spent = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
        const double pace = spent / done_;
        if (spent + (pace * work_of(round)) > worth_telling && spent > 0.1 && job_.keys.cost_is_untold()) {
            job_.notes.tell({"trying all ", count_, " passphrases takes about ", about(pace * total_),
                             " for each file that none of them opens"});
        }
        if (spent >= reported_ + between_reports && done_ < total_) {
            reported_ = spent;
            job_.notes.tell({"still trying passphrases: ", static_cast<unsigned>(100 * done_ / total_),
                             "% done, and about ", about(pace * (total_ - done_)), " to go"});
        }
    }

private:
    [[nodiscard]] double work_of(const Round& round) const { return round.weight * static_cast<double>(count_); }

    const Job& job_;
    std::size_t count_;
    double total_ = 0;
    double done_ = 0;
    double reported_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// One round over some passphrases: every plain reading comes before any other.
class Sweep {
public:
    Sweep(const Job& job, const Lock& lock, const Round& round, Meter& meter, std::size_t count)
        : job_(job), lock_(lock), round_(round), meter_(meter),
          readings_(static_cast<double>(count) * (lock.habits.keeps_line ? 2 : 1)) {}

    bool over(std::span<const std::size_t> indices) {
        for (const bool plain : {true, false}) {
            for (const std::size_t index : indices) {
                for (Reading& reading : readings_at(job_.keys, index, lock_.habits)) {
                    if (reading.how.empty() == plain && add(std::move(reading))) {
                        return true;
                    }
                }
            }
        }
        return flush();
    }

private:
    bool add(Reading reading) {
        batch_.push_back(std::move(reading));
        return batch_.size() >= round_.batch && flush();
    }

    void note(const Reading& reading) const {
        job_.keys.fitted(Kind::passphrase).note(reading.index);
        job_.found.secret = job_.keys.origin(Kind::passphrase, reading.index);
        if (!reading.how.empty()) {
            job_.notes.tell("the passphrase fits " + reading.how);
        }
    }

    bool flush() {
        const std::vector<Reading> batch = std::exchange(batch_, {});
        const auto found = batch.empty() ? std::nullopt : round_.fits(batch);
        if (found) {
            note(batch.at(*found));
        } else {
            meter_.advance(round_, static_cast<double>(batch.size()) / readings_);
        }
        return found.has_value();
    }

    const Job& job_;
    const Lock& lock_;
    const Round& round_;
    Meter& meter_;
    double readings_; // in the whole round, roughly
    std::vector<Reading> batch_;
};

bool try_rounds(const Job& job, const Lock& lock, std::span<const Round> rounds, std::span<const std::size_t> likely,
                std::span<const std::size_t> others) {
    const std::size_t count = likely.size() + others.size();
    Meter meter(job, count, rounds);
    return std::ranges::any_of(rounds, [&](const Round& round) {
        Sweep sweep(job, lock, round, meter, count);
        return sweep.over(likely) || (!round.only_recent && sweep.over(others));
    });
}

} // namespace

bool try_passphrases(const Job& job, const Lock& lock, std::span<const Round> rounds) {
    Keyring& keys = job.keys;
    keys.passphrase(lock.user, lock.name);
    const Recent<std::size_t>& fitted = keys.fitted(Kind::passphrase);
    const std::size_t likely = fitted.all().size();
    const std::vector<std::size_t> order = fitted.order(keys.count(Kind::passphrase));
    if (try_rounds(job, lock, rounds, std::span(order).first(likely), std::span(order).subspan(likely))) {
        return true;
    }
    while (lock.may_ask_again && keys.ask_again(lock.name)) {
        const std::size_t typed = keys.count(Kind::passphrase) - 1;
        if (try_rounds(job, lock, rounds, {}, {&typed, 1})) {
            return true;
        }
    }
    return false;
}

bool try_passphrases(const Job& job, const Lock& lock, const Opens& opens) {
    const Round round{[&](std::span<const Reading> one) {
        return opens(one.front().bytes.view()) ? std::optional<std::size_t>(0) : std::nullopt;
    }};
    return try_passphrases(job, lock, {&round, 1});
}

bool try_keys(const Job& job, std::string_view user, const Opens& opens) {
    job.keys.key(user);
    const Recent<std::size_t>& fitted = job.keys.fitted(Kind::key);
    for (const std::size_t index : fitted.order(job.keys.count(Kind::key))) {
        if (opens(job.keys.at(Kind::key, index).bytes)) {
            fitted.note(index);
            job.found.secret = job.keys.origin(Kind::key, index);
            return true;
        }
    }
    return false;
}

double bits_to_choose(Keyring& keys, Keyring::Kind kind) {
    // One that was typed again replaces a mistake.
    const bool typed = keys.holds(kind) && keys.origin(kind, 0).empty() && kind == Kind::passphrase;
    return typed ? 0 : std::log2(static_cast<double>(std::max<std::size_t>(keys.count(kind), 1)));
}

void check_read_alike(Keyring& keys, std::string_view tool, Habits habits) {
    for (const Keyring::Entry* const entry : keys.all(Kind::passphrase)) {
        const ByteView saved = entry->saved.view();
        const bool too_long = habits.cuts[0] > 0 && entry->bytes.size() > habits.cuts[0];
        if (!saved.empty() && (too_long || text_of(saved).find('\0') != std::string_view::npos ||
                               !equal_in_constant_time(saved, entry->bytes.view()))) {
            throw Refusal(Failure::usage,
                          {printable(entry->origin), ": ", tool, " would read another passphrase from it: it ",
                           too_long ? concat("stops after ", habits.cuts[0], " bytes")
                                    : "keeps a CR and a byte-order mark, and stops at a zero byte"},
                          too_long ? "use a shorter one" : "save it as UTF-8 with LF line ends and no byte-order mark");
        }
    }
}

} // namespace lanecrypt
