// The settings of the values that are written. Those of converted values follow from how each was made.
#pragma once

#include "formats/raw/recipe.hpp"
#include "values/value.hpp"
#include "values/values.hpp"

namespace lanecrypt::values {

struct Writing {
    Writing(const Format& format, const Settings& settings, Keyring& keys);

    Encryption encryption;
    std::optional<raw::Recipe> recipe; // of raw values
};

// Serves any number of files at once.
class WrittenSide {
public:
    // `usual` is the format that is written if none is named, where that is known beforehand.
    WrittenSide(const Terms& side, const Terms* read, const Format* usual);

    // For a value that came as plaintext, the origin is empty.
    [[nodiscard]] const Writing& writing_for(const Origin& origin) const;
    // Empty if each value keeps its own.
    [[nodiscard]] std::optional<Encoding> encoding() const { return encoding_; }

private:
    [[nodiscard]] Settings inherited(const Origin& origin) const;

    Settings settings_;
    Keyring& keys_;
    Settings old_;
    bool old_has_key_;
    const Format* format_ = nullptr;
    std::optional<Encoding> encoding_;
    mutable std::mutex mutex_;
    mutable std::map<Origin, Writing> writings_;
};

} // namespace lanecrypt::values
