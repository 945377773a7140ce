#include "formats/openssl/openssl.hpp"

#include "base/hex.hpp"
#include "formats/common/weakness.hpp"
#include "formats/openssl/salting.hpp"
#include "formats/openssl/search.hpp"
#include "formats/openssl/stated_key.hpp"

#include <algorithm>

namespace lanecrypt::openssl {
namespace {

constexpr std::string_view default_kdf = "pbkdf2-sha256:10000";

constexpr std::array own_settings{&setting::kdf,     &setting::salt,      &setting::salt_text, &salt_size,
                                  &no_salt,          &setting::no_header, &setting::key_size,  &setting::iv,
                                  &setting::iv_text, &setting::offset,    &setting::length};

bool recognise(FileStart start) { return text_of(start.bytes).starts_with(magic); }

void warn_of_salt(const Job& job, const Salting& salting, const Kdf& kdf) {
    constexpr std::size_t longest_saltlen = 16;
    if (salting.size == 0 || salting.size == Salting::usual_size) {
        return;
    }
    job.notes.warn_once(kdf.family == Kdf::Family::pbkdf2 && salting.size <= longest_saltlen
                            ? concat("openssl enc reads this only from version 3.2, and with -saltlen ", salting.size)
                            : concat("openssl enc can't read this: its salt is 8 bytes, or with PBKDF2 and -saltlen up "
                                     "to 16, and this one is ",
                                     salting.size));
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
        throw Refusal(Failure::usage, {lock.user, " needs a passphrase, not a key"},
                      {"what openssl enc writes under a key is raw data: use ", setting::raw});
    }
    const Kdf kdf = stated.kdf.value_or(Kdf::parse(default_kdf));
    if (!stated.trailing_cr) {
        check_read_alike(keys, "openssl enc -pass file:", lock.habits);
    }
    const bool has_header = !settings.has(no_salt) && !settings.has(setting::no_header);
    return [=, lacking = lacking_in_openssl(recipe, kdf)](Sink& output, const Job& job) {
        const Bytes salt = salting.fixed.value_or(random_bytes(salting.size));
        const Secret passphrase = stated.as_taken(job.keys.passphrase(lock.user));
        const Secret derived = kdf.derive(passphrase.view(), salt, recipe.derived_size(), 0, job.cap);
        if (!lacking.empty()) {
            job.notes.warn_once({"openssl enc lacks ", lacking, ", so this is for other programs"});
        }
        warn_of_salt(job, salting, kdf);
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

Scheme scheme_for_key(const Settings& settings, ByteView key) {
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
    ByteRange::of(settings).check(scheme);
    return scheme;
}

// The key and IV are those that openssl enc -p prints. The salt is then of no use.
Decrypter decrypter_by_key(const Settings& settings, Keyring& keys) {
    std::map<std::size_t, Scheme> schemes; // by the size of the key
    for (const Keyring::Entry* const key : keys.all(Keyring::Kind::key)) {
        schemes.emplace(key->bytes.size(), scheme_for_key(settings, key->bytes.view()));
    }
    return [schemes, salting = Salting::of(settings), iv = fixed_iv(settings).value_or(Bytes{}),
            range = ByteRange::of(settings),
            padding_stated = settings.has(setting::padding)](Reader& input, Sink& output, const Job& job) {
        job.require_no_check(lock.user);
        if (recognise({input.peek(magic.size())})) {
            std::ignore = salting.read(input);
        }
        const double choice_bits = bits_to_choose(job.keys, Keyring::Kind::key);
        std::optional<Keying> keying;
        if (!try_keys(job, lock.user, [&](ByteView key) {
                keying = {schemes.at(key.size()), key, iv};
                const ByteView start = choice_bits > 0 ? Sample::peek(input) : ByteView{};
                return choice_bits == 0 ||
                       is_clear(Sample(start).judge(*keying, job.cap), keying->scheme, start.size(), choice_bits);
            })) {
            throw Error(Failure::data, "wrong key, it seems: none of them clearly fits", "give the one key alone");
        }
        decrypt_judged(*keying, input, output, job, range, {.padding_stated = padding_stated});
    };
}

class PassphraseDecrypter {
public:
    explicit PassphraseDecrypter(const Settings& settings)
        : salting_(Salting::of(settings)), stated_(Stated::of(settings)), range_(ByteRange::of(settings)),
          charset_(settings.text(setting::charset).value_or("")) {
        if (stated_.choice.cipher) {
            recipe_ = stated_.with_defaults();
            range_.check(recipe_->scheme);
        }
        if (!recipe_ || !stated_.kdf) {
            finder_ = std::make_shared<Finder>(stated_);
        }
    }

    void operator()(Reader& input, Sink& output, const Job& job) const {
        job.require_no_check(lock.user);
        std::vector<Bytes> salts{salting_.read(input)};
        if (const auto other = salting_.filled_or_cut(); other && salts.front() != *other) {
            salts.push_back(*other);
        }
        read_up_to_damage(input, job, [&](Reader& ciphertext) {
            const Subject file{stated_, salts, Sample::peek(ciphertext), job, *foresight_};
            if (finder_) {
                decrypt_as_found(finder_->find(file), ciphertext, output, job);
            } else {
                decrypt_as_stated(stated_key(file, *recipe_), ciphertext, output, job);
            }
        });
    }

private:
    void decrypt_as_stated(const Secret& derived, Reader& input, Sink& output, const Job& job) const {
        decrypt_judged(recipe_->keying(derived.view(), stated_.iv), input, output, job, range_,
                       {.cause = "a wrong passphrase, cipher or KDF",
                        .fix = {"check the passphrase, or leave out ", Brief{setting::cipher}, " and ", setting::kdf,
                                " to search for the settings"},
                        .padding_stated = stated_.choice.padding.has_value(),
                        .charset = charset_});
    }

    void decrypt_as_found(const Fit& fit, Reader& input, Sink& output, const Job& job) const {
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
    std::string charset_;
    std::optional<Recipe> recipe_;
    std::shared_ptr<Foresight> foresight_ = std::make_shared<Foresight>();
    std::shared_ptr<const Finder> finder_; // unless both cipher and KDF are stated
};

Decrypter decrypter(const Settings& settings, Keyring& keys) {
    return keys.holds_key() && !keys.holds(Keyring::Kind::passphrase) ? decrypter_by_key(settings, keys)
                                                                      : PassphraseDecrypter(settings);
}

// Left open, these would be searched for, and a search may refuse plaintext that looks random.
void reading_back(Settings& written, Keyring& /*keys*/) {
    if (!written.has(setting::cipher)) {
        written.add(setting::cipher, "aes-256");
    }
    if (!written.has(setting::kdf)) {
        written.add(setting::kdf, std::string(default_kdf));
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
