#include "formats/inventory.hpp"

#include "formats/common/many_values.hpp"
#include "formats/encrypted_input.hpp"
#include "formats/inventory/randomness.hpp"
#include "formats/inventory/signatures.hpp"
#include "formats/inventory/standing.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

using inventory::Probe;

template <typename Value>
Value fact_in(const Facts& facts, std::string_view name) {
    const auto fact = std::ranges::find(facts, name, &Fact::name);
    const Value* const value = fact == facts.end() ? nullptr : std::get_if<Value>(&fact->value);
    return value != nullptr ? *value : Value{};
}

Description describe_own(EncryptedInput& input) {
    Description file{.format = std::string(input.format().name), .facts = input.inspect(), .own = &input.format()};
    file.cipher = fact_in<std::string>(file.facts, "cipher");
    // OpenPGP hides the cipher of a message whose key is wrapped, but its writers use one cipher for both.
    const std::string cipher = file.cipher.empty() ? fact_in<std::string>(file.facts, "key_wrap_cipher") : file.cipher;
    if (fact_in<bool>(file.facts, "in_the_clear")) {
        file.standing = name_of(Standing::broken);
        return file;
    }
    file.standing = file.format == "age" ? "sound"
                                         : inventory::standing_of(cipher, fact_in<std::string>(file.facts, "kdf"),
                                                                  fact_in<bool>(file.facts, "authenticated"));
    return file;
}

Description describe_other(Probe& probe, std::string_view name) {
    const inventory::Sighted found = inventory::find_stranger(probe);
    if (found.stranger != nullptr && !found.stranger->standing.empty()) {
        const inventory::Stranger& stranger = *found.stranger;
        Description file{
            .format = std::string(stranger.name), .standing = stranger.standing, .opener = stranger.opener()};
        file.facts = {{"format", file.format}, {found.is_part ? "holds" : "what", std::string(stranger.what)}};
        if (!stranger.tool.empty()) {
            file.facts.push_back({"tool", std::string(stranger.tool)});
        }
        return file;
    }
    if (const auto encoding = found.stranger == nullptr ? inventory::random_encoding(probe, name) : std::nullopt) {
        return {"random", {{"format", "random"}, {"encoding", std::string(*encoding)}}, "unknown"};
    }
    return {"plain", {{"format", "plain"}}};
}

} // namespace

Description describe(Reader& file, std::string_view file_name, const Format* by_name) {
    Probe probe(file, Probe::Effort::thorough);
    std::optional<Description> found;
    const bool is_column = values::is_column(bytes_of(probe.text()));
    if (by_name != nullptr || (!is_column && EncryptedInput::has_signature(file))) {
        try {
            EncryptedInput input(file, by_name);
            found = describe_own(input);
        } catch (const Refusal& refusal) {
            // Armour may hold a key or a signature.
            if (refusal.cause != Cause::unrecognised) {
                throw;
            }
            if (file.size()) {
                file.seek(0);
            }
        }
    }
    Description description = found ? std::move(*found) : describe_other(probe, file_name);
    if (!description.standing.empty()) {
        description.facts.push_back({"standing", std::string(description.standing)});
    }
    return description;
}

std::string_view standing_of(std::string_view /*format*/, const Findings& found) {
    return inventory::standing_of(found.cipher, found.kdf, found.authenticated);
}

} // namespace lanecrypt
