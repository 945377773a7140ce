#include "formats/openssl/openssl.hpp"

#include "base/hex.hpp"
#include "formats/common/sample.hpp"
#include "formats/common/weakness.hpp"
#include "formats/openssl/salting.hpp"
#include "formats/openssl/search.hpp"

#include <algorithm>

namespace lanecrypt::openssl {
namespace {

constexpr std::string_view subject = "the openssl format";
// -pass file: reads up to 1,023 bytes of a line, and -kfile up to 127.
constexpr Habits habits{.keeps_line = true, .cuts = {1023, 127}};

constexpr std::array own_settings{&setting::kdf,     &setting::salt,      &setting::salt_text, &salt_size,
                                  &no_salt,          &setting::no_header, &setting::key_size,  &setting::iv,
                                  &setting::iv_text, &setting::offset,    &setting::length};

bool recognise(FileStart start) { return text_of(start.bytes).starts_with(magic); }

void warn_of_salt(const Job& job, const Salting& salting, const Kdf& kdf) {
    constexpr std::size_t longest_saltlen = 16;
    if (salting.size == 0 || salting.size == Salting::usual_size) {
        return;
    }
    job.notes.warn_once(kdf.pbkdf2_count > 0 && salting.size <= longest_saltlen
                            ? concat("openssl enc reads this only from version 3.2, and with -saltlen ", salting.size)
                            : concat("openssl enc can't read this: its salt is 8 bytes, or with PBKDF2 and -saltlen up "
                                     "to 16, and this one is ",
                                     salting.size));
}

void warn_of_passphrase(const Job& job) {
    const ByteView used = job.keys.passphrase(subject);
    const ByteView saved = job.keys.all(Keyring::Kind::passphrase).back()->saved.view();
    const ByteView theirs = saved.first(std::min({saved.size(), text_of(saved).find('\0'), habits.cuts[0]}));
    if (!saved.empty() && !equal_in_constant_time(theirs, used)) {
        job.notes.warn_once("openssl enc -pass file: would read another passphrase from this file: it keeps a CR and a "
                            "byte-order mark, and stops at a zero byte or after 1,023 bytes");
    }
}

Encrypter encrypter(const Settings& settings, Keyring& keys) {
    const Salting salting = Salting::of(settings);
    const Stated stated = Stated::of(settings);
    if (stated.wrap != nullptr) {
        throw Refusal(Failure::usage, "lanecrypt reads the key wraps of openssl enc but doesn't write them",
                      {"give another ", setting::cipher});
    }
    const Recipe recipe = stated.with_defaults();
    if (keys.holds_key()) {
        throw Refusal(Failure::usage, {subject, " needs a passphrase, not a key"},
                      {"what openssl enc writes under a key is raw data: use ", setting::raw});
    }
    const Kdf kdf = stated.kdf.value_or(Kdf::parse("pbkdf2-sha256:10000"));
    const bool has_header = !settings.has(no_salt) && !settings.has(setting::no_header);
    return [=, lacking = lacking_in_openssl(recipe, kdf)](Sink& output, const Job& job) {
        const Bytes salt = salting.fixed.value_or(random_bytes(salting.size));
        const Secret derived = kdf.derive(job.keys.passphrase(subject), salt, recipe.derived_size());
        if (!lacking.empty()) {
            job.notes.warn_once({"openssl enc lacks ", lacking, ", so this is for other programs"});
        }
        warn_of_salt(job, salting, kdf);
        if (!kdf.trailing_cr) {
            warn_of_passphrase(job);
        }
        if (salting.fixed) {
            check_shared_start(job, recipe.scheme);
        }
        if (has_header) {
            output.write(bytes_of(magic));
            output.write(salt);
        }
        return encrypt_bare(recipe.keying(derived.view(), stated.iv), output, job);
    };
}

// The key and IV are those that openssl enc -p prints. The salt is then of no use.
Decrypter decrypter_by_key(const Settings& settings, ByteView key) {
    const Salting salting = Salting::of(settings);
    Stated stated = Stated::of(settings, key.size());
    if (!stated.choice.cipher || stated.kdf) {
        throw Refusal(Failure::usage,
                      stated.kdf ? Phrase(setting::kdf, " needs a passphrase, not a key")
                                 : Phrase("an openssl file doesn't name its cipher"),
                      {"with a key give ", Brief{setting::cipher}, " and ", setting::iv, ", as in ",
                       Brief{setting::cipher}, " aes-256-cbc; otherwise give its passphrase"});
    }
    stated.choice.cipher->check_key_size(key.size());
    stated.key_size = key.size();
    const Scheme scheme = stated.with_defaults().scheme;
    if (!stated.iv && scheme.usual_iv_size() > 0) {
        throw Refusal(Failure::usage, "an openssl file doesn't hold its IV",
                      {"give ", setting::iv, " HEX too; openssl prints it with the key"});
    }
    const ByteRange range = ByteRange::of(settings);
    range.check(scheme);
    return [=, iv = stated.iv.value_or(Bytes{})](Reader& input, Sink& output, const Job& job) {
        job.require_no_check(subject);
        if (recognise({input.peek(magic.size())})) {
            std::ignore = salting.read(input);
        }
        decrypt_judged({scheme, key, iv}, input, output, job, range,
                       {.padding_stated = stated.choice.padding.has_value()});
    };
}

class PassphraseDecrypter {
public:
    explicit PassphraseDecrypter(const Settings& settings)
        : salting_(Salting::of(settings)), stated_(Stated::of(settings)), range_(ByteRange::of(settings)) {
        if (stated_.choice.cipher) {
            recipe_ = stated_.with_defaults();
            range_.check(recipe_->scheme);
        }
        if (!recipe_ || !stated_.kdf) {
            finder_ = std::make_shared<Finder>(stated_);
        }
    }

    void operator()(Reader& input, Sink& output, const Job& job) const {
        job.require_no_check(subject);
        const Bytes salt = salting_.read(input);
        read_up_to_damage(input, job, [&](Reader& ciphertext) {
            if (recipe_ && stated_.kdf) {
                decrypt_as_stated(*recipe_, *stated_.kdf, salt, ciphertext, output, job);
            } else {
                decrypt_as_found(salt, ciphertext, output, job);
            }
        });
    }

private:
    [[nodiscard]] std::vector<Attempt> attempts_with(const Bytes& salt, const Job& job) const {
        std::vector<Attempt> attempts;
        for (Reading& reading : readings_of(job.keys, subject, habits)) {
            attempts.push_back({std::move(reading), salt});
        }
        if (const auto other = salting_.filled_or_cut(); other && salt != *other) {
            Secret plain(attempts.front().reading.bytes.view());
            attempts.push_back(
                {{std::move(plain), "with the salt filled or cut to 8 bytes, as openssl enc -S does"}, *other});
        }
        return attempts;
    }

    void decrypt_as_stated(const Recipe& recipe, const Kdf& kdf, const Bytes& salt, Reader& input, Sink& output,
                           const Job& job) const {
        const auto attempts = attempts_with(salt, job);
        const Secret derived = best_derivation(recipe, kdf, stated_.iv, Sample::peek(input), attempts, job);
        decrypt_judged(recipe.keying(derived.view(), stated_.iv), input, output, job, range_,
                       {"a wrong passphrase, cipher or KDF",
                        {"check the passphrase, or leave out ", Brief{setting::cipher}, " and ", setting::kdf,
                         " to search for the settings"},
                        stated_.choice.padding.has_value()});
    }

    void decrypt_as_found(const Bytes& salt, Reader& input, Sink& output, const Job& job) const {
        const Fit fit = finder_->find(Sample::peek(input), [&] { return attempts_with(salt, job); }, job);
        if (const auto* const recipe = std::get_if<Recipe>(&fit.cipher)) {
            decrypt_judged(recipe->keying(fit.derived.view(), stated_.iv), input, output, job, range_,
                           {.padding_stated = stated_.choice.padding.has_value(), .key_proven = true});
        } else {
            WindowSink window(output, range_.offset, range_.length.value_or(unlimited));
            std::get<const KeyWrap*>(fit.cipher)->unwrap_all(fit.derived.view(), input, window, job);
        }
    }

    Salting salting_;
    Stated stated_;
    ByteRange range_;
    std::optional<Recipe> recipe_;
    std::shared_ptr<const Finder> finder_; // unless both cipher and KDF are stated
};

Decrypter decrypter(const Settings& settings, Keyring& keys) {
    return keys.holds_key() ? decrypter_by_key(settings, keys.key(subject)) : PassphraseDecrypter(settings);
}

// Left open, these would be searched for, and a search may refuse plaintext that looks random.
void reading_back(Settings& written, Keyring& /*keys*/) {
    if (!written.has(setting::cipher)) {
        written.add(setting::cipher, "aes-256");
    }
    if (!written.has(setting::kdf)) {
        written.add(setting::kdf, "pbkdf2-sha256:10000");
    }
}

Facts inspect(Reader& input) {
    Facts facts{{"authenticated", false}, {"secret", "passphrase"}};
    if (text_of(input.peek(magic.size())) == magic) {
        facts.push_back({"salt", encode_hex(Salting{}.read(input))});
    }
    if (const auto size = input.remaining()) {
        facts.push_back({"ciphertext_size", *size});
    }
    return facts;
}

} // namespace

const Format format{.name = "openssl",
                    .settings = own_settings,
                    .recognise = recognise,
                    .decrypter = decrypter,
                    .encrypter = encrypter,
                    .inspect = inspect,
                    .reading_back = reading_back};

} // namespace lanecrypt::openssl
