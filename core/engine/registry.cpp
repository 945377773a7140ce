#include "engine/registry.hpp"

#include "base/commands.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>

#define LANECRYPT_CIPHER_FOLDER(folder)                                                                                \
    namespace lanecrypt::folder {                                                                                      \
    std::span<const Cipher> ciphers();                                                                                 \
    }
#include "cipher_folders.inc"
#undef LANECRYPT_CIPHER_FOLDER

namespace lanecrypt {
namespace {

// Names separated by spaces, and what to say of them.
struct Advice {
    std::string_view names;
    std::string_view text;
};

// With a library that has each.
constexpr std::array<Advice, 3> missing_ciphers{{
    {"hc mars panama rabbit rc6 shacal2 simon skipjack sosemanuk speck tea threefish xxtea", "Crypto++"},
    {"chacha20-poly1305 salsa20 xchacha20 xsalsa20", "libsodium"},
    {"kasumi noekeon", "Botan 2"},
}};

// Names that other tools give to one of several ciphers here. A guess would give wrong output.
constexpr std::array<Advice, 4> unclear_names{{
    {"rijndael-128 rijndael128", "that is AES: choose aes-128, aes-192 or aes-256 by the size of the key"},
    {"rijndael", "choose aes-128, aes-192 or aes-256, or for a larger block rijndael-192 or rijndael-256"},
    {"cast-256", "choose cast256, or cast256-mcrypt for data from PHP or mcrypt"},
    {"saferplus", "choose safer+, or safer+-mcrypt for data from PHP or mcrypt"},
}};

constexpr std::size_t longest_name = 40;

bool is_letter(char c) { return c >= 'a' && c <= 'z'; }

bool answers_to(const Cipher& cipher, std::string_view name) {
    return cipher.name == name || is_listed(name, cipher.aliases, " ");
}

CipherSpec with_rounds(const Cipher& cipher, std::string_view digits) {
    if (cipher.rounds.fixed()) {
        throw Error(Failure::usage, concat(cipher.name, " has a fixed number of ", cipher.parameter),
                    concat("write just ", cipher.name));
    }
    const auto rounds = parse_number(digits);
    if (!rounds || *rounds > cipher.rounds.most || !cipher.rounds.holds(*rounds)) {
        throw Error(Failure::usage, concat(cipher.name, " can't have '", printable(digits), "' ", cipher.parameter),
                    "it takes " + cipher.rounds.describe());
    }
    return {&cipher, static_cast<unsigned>(*rounds)};
}

// A size or a mode may follow the name, as in "speck128" or "rc6-cbc".
const Advice* find_missing(std::string_view name) {
    const std::string lower = lower_case(name.substr(0, longest_name));
    for (std::size_t end = 1; end <= lower.size(); ++end) {
        if (end < lower.size() && is_letter(lower[end])) {
            continue;
        }
        for (const Advice& missing : missing_ciphers) {
            if (is_listed(lower.substr(0, end), missing.names, " ")) {
                return &missing;
            }
        }
    }
    return nullptr;
}

std::string_view first_word(std::string_view name) { return {name.begin(), std::ranges::find_if_not(name, is_letter)}; }

std::string without_punctuation(std::string_view name) {
    std::string kept(name);
    std::erase_if(kept, [](char c) { return c == '-' || c == '_' || c == ' '; });
    return kept;
}

// The ciphers whose names are `word`, a dash and more, with the one named just `word` if there are such.
std::vector<std::string> family_of(std::string_view word) {
    std::vector<std::string> family;
    for (const Cipher* cipher : all_ciphers()) {
        if (cipher->name == word || cipher->name.starts_with(concat(word, "-"))) {
            family.emplace_back(cipher->name);
        }
    }
    return family.size() == 1 && family.front() == word ? std::vector<std::string>{} : family;
}

// One letter turns "aes" into "des", so a short name counts as a slip only if it has just the same letters.
bool is_slip_for(std::string_view name, std::string_view known) {
    return name.size() >= 5 ? name.front() == known.front() : std::ranges::is_permutation(name, known);
}

// Never leads from one cipher to another that merely has a similar name.
Phrase advice_on_unknown(std::string_view name) {
    for (const Advice& unclear : unclear_names) {
        if (is_listed(name, unclear.names, " ")) {
            return std::string(unclear.text);
        }
    }
    std::vector<std::string> known;
    for (const Cipher* cipher : all_ciphers()) {
        if (without_punctuation(name) == without_punctuation(cipher->name)) {
            return concat("did you mean '", cipher->name, "'?");
        }
        known.emplace_back(cipher->name);
    }
    if (const auto family = family_of(first_word(name)); !family.empty()) {
        return "choose " + join(family, " or ");
    }
    const auto nearest = nearest_name(name, known);
    return nearest && is_slip_for(name, *nearest) ? Phrase("did you mean '", *nearest, "'?")
                                                  : Phrase(command::list, " shows the ciphers");
}

} // namespace

const std::vector<const Cipher*>& all_ciphers() {
    static const std::vector<const Cipher*> list = [] {
        std::vector<const Cipher*> found;
        const auto add = [&](std::span<const Cipher> ciphers) {
            for (const Cipher& cipher : ciphers) {
                found.push_back(&cipher);
            }
        };
#define LANECRYPT_CIPHER_FOLDER(folder) add(folder::ciphers());
#include "cipher_folders.inc"
        return found;
    }();
    return list;
}

std::optional<CipherSpec> find_cipher(std::string_view name) {
    const std::size_t slash = name.find('/');
    const std::string stem = lower_case(name.substr(0, slash));
    for (const Cipher* cipher : all_ciphers()) {
        if (answers_to(*cipher, stem)) {
            return slash == std::string_view::npos ? CipherSpec::usual(*cipher)
                                                   : with_rounds(*cipher, name.substr(slash + 1));
        }
    }
    return std::nullopt;
}

bool is_missing_cipher(std::string_view name) { return find_missing(name) != nullptr; }

CipherSpec parse_cipher(std::string_view name) {
    if (const auto spec = find_cipher(name)) {
        return *spec;
    }
    if (const Advice* missing = find_missing(name)) {
        throw Error(Failure::usage, concat(printable(name), " is a known cipher that lanecrypt does not support"),
                    concat("the library ", missing->text, " has it"));
    }
    const std::string_view stem = name.substr(0, name.find('/'));
    throw Refusal(Failure::usage, concat("unknown cipher '", printable(stem), "'"),
                  advice_on_unknown(lower_case(stem)));
}

} // namespace lanecrypt
