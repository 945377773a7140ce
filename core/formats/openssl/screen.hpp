// Tries a derived key in the candidates' recipes. A candidate's score is the bits that its plaintext saves over noise,
// less the bits that it takes to name the candidate. Usual settings have short names, so they need less evidence, and
// a passphrase from a long list has a long one. The chance that any wrong candidate scores n is then about 2^-n,
// however many are tried.
#pragma once

#include "formats/common/sample.hpp"
#include "formats/openssl/attempts.hpp"
#include "formats/openssl/candidates.hpp"

namespace lanecrypt::openssl {

struct Scored {
    std::size_t index; // in its family, which settles a tie
    double cost;
    Trial trial;

    [[nodiscard]] double score() const { return trial.bits - cost; }
};

// The most plausible first.
void rank(std::vector<Scored>& recipes);

// One thread's, for one file.
class Screen {
public:
    Screen(const Subject& subject, const Candidates& candidates);

    // The family's recipes that give anything, ranked. It is empty unless one of those up to `rarest` is worth a look.
    std::vector<Scored> ranked(std::size_t family, const Attempt& attempt, Rarity rarest);
    Trial judge(std::size_t family, std::size_t index, const Attempt& attempt, const Sample& sample);
    [[nodiscard]] const Sample& sample() const { return sample_; }

private:
    bool is_worth_a_look(std::size_t family, std::size_t index, const Attempt& attempt);
    [[nodiscard]] bool is_usual(const Attempt& attempt) const;

    const Subject& subject_;
    const Candidates& candidates_;
    double choice_bits_;
    Sample sample_;
    Sample glance_;
    std::vector<std::optional<bool>> may_run_;
    std::vector<std::vector<std::unique_ptr<MessageCipher>>> ciphers_; // made when first needed
};

} // namespace lanecrypt::openssl
