#include "formats/inventory.hpp"

#include "formats/catalogue.hpp"
#include "formats/common/many_values.hpp"
#include "formats/encrypted_input.hpp"
#include "formats/inventory/randomness.hpp"
#include "formats/inventory/signatures.hpp"
#include "formats/inventory/standing.hpp"
#include "formats/jasypt/jasypt.hpp"
#include "formats/openpgp/openpgp.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

using inventory::Probe;
using Kind = Description::Kind;

template <typename Value>
Value fact_in(const Facts& facts, std::string_view name) {
    const auto fact = std::ranges::find(facts, name, &Fact::name);
    const Value* const value = fact == facts.end() ? nullptr : std::get_if<Value>(&fact->value);
    return value != nullptr ? *value : Value{};
}

Description describe_message(Source& message, const Format* by_name, const Format* likely = nullptr) {
    EncryptedInput input(message, by_name, {}, likely);
    Description file{Kind::encrypted, input.inspect(), Choices{}};
    // OpenPGP hides the cipher of a message whose key is wrapped, but its writers use one cipher for both.
    Findings found;
    found.cipher = file.text(file.text("cipher").empty() ? "key_wrap_cipher" : "cipher");
    found.authenticated = fact_in<bool>(file.facts, "authenticated");
    found.kdf = file.text("kdf");
    file.set("standing", std::string(standing_of(input.format().name, found)));
    if (&input.format() == &openpgp::format && file.text("integrity") == "none") {
        file.way = Choices{{&openpgp::allow_unauthenticated, ""}};
    }
    return file;
}

// Empty unless it is one of ours, in hex or base64.
std::optional<Description> describe_value(std::string_view line) {
    MemorySource source(bytes_of(line));
    Reader value(source);
    try {
        if (encoding_in(bytes_of(line)) != Encoding::binary && EncryptedInput::has_signature(value)) {
            return describe_message(value, nullptr);
        }
    } catch (const Error&) {
        return std::nullopt; // the first line of a longer message
    }
    return std::nullopt;
}

// A column is as weak as the weakest value at its start.
std::optional<Description> describe_column(const Probe& file) {
    std::optional<Description> weakest;
    std::size_t count = 0;
    for (const std::string_view line : file.lines()) {
        auto value = describe_value(line);
        if (!value && count < 2) {
            return std::nullopt;
        }
        ++count;
        if (value && (!weakest || inventory::is_weaker(value->text("standing"), weakest->text("standing")))) {
            weakest = std::move(value);
        }
    }
    if (count < 2 || !weakest || !weakest->way) {
        return std::nullopt;
    }
    std::erase_if(weakest->facts,
                  [](const Fact& fact) { return is_listed(fact.name, "salt ciphertext_size plaintext_size", " "); });
    weakest->set("holds", "a value on each line");
    weakest->way->emplace_back(&values::lines, "");
    return weakest;
}

Description describe_stranger(const inventory::Sighted& found, const Probe& probe) {
    const inventory::Stranger& stranger = *found.stranger;
    Description file{found.is_part ? Kind::holds_values : Kind::encrypted,
                     {{"format", std::string(stranger.name)},
                      {found.is_part ? "holds" : "what", std::string(stranger.what)},
                      {"standing", std::string(stranger.standing)}}};
    file.set("tool", std::string(stranger.tool.empty() ? "lanecrypt" : stranger.tool));
    if (stranger.layout == &values::embedded) {
        file.way = Choices{{&values::embedded, ""}};
    } else if (stranger.layout != nullptr && !found.is_part) {
        Choices& way = file.way.emplace();
        if (stranger.has_preset) {
            way.emplace_back(&setting::preset, stranger.name);
        }
        if (probe.lines().size() > 1) {
            way.emplace_back(&values::lines, "");
        }
    }
    return file;
}

Description describe_unsigned(const Probe& probe, std::string_view name) {
    const auto encoding = inventory::random_encoding(probe, name);
    Description file{encoding ? Kind::random : Kind::plain,
                     {{"format", encoding ? "random" : "plain"}, {"standing", "unknown"}}};
    if (encoding) {
        file.set("encoding", std::string(*encoding));
    }
    // Jasypt's values have no signature, but they are text, and a passphrase can find their settings.
    if (encoding && encoding != "binary") {
        file.way = Choices{{&setting::format, std::string(jasypt::format.name)}};
        if (inventory::has_line_values(probe.lines())) {
            file.way->emplace_back(&values::lines, "");
        }
    }
    return file;
}

} // namespace

std::string Description::text(std::string_view name) const { return fact_in<std::string>(facts, name); }

void Description::set(std::string_view name, decltype(Fact::value) value) {
    const auto fact = std::ranges::find(facts, name, &Fact::name);
    (fact != facts.end() ? *fact : facts.emplace_back(Fact{std::string(name), false})).value = std::move(value);
}

bool Description::may_open_with(Keyring& keys) const {
    const std::string secret = text("secret");
    const bool has_recipients = secret == "identity" || !text("key_ids").empty();
    return way && ((secret == "key" && keys.holds_key()) || (has_recipients && keys.holds(Keyring::Kind::identity)) ||
                   ((secret.empty() || secret == "passphrase") && keys.count(Keyring::Kind::passphrase) > 0));
}

Description describe(Reader& file, std::string_view file_name, const Format* by_name) {
    Probe probe(file, Probe::Effort::thorough);
    if (auto column = by_name == nullptr ? describe_column(probe) : std::nullopt) {
        return std::move(*column);
    }
    const Format* const likely = likely_format(file_name);
    if (by_name != nullptr ||
        (!values::is_column(bytes_of(probe.text())) && EncryptedInput::has_signature(file, likely))) {
        try {
            return describe_message(file, by_name, likely);
        } catch (const Refusal& refusal) {
            // Armour may hold a key or a signature.
            if (refusal.cause != Cause::unrecognised || by_name != nullptr) {
                throw;
            }
            if (file.size()) {
                file.seek(0);
            }
        }
    }
    const inventory::Sighted found = inventory::find_stranger(probe);
    if (found.stranger == nullptr) {
        return describe_unsigned(probe, file_name);
    }
    if (found.stranger->standing.empty()) {
        return {Kind::plain,
                {{"format", "plain"}, {"what", std::string(found.stranger->what)}, {"standing", "unknown"}}};
    }
    return describe_stranger(found, probe);
}

std::string_view standing_of(std::string_view format, const Findings& found, bool failed) {
    // The standards for key files offer no authenticated cipher, and a key is checked when it is used.
    const bool holds_keys = std::ranges::any_of(
        all_formats(), [&](const Format* known) { return known->name == format && known->holds_keys; });
    const std::string_view standing =
        inventory::standing_of(found.cipher, found.kdf, found.authenticated || holds_keys || failed);
    return failed && standing == "sound" ? "unknown" : standing;
}

} // namespace lanecrypt
