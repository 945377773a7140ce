#include "formats/openssl/search.hpp"

#include "formats/openssl/openssl.hpp"
#include "formats/openssl/screen.hpp"

#include <algorithm>

namespace lanecrypt::openssl {
namespace {

constexpr double lead_over_rivals = 18;
constexpr double worth_listing = 9;
constexpr std::size_t most_listed = 6;
constexpr std::size_t short_list = 16;
constexpr std::size_t long_list = 1000;

bool starts_badly(const Recipe& recipe, const Trial& trial) {
    const std::size_t block = recipe.scheme.cipher.block_size();
    return recipe.scheme.usual_iv_size() == block && trial.plaintext.size() >= block + 32 &&
           is_noise_then_text(trial.plaintext, block) && bits_saved(ByteView(trial.plaintext).first(block)) < 1;
}

Phrase options_of(const Recipe& recipe, const std::string& kdf) {
    const Scheme& scheme = recipe.scheme;
    return {Brief{setting::cipher},
            " ",
            scheme.cipher.name(),
            scheme.cipher.cipher->is_stream() ? "" : Phrase(" ", Brief{setting::mode}, " ", scheme.mode.name()),
            " ",
            setting::kdf,
            " ",
            kdf,
            recipe.key_size == usual_key_size(scheme.cipher) ? ""
                                                             : Phrase(" ", setting::key_size, " ", recipe.key_size)};
}

Findings::Choices choices_of(const Recipe& recipe, const std::string& kdf) {
    const Scheme& scheme = recipe.scheme;
    Findings::Choices choices{
        {&setting::cipher, scheme.cipher.name()}, {&setting::key_size, concat(recipe.key_size)}, {&setting::kdf, kdf}};
    if (scheme.mode.kind != ModeKind::stream) {
        choices.emplace_back(&setting::mode, scheme.mode.name());
        choices.emplace_back(&setting::padding, name_of(scheme.padding));
    }
    return choices;
}

// A fit with a wrong ending still wins: decrypting it then reports the truncation or damage.
bool stands_out(const std::vector<Scored>& ranked, const Sample& sample) {
    const Trial& best = ranked.front().trial;
    return ranked.front().score() >= convincing_bits &&
           std::all_of(ranked.begin() + 1, ranked.end(), [&](const Scored& rival) {
               return best.bits >= rival.trial.bits + lead_over_rivals ||
                      (sample.is_everything() && rival.trial.plaintext == best.plaintext);
           });
}

std::vector<const Kdf*> kdfs_in(std::span<const std::vector<Kdf>> stages) {
    std::vector<const Kdf*> kdfs;
    for (const std::vector<Kdf>& stage : stages) {
        std::ranges::transform(stage, std::back_inserter(kdfs), [](const Kdf& kdf) { return &kdf; });
    }
    return kdfs;
}

// The part of the candidates that one round tries.
struct Scope {
    std::vector<const Kdf*> kdfs;
    Rarity rarest = Rarity::rare;
    std::optional<std::size_t> family{};

    [[nodiscard]] bool has_wraps() const { return rarest == Rarity::rare && !family; }
};

} // namespace

class Finder::Search {
public:
    Search(const Finder& finder, const Subject& subject)
        : finder_(finder), candidates_(finder.candidates_), subject_(subject), job_(subject.job) {}

    // Two keys both fit only by the luck that the threshold excludes, so the order of trying changes no result.
    std::vector<Round> rounds() {
        std::vector<Place> places = finder_.recent_.all();
        std::ranges::sort(places, {}, [](const Place& place) { return std::pair(place.kdf->count, place.family); });
        std::vector<Round> rounds;
        rounds.reserve((2 * places.size()) + (3 * candidates_.stages.size()));
        // What opened the neighbours, with their passphrases.
        for (const Place& place : places) {
            rounds.push_back(round_of({{place.kdf}, Rarity::rare, place.family}, true));
        }
        // Their passphrases in other settings, as far as that costs less than one pass over the list.
        for (const std::vector<Kdf>& stage : candidates_.stages) {
            if (passphrases_ > (is_a_default(stage.front()) ? short_list : long_list)) {
                rounds.push_back(round_of({kdfs_in({&stage, 1})}, true));
            }
        }
        // What most people use, with every passphrase.
        for (const std::vector<Kdf>& stage : candidates_.stages) {
            if (candidates_.families.size() > 2 && is_a_default(stage.front())) {
                rounds.push_back(round_of({kdfs_in({&stage, 1}), Rarity::common}));
            }
        }
        for (const Place& place : places) {
            if (candidates_.stages.size() > 1 && !is_a_default(*place.kdf)) {
                rounds.push_back(round_of({{place.kdf}, Rarity::rare, place.family}));
            }
        }
        // One passphrase is too little work to keep the threads busy in each stage, so it takes all the quick ones
        // together, and then all the rest.
        for (std::span stages = std::span(candidates_.stages); !stages.empty();) {
            const auto is_slow = [](const std::vector<Kdf>& stage) { return stage.front().count > usual_count; };
            const auto end = is_slow(stages.front()) ? stages.end() : std::ranges::find_if(stages, is_slow);
            const auto count = passphrases_ == 1 ? static_cast<std::size_t>(end - stages.begin()) : 1;
            rounds.push_back(round_of({kdfs_in(stages.first(count))}));
            stages = stages.subspan(count);
        }
        return rounds;
    }

    Fit result() {
        if (fit_) {
            return std::move(*fit_);
        }
        std::ranges::sort(leads_, std::greater{}, &Lead::score);
        for (const Lead& lead : std::span(leads_).first(std::min(most_listed, leads_.size()))) {
            job_.notes.tell({"still possible: ", lead.options});
        }
        if (subject_.stated.wrap != nullptr) {
            throw Refusal(Failure::data, "the key wrap fails its check: a wrong passphrase or KDF, or damaged data");
        }
        const std::size_t count = job_.keys.count(Keyring::Kind::passphrase);
        throw Refusal(Failure::data,
                      {"wrong passphrase, it seems: none of ", candidates_.size(), " usual settings clearly fits",
                       bits_to_choose(job_.keys) > 0 ? concat(" any of the ", count, " passphrases") : "",
                       ". Or else the settings are unusual, or the plaintext is too short or random to judge",
                       job_.cap.constant_time ? Phrase(", or ", setting::constant_time, " rules out its cipher") : ""},
                      {"check the passphrase and any ", salt_size, ", or give both ", Brief{setting::cipher}, " and ",
                       setting::kdf});
    }

private:
    struct Lead {
        double score;
        Phrase options;
    };

    Round round_of(const Scope& scope, bool only_recent = false) {
        // Rough nanoseconds to glance at a key in one family, in the common recipes, and in all.
        const double in_several = scope.rarest == Rarity::rare && candidates_.families.size() > 2 ? 1e6 : 1e5;
        std::vector<Demand> demands;
        double weight = 0;
        for (const Kdf* const kdf : scope.kdfs) {
            demands.push_back({kdf, size_for(*kdf, scope)});
            weight += demands.back().cost(job_.cap) + (scope.family ? 3e4 : in_several);
        }
        const auto fits = [this, scope, demands, only_recent](std::span<const Reading> readings) {
            return make_attempts(
                subject_, readings, demands, only_recent,
                [&](std::size_t worker, const auto& attempt) { return examine(screen_of(worker), attempt, scope); });
        };
        return {fits, readings_at_once, weight, only_recent};
    }

    [[nodiscard]] std::size_t size_for(const Kdf& kdf, const Scope& scope) const {
        if (scope.family) {
            return std::ranges::max(candidates_.families[*scope.family], {}, &Recipe::derived_size).derived_size();
        }
        // A longer key isn't worth another pass of PBKDF2: only Crypt::CBC has one, and its default is EVP_BytesToKey.
        const Stated& stated = subject_.stated;
        const bool sparing = kdf.count > 1 && !stated.choice.cipher && !stated.key_size && !stated.choice.mode;
        const std::size_t enough_for_openssl = round_up(std::size_t{48}, kdf.digest->size);
        return sparing ? std::min(candidates_.longest, enough_for_openssl) : candidates_.longest;
    }

    Screen& screen_of(std::size_t worker) {
        std::optional<Screen>& screen = screens_.at(worker);
        return screen ? *screen : screen.emplace(subject_, candidates_);
    }

    Sequel examine(Screen& screen, const std::shared_ptr<Attempt>& attempt, const Scope& scope) {
        std::vector<std::pair<std::size_t, std::vector<Scored>>> hits;
        for (std::size_t family = 0; family < candidates_.families.size(); ++family) {
            if (scope.family.value_or(family) == family) {
                if (auto ranked = screen.ranked(family, *attempt, scope.rarest);
                    !ranked.empty() && ranked.front().score() >= 0) {
                    hits.emplace_back(family, std::move(ranked));
                }
            }
        }
        const KeyWrap* const wrap = scope.has_wraps() ? wrap_that_fits(*attempt) : nullptr;
        if (hits.empty() && wrap == nullptr) {
            return nullptr;
        }
        return [this, attempt, hits, wrap] {
            if (wrap != nullptr) {
                const std::string kdf = subject_.stated.name_of(*attempt->kdf);
                job_.found.choices = {{&setting::cipher, std::string(wrap->name)}, {&setting::kdf, kdf}};
                return accept(wrap, *attempt, {Brief{setting::cipher}, " ", wrap->name, " ", setting::kdf, " ", kdf});
            }
            return std::ranges::any_of(hits,
                                       [&](const auto& hit) { return look_into(hit.first, hit.second, *attempt); });
        };
    }

    [[nodiscard]] const KeyWrap* wrap_that_fits(const Attempt& attempt) const {
        // Unwrapping takes six slow passes, so only the likeliest attempts get more data than a key would be.
        const bool is_likely = passphrases_ <= short_list && attempt.reading->as_saved &&
                               (subject_.stated.kdf || is_a_default(*attempt.kdf));
        const std::size_t longest = is_likely ? KeyWrap::longest_whole : 128;
        if (job_.cap.constant_time || (subject_.stated.wrap == nullptr && subject_.buffered.size() > longest)) {
            return nullptr;
        }
        const auto found = std::ranges::find_if(candidates_.wraps, [&](const KeyWrap* wrap) {
            return wrap->first_piece(attempt.derived.view(), subject_.buffered) > 0;
        });
        return found == candidates_.wraps.end() ? nullptr : *found;
    }

    bool look_into(std::size_t family, std::vector<Scored> ranked, const Attempt& attempt) {
        Screen& screen = screen_of(0);
        if (stands_out(ranked, screen.sample()) || screen.sample().is_everything()) {
            return decide(family, ranked, screen.sample(), attempt);
        }
        // CFB and OFB agree for as long as the plaintext is zeros, and compressed data proves itself at its end.
        const Sample sample(subject_.buffered, Sample::largest_size);
        for (Scored& recipe : ranked) {
            if (recipe.score() >= 0) {
                recipe.trial = screen.judge(family, recipe.index, attempt, sample);
            }
        }
        rank(ranked);
        return decide(family, ranked, sample, attempt);
    }

    bool decide(std::size_t family, const std::vector<Scored>& ranked, const Sample& sample, const Attempt& attempt) {
        const Family& recipes = candidates_.families[family];
        const Scored& best = ranked.front();
        const Recipe& recipe = recipes[best.index];
        const std::string kdf = subject_.stated.name_of(*attempt.kdf);
        const Phrase options = options_of(recipe, kdf);
        const bool right_key = best.score() >= convincing_bits;
        if (right_key && starts_badly(recipe, best.trial) && !job_.policy.salvaging) {
            throw Refusal(Failure::data, {options, " fits all but the first block: it is damaged, or had its own -iv"},
                          {"if it had, give that with ", setting::iv, "; ", setting::salvage, " keeps the rest"});
        }
        if (stands_out(ranked, sample)) {
            job_.found.choices = choices_of(recipe, kdf);
            finder_.recent_.note({attempt.kdf, family});
            return accept(recipe, attempt, options);
        }
        for (const Scored& rival : ranked) {
            if (rival.trial.ending == Ending::wrong) {
                continue;
            }
            const Phrase lead = options_of(recipes[rival.index], kdf);
            if (right_key && rival.trial.bits > best.trial.bits - lead_over_rivals) {
                job_.notes.tell({"still possible: ", lead});
            } else if (rival.score() >= worth_listing) {
                add_lead({rival.score(), {lead, with_line(attempt)}});
            }
        }
        if (right_key) {
            throw Refusal(
                Failure::data,
                {"the passphrase is right, but several settings fit the start of the data alike", with_line(attempt)},
                {"try each, as in ", options, ", and check the whole result"});
        }
        return false;
    }

    [[nodiscard]] std::string with_line(const Attempt& attempt) const {
        return bits_to_choose(job_.keys) > 0
                   ? ", with " + printable(job_.keys.origin(Keyring::Kind::passphrase, attempt.reading->index))
                   : "";
    }

    // Rounds overlap, so the same one can come up again.
    void add_lead(Lead lead) {
        if (std::ranges::none_of(leads_, [&](const Lead& old) { return old.options.text() == lead.options.text(); })) {
            leads_.push_back(std::move(lead));
        }
    }

    bool accept(const std::variant<Recipe, const KeyWrap*>& cipher, const Attempt& attempt, const Phrase& options) {
        job_.notes.tell({"these options fit: ", options});
        note_attempt(subject_, attempt);
        fit_ = {cipher, Secret(attempt.derived.view())};
        return true;
    }

    const Finder& finder_;
    const Candidates& candidates_;
    const Subject& subject_;
    const Job& job_;
    std::size_t passphrases_ = job_.keys.count(Keyring::Kind::passphrase);
    std::array<std::optional<Screen>, most_workers> screens_;
    std::vector<Lead> leads_;
    std::optional<Fit> fit_;
};

Fit Finder::find(const Subject& subject) const {
    if (subject.buffered.empty()) {
        throw Error(Failure::data, "there is no ciphertext to find the settings from",
                    "it is truncated, or the plaintext was empty");
    }
    Search search(*this, subject);
    try_passphrases(subject.job, lock, search.rounds());
    return search.result();
}

} // namespace lanecrypt::openssl
