// Encrypted files and values that no format of lanecrypt recognises by itself.
#pragma once

#include "base/refusal.hpp"
#include "formats/inventory/probe.hpp"

namespace lanecrypt::inventory {

struct Stranger {
    std::string_view name;
    std::string_view what;
    std::string_view tool;           // empty if lanecrypt opens it, given the right options
    std::string_view standing;       // empty if it isn't encrypted
    const Setting* layout = nullptr; // in which lanecrypt reads such values
    bool has_preset = false;         // of the same name

    // As in "open it with vim".
    [[nodiscard]] Phrase opener() const;
};

struct Sighted {
    const Stranger* stranger = nullptr;
    bool is_part = false; // of a text that holds other things too
};

Sighted find_stranger(Probe& file);

} // namespace lanecrypt::inventory
