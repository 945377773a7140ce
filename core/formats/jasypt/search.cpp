// As in the openssl search, a candidate's evidence must pay for the number of candidates.
#include "formats/jasypt/search.hpp"

#include <algorithm>
#include <cmath>

namespace lanecrypt::jasypt {

// For one value. Two keys are both clear only by the luck that the threshold excludes, so the order of trying changes
// no result.
class Finder::Search {
public:
    Search(const Finder& finder, ByteView value, Expecting expecting, const Job& job)
        : finder_(finder), value_(value), expecting_(expecting), job_(job) {}

    [[nodiscard]] bool may_fit(const Method& method) const {
        // A short value that isn't whole blocks can't show that it is a cut one.
        constexpr std::size_t may_be_cut = 48;
        const Stored stored(value_, method);
        if (stored.is_cut() || &method == &finder_.usual()) {
            return !stored.is_cut();
        }
        const bool is_whole = stored.ciphertext(method.usual_iv()).size() % method.scheme.unit() == 0;
        return (is_whole || value_.size() >= may_be_cut) && may_run(method.scheme, job_.cap) &&
               digest_named(method.algorithm->digest).available();
    }

    std::optional<std::size_t> try_on(std::size_t index, std::span<const Reading> readings) {
        const Method& method = finder_.methods_[index];
        const Stored stored(value_, method);
        std::vector<KdfInput> inputs;
        for (const Reading& reading : readings) {
            inputs.push_back({reading.bytes.view(), stored.salt()});
        }
        const Secret all = method.derive(inputs, job_.cap);
        MessageCipher cipher(method.scheme, Direction::decrypt, job_.cap);
        const double choosing = bits_to_choose(job_.keys);
        for (std::size_t at = 0; at < readings.size(); ++at) {
            const bool is_default = index == 0 && readings[at].how.empty();
            Form form = stored.form(method.derived_at(all, at), cipher, expecting_);
            const Certainty certainty = certainty_of(form.trial, is_default, choosing);
            if (is_better(certainty, form.trial, is_default)) {
                best = {&method, Secret(readings[at].bytes.view()), Secret(method.derived_at(all, at)), std::move(form),
                        certainty};
            }
            if (certainty == Certainty::clear) {
                finder_.fitted_.note(index);
                return at;
            }
        }
        return std::nullopt;
    }

    // Where nothing is clear, this ends the search rather than ask again. Binary plaintext shows only its padding.
    [[nodiscard]] std::optional<std::size_t> settle_for(std::span<const Reading> readings) const {
        const bool will_do = best && (best->certainty == Certainty::likely ||
                                      (expecting_ != Expecting::text && bits_to_choose(job_.keys) == 0 &&
                                       best->form.trial.ending != Ending::wrong));
        const auto found = std::ranges::find_if(readings, [&](const Reading& reading) {
            return will_do && equal_in_constant_time(reading.bytes.view(), best->passphrase.view());
        });
        return found == readings.end() ? std::nullopt : std::optional<std::size_t>(found - readings.begin());
    }

    std::optional<Fit> best;

private:
    [[nodiscard]] Certainty certainty_of(const Trial& trial, bool is_default, double choosing) const {
        constexpr double short_text = 10;
        const double cost = choosing + (is_default ? 1 : std::log2(4 * static_cast<double>(finder_.methods_.size())));
        const bool is_padded_text =
            trial.is_text() && trial.ending == Ending::right && (choosing == 0 || trial.bits >= choosing + short_text);
        if (trial.bits - cost >= convincing_bits || (is_default && is_padded_text)) {
            return Certainty::clear;
        }
        const bool is_likely = is_padded_text || (trial.is_text() && trial.bits - choosing >= convincing_bits);
        return is_likely ? Certainty::likely : Certainty::none;
    }

    [[nodiscard]] bool is_better(Certainty certainty, const Trial& trial, bool is_default) const {
        const Certainty so_far = best ? best->certainty : Certainty::none;
        if (certainty != so_far) {
            return certainty > so_far;
        }
        return certainty == Certainty::none ? is_default : trial.bits > best->form.trial.bits;
    }

    const Finder& finder_;
    ByteView value_;
    Expecting expecting_;
    const Job& job_;
};

Finder::Finder(Stated stated) : stated_(std::move(stated)) {
    for (const Algorithm* const algorithm : stated_.algorithms) {
        methods_.emplace_back(*algorithm, stated_);
    }
}

std::optional<Fit> Finder::find(ByteView value, Expecting expecting, const Job& job, bool may_ask_again) const {
    Search search(*this, value, expecting, job);
    std::vector<Round> rounds;
    for (const std::size_t index : fitted_.order(methods_.size())) {
        if (search.may_fit(methods_[index])) {
            rounds.push_back({std::bind_front(&Search::try_on, &search, index), Kdf::good_batch});
        }
    }
    if (!rounds.empty()) {
        rounds.push_back({std::bind_front(&Search::settle_for, &search), Kdf::good_batch, 0});
        try_passphrases(job, {.user = subject, .habits = {.normalises = true}, .may_ask_again = may_ask_again}, rounds);
    }
    return std::move(search.best);
}

} // namespace lanecrypt::jasypt
