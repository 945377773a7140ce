// A candidate's score is the bits that its plaintext saves over noise, less the bits that it takes to name the
// candidate. Usual settings have short names, so they need less evidence. The chance that any wrong candidate
// scores n is then about 2^-n, however many are tried.
#include "formats/openssl/search.hpp"

#include "formats/common/sample.hpp"
#include "formats/openssl/openssl.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <tuple>

namespace lanecrypt::openssl {
namespace {

constexpr double lead_over_rivals = 18;
constexpr double worth_listing = 9;
constexpr std::size_t most_listed = 6;
// CFB1 and CFB8 run the cipher for every bit or byte, so they get a short look first.
constexpr std::size_t glance_size = 64;
constexpr double worth_a_longer_look = 6;

struct Derivation {
    const Kdf* kdf;
    std::size_t attempt;
    Secret bytes;
};

struct Candidate {
    std::size_t index; // in its family, which settles a tie
    double cost;
    Trial trial;

    [[nodiscard]] double score() const { return trial.bits - cost; }
};

void rank(std::vector<Candidate>& candidates) {
    std::ranges::sort(candidates, [](const Candidate& a, const Candidate& b) {
        return std::tie(b.trial.bits, b.trial.ending, a.index) < std::tie(a.trial.bits, a.trial.ending, b.index);
    });
}

bool starts_badly(const Recipe& recipe, const Trial& trial) {
    const std::size_t block = recipe.scheme.cipher.block_size();
    return recipe.scheme.usual_iv_size() == block && trial.plaintext.size() >= block + 32 &&
           is_noise_then_text(trial.plaintext, block) && bits_saved(ByteView(trial.plaintext).first(block)) < 1;
}

Phrase options_of(const Recipe& recipe, const Kdf& kdf) {
    const Scheme& scheme = recipe.scheme;
    return {Brief{setting::cipher},
            " ",
            scheme.cipher.name(),
            scheme.cipher.cipher->is_stream() ? "" : Phrase(" ", Brief{setting::mode}, " ", scheme.mode.name()),
            " ",
            setting::kdf,
            " ",
            kdf.name(),
            recipe.key_size == usual_key_size(scheme.cipher) ? ""
                                                             : Phrase(" ", setting::key_size, " ", recipe.key_size)};
}

Findings::Choices choices_of(const Recipe& recipe, const Kdf& kdf) {
    const Scheme& scheme = recipe.scheme;
    Findings::Choices choices{{&setting::cipher, scheme.cipher.name()},
                              {&setting::key_size, concat(recipe.key_size)},
                              {&setting::kdf, kdf.name()}};
    if (scheme.mode.kind != ModeKind::stream) {
        choices.emplace_back(&setting::mode, scheme.mode.name());
        choices.emplace_back(&setting::padding, name_of(scheme.padding));
    }
    return choices;
}

} // namespace

class Finder::Search {
public:
    Search(const Finder& finder, ByteView buffered, const std::vector<Attempt>& attempts, const Job& job)
        : finder_(finder), families_(finder.candidates_.families), stages_(finder.candidates_.stages),
          buffered_(buffered), attempts_(attempts), job_(job), screen_(buffered), glance_(buffered, glance_size),
          ciphers_(families_.size()) {}

    std::optional<Fit> try_place(Place place) {
        if (place.attempt >= attempts_.size() || place.family >= families_.size()) {
            return std::nullopt;
        }
        auto fit = try_family(place.family, derive(stages_[place.stage][place.kdf], place.attempt));
        leads_.clear();
        return fit;
    }

    std::optional<Fit> try_stage(std::size_t stage) {
        const std::vector<Kdf>& kdfs = stages_[stage];
        std::vector<std::packaged_task<Derivation()>> tasks;
        std::vector<std::future<Derivation>> results;
        for (std::size_t attempt = 0; attempt < attempts_.size(); ++attempt) {
            for (const Kdf& kdf : kdfs) {
                results.push_back(tasks.emplace_back([&, attempt] { return derive(kdf, attempt); }).get_future());
            }
        }
        std::atomic<std::size_t> next = 0;
        const auto work_on_one = [&] {
            const std::size_t index = next++;
            return index < tasks.size() && (tasks[index](), true);
        };
        Helpers helpers(job_.threads);
        const auto help = [&] {
            while (work_on_one()) {
            }
        };
        // With one KDF the first attempt nearly always fits, and nothing should be waited for after it.
        for (std::size_t started = 1;
             kdfs.size() > 1 && kdfs.front().pbkdf2_count > 0 && started < tasks.size() && helpers.start(help);) {
            ++started;
        }
        for (std::size_t index = 0; index < tasks.size(); ++index) {
            while (results[index].wait_for(std::chrono::seconds(0)) != std::future_status::ready && work_on_one()) {
            }
            if (auto fit = try_derivation(results[index].get(), stage, index % kdfs.size())) {
                next = tasks.size();
                return fit;
            }
        }
        return std::nullopt;
    }

    [[noreturn]] void refuse_all() {
        std::ranges::sort(leads_, std::greater{}, &Lead::score);
        for (const Lead& lead : std::span(leads_).first(std::min(most_listed, leads_.size()))) {
            job_.notes.tell({"still possible: ", lead.options});
        }
        if (finder_.stated_.wrap != nullptr) {
            throw Refusal(Failure::data, "the key wrap fails its check: a wrong passphrase or KDF, or damaged data");
        }
        throw Refusal(Failure::data,
                      {"wrong passphrase, it seems: none of ", tried(),
                       " usual settings clearly fits. Or else the settings are unusual, or "
                       "the plaintext is too short or random to judge",
                       job_.cap.constant_time ? Phrase(", or ", setting::constant_time, " rules out its cipher") : ""},
                      {"check the passphrase and any ", salt_size, ", or give both ", Brief{setting::cipher}, " and ",
                       setting::kdf});
    }

private:
    struct Lead {
        double score;
        Phrase options;
    };

    [[nodiscard]] std::size_t tried() const {
        const auto& recipes = finder_.recipes_;
        return (recipes[0] + recipes[1] + recipes[2]) * finder_.kdfs_ * attempts_.size();
    }

    // Each of the two usual rarities gets a quarter of the chance, and the rest half.
    [[nodiscard]] double cost_of(Rarity rarity, const Derivation& derivation) const {
        const bool usual =
            rarity != Rarity::rare && derivation.attempt == 0 && (finder_.stated_.kdf || is_a_default(*derivation.kdf));
        const std::size_t among_usual =
            4 * finder_.recipes_.at(static_cast<std::size_t>(rarity)) * finder_.default_kdfs_;
        return std::log2(static_cast<double>(usual ? std::min(among_usual, 2 * tried()) : 2 * tried()));
    }

    [[nodiscard]] Derivation derive(const Kdf& kdf, std::size_t attempt) const {
        // A longer key isn't worth another pass of PBKDF2: only Crypt::CBC has one, and its default is EVP_BytesToKey.
        const std::size_t enough_for_openssl = round_up(std::size_t{48}, kdf.digest->size);
        const bool sparing = kdf.pbkdf2_count > 0 && !finder_.stated_.choice.cipher && !finder_.stated_.key_size &&
                             !finder_.stated_.choice.mode;
        std::size_t size = finder_.candidates_.wraps.empty() ? 0 : enough_for_openssl;
        for (const Family& family : families_) {
            size = std::max(size, std::ranges::max(family, {}, &Recipe::derived_size).derived_size());
        }
        const Attempt& inputs = attempts_[attempt];
        return {
            &kdf, attempt,
            kdf.derive(inputs.reading.bytes.view(), inputs.salt, sparing ? std::min(size, enough_for_openssl) : size)};
    }

    std::optional<Fit> try_derivation(const Derivation& derivation, std::size_t stage, std::size_t kdf) {
        for (std::size_t family = 0; family < families_.size(); ++family) {
            if (auto fit = try_family(family, derivation)) {
                const auto small = [](std::size_t index) { return static_cast<std::uint8_t>(index); };
                finder_.last_ = Place{small(stage), small(kdf), small(derivation.attempt), small(family)};
                return fit;
            }
        }
        // openssl can't itself unwrap more than one piece, so few files are longer.
        if (job_.cap.constant_time ||
            (finder_.stated_.wrap == nullptr && buffered_.size() > KeyWrap::piece_size + 16)) {
            return std::nullopt;
        }
        for (const KeyWrap& wrap : finder_.candidates_.wraps) {
            if (wrap.unwrap(derivation.bytes.view(), buffered_)) {
                return announce(
                    {&wrap, Secret(derivation.bytes.view())}, derivation,
                    {Brief{setting::cipher}, " ", wrap.name, " ", setting::kdf, " ", derivation.kdf->name()});
            }
        }
        return std::nullopt;
    }

    Trial judge(std::size_t family, std::size_t index, const Derivation& derivation, const Sample& sample) {
        const Recipe& recipe = families_[family][index];
        ciphers_[family].resize(families_[family].size());
        auto& cipher = ciphers_[family][index];
        if (!cipher) {
            cipher = std::make_unique<MessageCipher>(recipe.scheme, Direction::decrypt, job_.cap);
        }
        return sample.judge(recipe.keying(derivation.bytes.view(), finder_.stated_.iv), *cipher);
    }

    std::vector<Candidate> screened(std::size_t family, const Derivation& derivation) {
        std::vector<Candidate> candidates;
        for (std::size_t index = 0; index < families_[family].size(); ++index) {
            const Recipe& recipe = families_[family][index];
            const bool slow = recipe.scheme.mode.feedback_bits > 0 && !glance_.is_everything();
            if (recipe.derived_size() > derivation.bytes.size() ||
                (slow && judge(family, index, derivation, glance_).bits < worth_a_longer_look)) {
                continue;
            }
            if (Trial trial = judge(family, index, derivation, screen_); trial.bits > 0) {
                candidates.push_back({index, cost_of(finder_.rarities_[family][index], derivation), std::move(trial)});
            }
        }
        rank(candidates);
        return candidates;
    }

    std::optional<Fit> try_family(std::size_t family, const Derivation& derivation) {
        const Family& recipes = families_[family];
        if (!may_run(recipes.front().scheme, job_.cap)) {
            return std::nullopt;
        }
        std::vector<Candidate> ranked = screened(family, derivation);
        if (ranked.empty() || ranked.front().score() < 0) {
            return std::nullopt;
        }
        // CFB and OFB agree for as long as the plaintext is zeros, and compressed data proves itself at its end.
        if (!stands_out(ranked, screen_) && !screen_.is_everything()) {
            const Sample sample(buffered_, Sample::largest_size);
            for (Candidate& candidate : ranked) {
                if (candidate.score() >= 0) {
                    candidate.trial = judge(family, candidate.index, derivation, sample);
                }
            }
            rank(ranked);
            return decide(recipes, ranked, sample, derivation);
        }
        return decide(recipes, ranked, screen_, derivation);
    }

    // A fit with a wrong ending still wins: decrypting it then reports the truncation or damage.
    static bool stands_out(const std::vector<Candidate>& ranked, const Sample& sample) {
        const Trial& best = ranked.front().trial;
        return ranked.front().score() >= convincing_bits &&
               std::all_of(ranked.begin() + 1, ranked.end(), [&](const Candidate& rival) {
                   return best.bits >= rival.trial.bits + lead_over_rivals ||
                          (sample.is_everything() && rival.trial.plaintext == best.plaintext);
               });
    }

    std::optional<Fit> decide(const Family& recipes, const std::vector<Candidate>& ranked, const Sample& sample,
                              const Derivation& derivation) {
        const Candidate& best = ranked.front();
        const Recipe& recipe = recipes[best.index];
        const Phrase options = options_of(recipe, *derivation.kdf);
        const bool right_key = best.score() >= convincing_bits;
        if (right_key && starts_badly(recipe, best.trial) && !job_.policy.salvaging) {
            throw Refusal(Failure::data, {options, " fits all but the first block: it is damaged, or had its own -iv"},
                          {"give that with ", setting::iv, ", or give those options to decrypt it as it is"});
        }
        if (stands_out(ranked, sample)) {
            job_.found.choices = choices_of(recipe, *derivation.kdf);
            return announce({recipe, Secret(derivation.bytes.view())}, derivation, options);
        }
        for (const Candidate& candidate : ranked) {
            if (candidate.trial.ending == Ending::wrong) {
                continue;
            }
            const Phrase lead = options_of(recipes[candidate.index], *derivation.kdf);
            if (right_key && candidate.trial.bits > best.trial.bits - lead_over_rivals) {
                job_.notes.tell({"still possible: ", lead});
            } else if (candidate.score() >= worth_listing) {
                leads_.push_back({candidate.score(), lead});
            }
        }
        if (right_key) {
            throw Refusal(Failure::data,
                          "the passphrase is right, but several settings fit the start of the data alike",
                          {"try each, as in ", options, ", and check the whole result"});
        }
        return std::nullopt;
    }

    [[nodiscard]] Fit announce(Fit fit, const Derivation& derivation, const Phrase& options) const {
        job_.notes.tell({"these options fit: ", options});
        note_reading(job_, attempts_[derivation.attempt].reading);
        return fit;
    }

    const Finder& finder_;
    const std::vector<Family>& families_;
    const std::vector<std::vector<Kdf>>& stages_;
    ByteView buffered_;
    const std::vector<Attempt>& attempts_;
    const Job& job_;
    Sample screen_;
    Sample glance_;
    std::vector<std::vector<std::unique_ptr<MessageCipher>>> ciphers_; // made when first needed
    std::vector<Lead> leads_;
};

Finder::Finder(const Stated& stated) : stated_(stated), candidates_(Candidates::of(stated)) {
    for (const Family& family : candidates_.families) {
        auto& rarities = rarities_.emplace_back();
        for (const Recipe& recipe : family) {
            ++recipes_.at(static_cast<std::size_t>(rarities.emplace_back(rarity_of(recipe))));
        }
    }
    for (const std::vector<Kdf>& stage : candidates_.stages) {
        kdfs_ += stage.size();
        default_kdfs_ += stated.kdf ? 1 : static_cast<std::size_t>(std::ranges::count_if(stage, is_a_default));
    }
}

// Two keys both fit only by the luck that the threshold excludes, so the order of trying changes no result.
Fit Finder::find(ByteView buffered, const std::function<std::vector<Attempt>()>& attempts_now, const Job& job) const {
    if (buffered.empty()) {
        throw Error(Failure::data, "there is no ciphertext to find the settings from",
                    "it is truncated, or the plaintext was empty");
    }
    while (true) {
        const std::vector<Attempt> attempts = attempts_now();
        Search search(*this, buffered, attempts, job);
        const Place last = last_;
        std::optional<Fit> fit = std::bit_cast<std::uint32_t>(last) == 0 ? std::nullopt : search.try_place(last);
        for (std::size_t stage = 0; !fit && stage < candidates_.stages.size(); ++stage) {
            fit = search.try_stage(stage);
        }
        if (fit) {
            return std::move(*fit);
        }
        if (!job.keys.ask_again()) {
            search.refuse_all();
        }
    }
}

Secret best_derivation(const Recipe& recipe, const Kdf& kdf, const std::optional<Bytes>& iv, ByteView buffered,
                       const std::vector<Attempt>& attempts, const Job& job) {
    const Sample sample(buffered);
    MessageCipher cipher(recipe.scheme, Direction::decrypt, job.cap);
    Secret chosen;
    const Reading* reading = &attempts.front().reading;
    Ending ending = Ending::unknown;
    for (const Attempt& attempt : attempts) {
        Secret derived = kdf.derive(attempt.reading.bytes.view(), attempt.salt, recipe.derived_size());
        const Trial trial = sample.judge(recipe.keying(derived.view(), iv), cipher);
        const bool clear =
            trial.bits >= convincing_bits || (trial.is_text() && (chosen.empty() || trial.ending == Ending::right));
        // Padding alone is weak evidence, and counts only where the passphrase's file is a further sign.
        if (chosen.empty() || clear ||
            (ending == Ending::wrong && trial.ending == Ending::right && attempt.reading.as_saved)) {
            chosen = std::move(derived);
            reading = &attempt.reading;
            ending = trial.ending;
        }
        if (clear) {
            break;
        }
    }
    note_reading(job, *reading);
    return chosen;
}

} // namespace lanecrypt::openssl
