#include "formats/openssl/screen.hpp"

#include <algorithm>
#include <tuple>

namespace lanecrypt::openssl {
namespace {

constexpr std::size_t glance_size = 64;

} // namespace

void rank(std::vector<Scored>& recipes) {
    std::ranges::sort(recipes, [](const Scored& a, const Scored& b) {
        return std::tie(b.trial.bits, b.trial.ending, a.index) < std::tie(a.trial.bits, a.trial.ending, b.index);
    });
}

Screen::Screen(const Subject& subject, const Candidates& candidates)
    : subject_(subject), candidates_(candidates), choice_bits_(bits_to_choose(subject.job.keys)),
      sample_(subject.buffered), glance_(subject.buffered, glance_size), may_run_(candidates.families.size()),
      ciphers_(candidates.families.size()) {}

Trial Screen::judge(std::size_t family, std::size_t index, const Attempt& attempt, const Sample& sample) {
    const Recipe& recipe = candidates_.families[family][index];
    ciphers_[family].resize(candidates_.families[family].size());
    auto& cipher = ciphers_[family][index];
    if (!cipher) {
        cipher = std::make_unique<MessageCipher>(recipe.scheme, Direction::decrypt, subject_.job.cap);
    }
    return sample.judge(recipe.keying(attempt.derived.view(), subject_.stated.iv), *cipher);
}

bool Screen::is_usual(const Attempt& attempt) const { return subject_.stated.kdf || is_a_default(*attempt.kdf); }

// Nearly every real file shows something in its first bytes or its padding. Where there are few passphrases, the
// likelier settings get the whole sample even so. CFB1 and CFB8 never do: they run the cipher for every bit or byte.
bool Screen::is_worth_a_look(std::size_t family, std::size_t index, const Attempt& attempt) {
    constexpr double few_passphrases = 3;
    constexpr double at_a_glance = 6;
    const Recipe& recipe = candidates_.families[family][index];
    if (recipe.derived_size() > attempt.derived.size()) {
        return false;
    }
    const bool thorough = choice_bits_ <= few_passphrases && recipe.scheme.mode.feedback_bits == 0 &&
                          (is_usual(attempt) || candidates_.rarities[family][index] != Rarity::rare);
    return judge(family, index, attempt, thorough ? sample_ : glance_).bits >= at_a_glance;
}

std::vector<Scored> Screen::ranked(std::size_t family, const Attempt& attempt, Rarity rarest) {
    const std::vector<Rarity>& rarities = candidates_.rarities[family];
    if (std::ranges::min(rarities) > rarest) {
        return {};
    }
    if (!may_run_[family]) {
        may_run_[family] = may_run(candidates_.families[family].front().scheme, subject_.job.cap);
    }
    std::size_t first = *may_run_[family] ? 0 : rarities.size();
    while (first < rarities.size() && (rarities[first] > rarest || !is_worth_a_look(family, first, attempt))) {
        ++first;
    }
    // Each is a rival of the others, however rare.
    std::vector<Scored> scored;
    for (std::size_t index = 0; first < rarities.size() && index < rarities.size(); ++index) {
        if (index == first || is_worth_a_look(family, index, attempt)) {
            const double cost = candidates_.bits_to_name(rarities[index], attempt.is_plain() && is_usual(attempt));
            scored.push_back({index, cost + choice_bits_, judge(family, index, attempt, sample_)});
        }
    }
    rank(scored);
    return scored;
}

} // namespace lanecrypt::openssl
