#include "formats/jasypt/algorithms.hpp"

#include "engine/registry.hpp"
#include "formats/jasypt/jasypt.hpp"

#include <algorithm>

namespace lanecrypt::jasypt {
namespace {

using Family = Kdf::Family;

// The commonest first: Jasypt's default, then that of jasypt-spring-boot 3.
constexpr auto every_algorithm = std::to_array<Algorithm>({
    {"PBEWithMD5AndDES", "des", 8, Family::pbkdf1, "md5"},
    {"PBEWithHMACSHA512AndAES_256", "aes-256", 32, Family::pbkdf2, "sha512"},
    {"PBEWithMD5AndTripleDES", "3des", 24, Family::sunjce_3des, "md5"},
    {"PBEWithSHA1AndDESede", "3des", 24, Family::pkcs12, "sha1"},
    {"PBEWithSHA1AndRC2_128", "rc2", 16, Family::pkcs12, "sha1"},
    {"PBEWithSHA1AndRC2_40", "rc2-40", 5, Family::pkcs12, "sha1"},
    {"PBEWithSHA1AndRC4_128", "rc4", 16, Family::pkcs12, "sha1"},
    {"PBEWithSHA1AndRC4_40", "rc4-40", 5, Family::pkcs12, "sha1"},
    {"PBEWithHMACSHA512AndAES_128", "aes-128", 16, Family::pbkdf2, "sha512"},
    {"PBEWithHMACSHA256AndAES_256", "aes-256", 32, Family::pbkdf2, "sha256"},
    {"PBEWithHMACSHA256AndAES_128", "aes-128", 16, Family::pbkdf2, "sha256"},
    {"PBEWithHMACSHA1AndAES_256", "aes-256", 32, Family::pbkdf2, "sha1"},
    {"PBEWithHMACSHA1AndAES_128", "aes-128", 16, Family::pbkdf2, "sha1"},
    {"PBEWithHMACSHA384AndAES_256", "aes-256", 32, Family::pbkdf2, "sha384"},
    {"PBEWithHMACSHA384AndAES_128", "aes-128", 16, Family::pbkdf2, "sha384"},
    {"PBEWithHMACSHA224AndAES_256", "aes-256", 32, Family::pbkdf2, "sha224"},
    {"PBEWithHMACSHA224AndAES_128", "aes-128", 16, Family::pbkdf2, "sha224"},
    {"PBEWithSHA256And256BitAES-CBC-BC", "aes-256", 32, Family::pkcs12, "sha256"},
    {"PBEWithSHA256And128BitAES-CBC-BC", "aes-128", 16, Family::pkcs12, "sha256"},
    {"PBEWithSHA256And192BitAES-CBC-BC", "aes-192", 24, Family::pkcs12, "sha256"},
    {"PBEWithSHAAnd256BitAES-CBC-BC", "aes-256", 32, Family::pkcs12, "sha1"},
    {"PBEWithSHAAnd128BitAES-CBC-BC", "aes-128", 16, Family::pkcs12, "sha1"},
    {"PBEWithSHAAnd192BitAES-CBC-BC", "aes-192", 24, Family::pkcs12, "sha1"},
    {"PBEWithHMACSHA512/256AndAES_256", "aes-256", 32, Family::pbkdf2, "sha512-256"},
    {"PBEWithHMACSHA512/256AndAES_128", "aes-128", 16, Family::pbkdf2, "sha512-256"},
    {"PBEWithHMACSHA512/224AndAES_256", "aes-256", 32, Family::pbkdf2, "sha512-224"},
    {"PBEWithHMACSHA512/224AndAES_128", "aes-128", 16, Family::pbkdf2, "sha512-224"},
});

constexpr std::string_view java_prefix = "pbewith";

// A KDF's name stands for all the algorithms that use it.
std::vector<const Algorithm*> algorithms_named(const std::optional<std::string>& name) {
    std::vector<const Algorithm*> found;
    std::vector<std::string> known;
    for (const Algorithm& algorithm : every_algorithm) {
        const std::string own =
            name && name->starts_with(java_prefix) ? std::string(algorithm.name) : algorithm.kdf(1).stem();
        if (!name || *name == lower_case(own)) {
            found.push_back(&algorithm);
        }
        if (std::ranges::count(known, own) == 0) {
            known.push_back(own);
        }
    }
    if (found.empty()) {
        // The nearest name would be another algorithm.
        throw Error(Failure::usage, concat("unknown Jasypt algorithm or KDF '", printable(name.value_or("")), "'"),
                    "choose one of " + join(known, ", "));
    }
    return found;
}

void narrow(std::vector<const Algorithm*>& algorithms, const SchemeChoice& choice, bool kdf_named) {
    const Algorithm& first = *algorithms.front();
    std::erase_if(algorithms, [&](const Algorithm* algorithm) {
        const Scheme scheme = algorithm->scheme();
        return choice.cipher.value_or(scheme.cipher) != scheme.cipher ||
               choice.mode.value_or(scheme.mode) != scheme.mode ||
               choice.padding.value_or(scheme.padding) != scheme.padding;
    });
    if (algorithms.empty()) {
        throw Refusal(Failure::usage,
                      {"no Jasypt algorithm has that cipher, mode and padding", kdf_named ? " with that KDF" : "", ": ",
                       first.name, ", for one, is ", first.scheme().name(), " with pkcs5"},
                      {"give just Java's name, as in ", setting::kdf, " ", first.name});
    }
}

} // namespace

std::vector<std::string> algorithm_names() { return names_in(every_algorithm); }

Scheme Algorithm::scheme() const {
    const CipherSpec spec = parse_cipher(cipher);
    return Scheme::checked(spec, ModeSpec{spec.cipher->is_stream() ? ModeKind::stream : ModeKind::cbc});
}

bool Algorithm::takes_salt_of(std::size_t size) const { return size == 8 || (size > 8 && digest != "md5"); }

Stated Stated::of(const Settings& settings) {
    constexpr std::uint32_t usual_count = 1000;
    const auto kdf_text = settings.text(setting::kdf);
    const StoredIv if_unused = settings.has(iv_generator) ? StoredIv::skipped : StoredIv::none;
    Stated stated{
        algorithms_named(kdf_text ? std::optional(lower_case(kdf_text->substr(0, kdf_text->find(':')))) : std::nullopt),
        kdf_text || settings.has(setting::cipher),
        Kdf::count_in(kdf_text.value_or("")).value_or(usual_count),
        fixed_salt(settings),
        fixed_iv(settings),
        !settings.has(setting::no_header),
        settings.has(iv_used) ? StoredIv::used : if_unused,
        settings.text(setting::charset).value_or("")};
    if (lower_case(settings.text(setting::cipher).value_or("")).starts_with(java_prefix)) {
        throw Refusal(Failure::usage, "that is Java's name for a cipher and a KDF together",
                      {"give it with ", setting::kdf});
    }
    narrow(stated.algorithms, SchemeChoice::of(settings), kdf_text.has_value());
    if (stated.stored_iv == StoredIv::used) {
        settings.allow_one_of({&setting::iv, &setting::iv_text, &iv_used});
        std::erase_if(stated.algorithms,
                      [](const Algorithm* algorithm) { return algorithm->cipher.starts_with("rc4"); });
        if (stated.algorithms.empty()) {
            throw Refusal(Failure::usage, "RC4 has no use for an IV", {"leave out ", iv_used});
        }
    }
    if (stated.iv) {
        settings.allow_one_of({&setting::iv, &setting::iv_text, &iv_generator});
        std::erase_if(stated.algorithms, [](const Algorithm* algorithm) { return !algorithm->needs_iv(); });
        if (stated.algorithms.empty()) {
            throw Refusal(Failure::usage, "that algorithm derives its own IV", {"leave out ", setting::iv});
        }
        stated.algorithms.front()->scheme().check_iv_size(stated.iv->size());
    }
    if (const auto& salt = stated.salt) {
        std::erase_if(stated.algorithms,
                      [&](const Algorithm* algorithm) { return !algorithm->takes_salt_of(salt->size()); });
        if (stated.algorithms.empty()) {
            throw Error(Failure::usage, concat("the salt is ", counted(salt->size(), "byte"), ", but Java takes 8"),
                        "give 16 hex digits, or for AES 32; of a longer fixed salt, Jasypt uses only that many");
        }
    }
    return stated;
}

Stated checked(const Settings& settings, Keyring& keys) {
    Stated stated = Stated::of(settings);
    if (keys.holds_key() && !keys.will_prompt()) {
        keys.passphrase(subject);
    }
    return stated;
}

Method::Method(const Algorithm& chosen, const Stated& said)
    : algorithm(&chosen), stated(&said), scheme(chosen.scheme()),
      derived_iv_size(chosen.needs_iv() ? 0 : scheme.usual_iv_size()) {}

StoredIv Method::usual_iv() const {
    const StoredIv if_needed = stated->iv ? StoredIv::none : StoredIv::used;
    return algorithm->needs_iv() ? if_needed : stated->stored_iv;
}

Secret Method::derive(std::span<const KdfInput> inputs, Cap cap) const {
    return algorithm->kdf(stated->count).derive_many(inputs, algorithm->key_size, derived_iv_size, cap);
}

ByteView Method::derived_at(const Secret& all, std::size_t index) const {
    const std::size_t size = algorithm->key_size + derived_iv_size;
    return all.view().subspan(index * size, size);
}

Keying Method::keying(ByteView derived, StoredIv use, ByteView stored_iv) const {
    const ByteView unstored = stated->iv ? *stated->iv : derived.subspan(algorithm->key_size);
    return {scheme, derived.first(algorithm->key_size), use == StoredIv::used ? stored_iv : unstored};
}

Choices Method::choices(StoredIv iv, bool stores_salt) const {
    Choices choices{{&setting::kdf, kdf_name()}};
    if (iv != StoredIv::none && !algorithm->needs_iv()) {
        choices.emplace_back(iv == StoredIv::used ? &iv_used : &iv_generator, "");
    }
    if (!stores_salt) {
        choices.emplace_back(&setting::no_header, "");
    }
    return choices;
}

Suspects Method::suspects() const {
    return {.cause = "a wrong passphrase, algorithm or count",
            .fix = {"check the passphrase, then ", setting::kdf, " (this was ", kdf_name(), ")"},
            .iv = stated->iv ? IvSource::given : IvSource::derived,
            .charset = stated->charset};
}

void Method::note_use(const Job& job) const {
    job.found.cipher = algorithm->name;
    job.found.kdf = kdf_name();
}

} // namespace lanecrypt::jasypt
