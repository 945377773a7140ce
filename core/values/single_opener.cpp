// Values of any format, one at a time. A short one can't prove the settings that a search finds for it, so those that
// another value has proved are tried first.
#include "formats/jasypt/jasypt.hpp"
#include "formats/raw/raw.hpp"
#include "values/opener.hpp"

#include <algorithm>
#include <set>

namespace lanecrypt::values {
namespace {

class SingleOpener final : public Opener {
public:
    SingleOpener(const ReadSide& side, const Job& job, Tally& tally) : side_(side), job_(job), tally_(tally) {}

    std::size_t open(std::span<Value> values, Arena& arena) override {
        constexpr std::size_t most_held = 2 * mebibyte;
        std::vector<std::pair<Value*, Attempt>> unproved;
        std::size_t taken = 0;
        for (std::size_t held = 0; taken < values.size() && held < most_held && !has_given_up(); ++taken) {
            Value& value = values[taken];
            if (!value.is_live()) {
                continue;
            }
            auto known = by_proved_settings(value);
            Attempt attempt = known
                                  ? std::move(*known)
                                  : open_alone(value, format_of(value), side_.decryption, job_, !job_.policy.accepting);
            held += attempt.plaintext.size();
            spend_patience(attempt);
            if (!is_clean(attempt)) {
                unproved.emplace_back(&value, std::move(attempt));
                continue;
            }
            if (!known && !attempt.found.choices.empty()) {
                learn(attempt);
            }
            accept(value, attempt, arena);
        }
        for (auto& [value, attempt] : unproved) {
            accept(*value, by_proved_settings(*value).value_or(std::move(attempt)), arena);
        }
        return taken;
    }

    [[nodiscard]] const Format* format() const override {
        return origins_.empty() ? nullptr : origins_.begin()->format;
    }
    [[nodiscard]] bool has_given_up() const override {
        return patience_ == 0 && !any_opened_ && !job_.policy.salvaging;
    }

private:
    static bool is_clean(const Attempt& attempt) { return !attempt.failure && attempt.warnings.empty(); }

    [[nodiscard]] const Format* format_of(const Value& value) const {
        return side_.format == nullptr && value.wrapped ? &jasypt::format : side_.format;
    }

    // A failure costs the other formats a whole search or a slow KDF.
    void spend_patience(const Attempt& attempt) {
        const bool is_cheap =
            attempt.format == nullptr || attempt.format == &jasypt::format || attempt.format == &raw::format;
        patience_ -= std::min<std::size_t>(patience_, is_cheap ? 1 : 10);
        any_opened_ = any_opened_ || !attempt.failure;
    }

    void learn(const Attempt& attempt) {
        Origin origin{attempt.format, attempt.found.choices};
        if (origin == proved_) {
            return;
        }
        proved_ = std::move(origin);
        Settings settings = side_.settings;
        for (const auto& [setting, text] : proved_.choices) {
            settings.add(*setting, text);
        }
        as_proved_.emplace(std::move(settings), side_.keys);
    }

    std::optional<Attempt> by_proved_settings(const Value& value) {
        if (!as_proved_) {
            return std::nullopt;
        }
        const Format* const named = format_of(value);
        const bool fits = named != nullptr
                              ? named == proved_.format
                              : proved_.format->recognise != nullptr && proved_.format->recognise({value.bytes});
        if (!fits) {
            return std::nullopt;
        }
        Attempt attempt = open_alone(value, proved_.format, *as_proved_, job_, true);
        if (!is_clean(attempt)) {
            return std::nullopt;
        }
        if (attempt.found.choices.empty()) {
            attempt.found.choices = proved_.choices;
        }
        return attempt;
    }

    void accept(Value& value, const Attempt& attempt, Arena& arena) {
        if (attempt.failure) {
            tally_.fail(value, *attempt.failure);
            return;
        }
        for (const Phrase& text : attempt.warnings) {
            tally_.warn(value.line, text);
        }
        for (const Phrase& text : attempt.remarks) {
            tally_.tell(text, job_.notes.tell);
        }
        for (const Phrase& text : attempt.details) {
            tally_.tell(text, job_.notes.detail);
        }
        const bool is_first = origins_.empty();
        job_.found.cipher = attempt.found.cipher;
        job_.found.choices = attempt.found.choices;
        job_.found.checked = attempt.found.checked && (is_first || job_.found.checked);
        job_.found.authenticated = attempt.found.authenticated && (is_first || job_.found.authenticated);
        value.origin = &*origins_.insert({attempt.format, attempt.found.choices}).first;
        value.bytes = arena.keep(attempt.plaintext);
    }

    const ReadSide& side_;
    const Job& job_;
    Tally& tally_;
    std::set<Origin> origins_;
    Origin proved_;
    std::optional<Decryption> as_proved_;
    std::size_t patience_ = 200;
    bool any_opened_ = false;
};

} // namespace

std::unique_ptr<Opener> single_opener(const ReadSide& side, const Job& job, Tally& tally) {
    return std::make_unique<SingleOpener>(side, job, tally);
}

} // namespace lanecrypt::values
