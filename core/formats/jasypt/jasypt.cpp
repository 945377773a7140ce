#include "formats/jasypt/jasypt.hpp"

#include "base/hex.hpp"
#include "formats/common/weakness.hpp"
#include "formats/jasypt/search.hpp"
#include "keys/saved_text.hpp"

namespace lanecrypt::jasypt {
namespace {

constexpr std::string_view subject = "the Jasypt format";

Stated checked(const Settings& settings, Keyring& keys) {
    Stated stated = Stated::of(settings);
    if (keys.holds_key()) {
        keys.passphrase(subject);
    }
    return stated;
}

Encrypter encrypter(const Settings& settings, Keyring& keys) {
    return [stated = checked(settings, keys)](Sink& output, const Job& job) {
        const Algorithm& algorithm = *stated.algorithms.front();
        const Bytes salt = stated.salt.value_or(random_bytes(algorithm.salt_size()));
        const bool stores_iv = stated.stores_iv || (algorithm.needs_iv() && !stated.iv);
        const Bytes iv = stated.iv.value_or(random_bytes(stores_iv ? algorithm.stored_iv_size() : 0));
        const Secret passphrase = normalised(job.keys.passphrase(subject)); // as Jasypt does
        const Secret derived = algorithm.derive(passphrase.view(), salt, stated.count);
        if (!algorithm.is_bouncy_castles() && !is_plain_text(passphrase.view())) {
            job.notes.warn_once("Java 17's own provider refuses a passphrase that isn't ASCII");
        }
        if (stated.salt && (stated.iv || !algorithm.needs_iv())) {
            warn_if_start_is_shared(job);
        }
        output.write(stated.stores_salt ? salt : ByteView{});
        output.write(stores_iv ? iv : ByteView{});
        const ByteView key = derived.view().first(algorithm.key_size);
        return encrypt_bare({algorithm.scheme(), key, algorithm.needs_iv() ? iv : derived.view().subspan(key.size())},
                            output, job);
    };
}

class ValueDecrypter {
public:
    ValueDecrypter(const Settings& settings, Keyring& keys)
        : finder_(std::make_shared<Finder>(checked(settings, keys))),
          must_be_text_(!settings.has(setting::format) && !finder_->stated().names_algorithm) {}

    void operator()(Reader& input, Sink& output, const Job& job) const {
        job.require_no_check(subject);
        read_up_to_damage(input, job, [&](Reader& readable) {
            const Fit fit = find(Sample::peek(readable), job);
            readable.take(fit.header_size);
            decrypt_judged(fit.keying(), readable, output, job, {},
                           {.cause = "a wrong passphrase, algorithm or count",
                            .fix = {"check the passphrase, then ", setting::kdf, " (this was ", kdf_of(fit), ")"},
                            .key_proven = fit.certainty != Certainty::none});
            job.found.cipher = fit.algorithm->name;
            job.found.choices = choices_of(fit);
        });
    }

private:
    [[nodiscard]] std::string kdf_of(const Fit& fit) const {
        return concat(fit.algorithm->name, ":", finder_->stated().count);
    }

    [[nodiscard]] Findings::Choices choices_of(const Fit& fit) const {
        const Algorithm& algorithm = *fit.algorithm;
        const bool stores_iv = fit.skips_iv || (algorithm.needs_iv() && !finder_->stated().iv);
        Findings::Choices choices{{&setting::kdf, kdf_of(fit)}};
        if (fit.skips_iv) {
            choices.emplace_back(&iv_generator, "");
        }
        if (fit.header_size == (stores_iv ? algorithm.stored_iv_size() : 0)) {
            choices.emplace_back(&setting::no_header, "");
        }
        return choices;
    }

    [[nodiscard]] Fit find(ByteView buffered, const Job& job) const {
        while (true) {
            const std::vector<Reading> readings = readings_of(job.keys, subject, {.normalises = true});
            std::optional<Fit> fit = finder_->find(buffered, readings, job.cap);
            if (!fit) {
                throw Error(Failure::data, "truncated: the data ends inside its salt or IV", "get a complete copy");
            }
            if (fit->certainty != Certainty::none) {
                announce(*fit, job);
                note_reading(job, readings[fit->reading]);
                return std::move(*fit);
            }
            // Binary plaintext shows no more than its padding.
            if (!must_be_text_ && fit->trial.ending != Ending::wrong) {
                return std::move(*fit);
            }
            if (!job.keys.ask_again()) {
                // Decrypting says more of a wrong length, or of the one algorithm that was named.
                if (finder_->stated().algorithms.size() > 1 && buffered.size() % 8 == 0) {
                    refuse_all(*fit);
                }
                return std::move(*fit);
            }
        }
    }

    void announce(const Fit& fit, const Job& job) const {
        const Stated& stated = finder_->stated();
        const Phrase options(setting::kdf, " ", kdf_of(fit), fit.skips_iv ? Phrase(" ", iv_generator) : "");
        if (fit.certainty == Certainty::likely && stated.algorithms.size() > 1) {
            job.doubt({options, " fits, but the value is too short to rule out luck"},
                      "give that option if it is right");
        } else if (fit.algorithm != stated.algorithms.front() || (fit.skips_iv && !stated.stores_iv)) {
            job.notes.tell({"these options fit: ", options});
        }
    }

    [[noreturn]] void refuse_all(const Fit& fallback) const {
        const Stated& stated = finder_->stated();
        throw Refusal(Failure::data,
                      {"wrong passphrase, it seems: none of ", stated.algorithms.size(),
                       " Jasypt algorithms gives text at a count of ", stated.count},
                      {"check the passphrase; for another count or a binary plaintext, name the algorithm, as in ",
                       setting::kdf, " ", kdf_of(fallback)});
    }

    std::shared_ptr<const Finder> finder_;
    // What is recognised as Jasypt's is ENC(...), and only its encryptor of strings writes that.
    bool must_be_text_;
};

Decrypter decrypter(const Settings& settings, Keyring& keys) { return ValueDecrypter(settings, keys); }

Facts inspect(Reader& input) {
    return {
        {"authenticated", false}, {"secret", "passphrase"}, {"salt", encode_hex(input.take_exactly(8, "its salt"))}};
}

constexpr std::array own_settings{&setting::kdf, &setting::salt,    &setting::salt_text, &setting::no_header,
                                  &setting::iv,  &setting::iv_text, &iv_generator};

} // namespace

const Format format{.name = "jasypt",
                    .settings = own_settings,
                    .armor = {is_armored, remove_armor, add_armor},
                    .decrypter = decrypter,
                    .encrypter = encrypter,
                    .inspect = inspect};

} // namespace lanecrypt::jasypt
