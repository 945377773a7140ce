// What a file is, and how far it can still be trusted.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

struct Description {
    enum class Kind : std::uint8_t {
        plain,
        random,       // it has no signature, and may be raw ciphertext
        encrypted,    // all of it, or each line
        holds_values, // among other text
    };

    Kind kind = Kind::plain;
    Facts facts{};                // with the format and the standing
    std::optional<Choices> way{}; // the settings under which lanecrypt may open it

    // Empty if there is no such fact.
    [[nodiscard]] std::string text(std::string_view name) const;
    void set(std::string_view name, decltype(Fact::value) value);
    // Whether there is a way, and a secret of the kind that it takes.
    [[nodiscard]] bool may_open_with(Keyring& keys) const;
};

// Afterwards the file stands anywhere. A damaged header of lanecrypt's own formats is a data error.
Description describe(Reader& file, std::string_view file_name, const Format* by_name = nullptr);

// "sound", "legacy", "broken" or "unknown", by what a reader or a writer has found. If it `failed`, it may not have
// reached the file's integrity check.
std::string_view standing_of(std::string_view format, const Findings& found, bool failed = false);

} // namespace lanecrypt
