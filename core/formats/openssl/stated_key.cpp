#include "formats/openssl/stated_key.hpp"

#include "formats/common/evidence.hpp"

#include <algorithm>

namespace lanecrypt::openssl {
namespace {

class Chooser {
public:
    Chooser(const Subject& subject, const Recipe& recipe)
        : subject_(subject), job_(subject.job), recipe_(recipe), sample_(subject.buffered) {}

    std::optional<std::size_t> try_batch(std::span<const Reading> readings) {
        choice_bits_ = bits_to_choose(job_.keys);
        best_.reset();
        const Demand demand{&*subject_.stated.kdf, recipe_.derived_size()};
        const auto clear =
            make_attempts(subject_, readings, {&demand, 1}, readings.size() < readings_at_once,
                          [&](std::size_t worker, const auto& attempt) { return examine(worker, attempt); });
        if (clear || !best_) {
            return clear;
        }
        // Asking again wouldn't help where this passphrase is as good as any can look.
        const bool passable = trial_.ending == Ending::right || trial_.is_text() ||
                              (job_.policy.accepting && trial_.ending == Ending::unknown);
        return passable ? std::optional(static_cast<std::size_t>(best_->reading - readings.data())) : std::nullopt;
    }

    Secret chosen() {
        if (!best_) {
            throw Refusal(Failure::data,
                          {"wrong passphrase, it seems: none of the ", job_.keys.count(Keyring::Kind::passphrase),
                           " clearly fits these settings. Or else the plaintext is too short or random to judge"},
                          {"check the list, ", Brief{setting::cipher}, " and ", setting::kdf,
                           ", or give the one passphrase alone"});
        }
        if (!clear_ && trial_.ending != Ending::wrong && !trial_.plaintext.empty() &&
            looks_like_text(trial_.plaintext)) {
            job_.doubt({"the result is only ", counted(trial_.plaintext.size(), "byte"),
                        " of text, which a wrong passphrase can give by luck"});
        }
        note_attempt(subject_, *best_);
        return std::move(best_->derived);
    }

private:
    Sequel examine(std::size_t worker, const std::shared_ptr<Attempt>& attempt) {
        auto& cipher = ciphers_.at(worker);
        if (!cipher) {
            cipher.emplace(recipe_.scheme, Direction::decrypt, job_.cap);
        }
        const Trial trial = sample_.judge(recipe_.keying(attempt->derived.view(), subject_.stated.iv), *cipher);
        const bool clear = is_clear(trial, recipe_.scheme, subject_.buffered.size(), choice_bits_);
        if (!clear && choice_bits_ > 0) {
            return nullptr;
        }
        return [this, attempt, trial, clear] {
            // Padding alone is weak evidence, and counts only where the passphrase's file is a further sign.
            if (!best_ || clear ||
                (trial_.ending == Ending::wrong && trial.ending == Ending::right && attempt->reading->as_saved)) {
                best_ = attempt;
                trial_ = trial;
                clear_ = clear;
            }
            return clear;
        };
    }

    const Subject& subject_;
    const Job& job_;
    const Recipe& recipe_;
    Sample sample_;
    std::array<std::optional<MessageCipher>, most_workers> ciphers_;
    double choice_bits_ = 0;
    std::shared_ptr<Attempt> best_; // its reading lasts only as long as the batch
    Trial trial_;
    bool clear_ = false;
};

} // namespace

bool is_clear(const Trial& trial, const Scheme& scheme, std::size_t ciphertext_size, double choice_bits) {
    // Noise is text with a chance of about 0.4 for each byte. The bar for a single secret is what a block of DES
    // clears.
    constexpr double for_a_byte = 1.3;
    constexpr double enough_alone = 16;
    if (ciphertext_size == 0 || trial.bits >= convincing_bits + choice_bits) {
        return true;
    }
    const std::size_t size = trial.plaintext.size();
    const bool padded = trial.ending == Ending::right && ciphertext_size <= Sample::usual_size;
    const double padding = padded ? bits_in_padding(scheme.padding, ciphertext_size - size) * 8 / 7 : 0;
    const double bits = std::max(trial.bits, (for_a_byte * static_cast<double>(size)) + padding);
    return trial.is_text() && bits >= (choice_bits > 0 ? convincing_bits + choice_bits : enough_alone);
}

Secret stated_key(const Subject& subject, const Recipe& recipe) {
    Chooser chooser(subject, recipe);
    const Round round{[&](std::span<const Reading> readings) { return chooser.try_batch(readings); }, readings_at_once};
    try_passphrases(subject.job, lock, {&round, 1});
    return chooser.chosen();
}

} // namespace lanecrypt::openssl
