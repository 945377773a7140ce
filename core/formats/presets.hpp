// Known programs' recipes for a passphrase, as rows of data over the general settings.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

struct Preset {
    enum class When : std::uint8_t { always, block_cipher, stream_cipher, whole_blocks, text };

    struct Choice {
        const Setting* setting;
        std::string_view value{};
        When when = When::always;
    };

    // What the program means by a name of a cipher or a mode, where lanecrypt would mean something else.
    struct Synonym {
        std::string_view theirs;
        std::string_view ours;
    };

    std::string_view name;
    std::string_view program;
    std::vector<Choice> settings; // the cipher and the mode come before those that depend on them
    std::vector<Synonym> synonyms{};
    const Format* format = nullptr; // for a program whose layout needs code

    [[nodiscard]] Phrase meaning() const;
};

const std::vector<Preset>& all_presets();
// Adds what the named preset stands for, where the user hasn't chosen otherwise. Null if none is named.
const Preset* apply_preset(Settings& settings);

// Whether the settings hold this one, or another way of saying the same.
bool settles(const Settings& settings, const Setting& setting);

} // namespace lanecrypt
