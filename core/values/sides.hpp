// The checked settings of the values that are read, and of those that are written. Each serves any number of files.
#pragma once

#include "formats/dispatch.hpp"
#include "values/values.hpp"

namespace lanecrypt::values {

struct ReadSide {
    // With no format named or `usual`, each value is to show its own.
    ReadSide(const Settings& given, Keyring& keys, const Format* usual);

    // Whether a value of hex digits may be taken for hex, since its content will bear that out.
    [[nodiscard]] bool detects_hex() const {
        return format == nullptr || format->recognise != nullptr || format->armor.recognise != nullptr;
    }

    Settings settings;
    const Format* format;
    Encoding encoding;
    mutable Decryption decryption;
};

struct Writing {
    Writing(const Format& format, Settings chosen, Keyring& keys)
        : settings(std::move(chosen)), encryption(format, settings, keys) {}

    Settings settings;
    Encryption encryption;
};

// Those of converted values follow from how each was made.
class WrittenSide {
public:
    // `old` is the format that is read, if that is known beforehand. With nothing to read, it is the one to write.
    WrittenSide(const Terms& side, const Terms* read, const Format* old);

    // For a value that came as plaintext, the origin is that of its neighbours, or is empty.
    [[nodiscard]] const Writing& writing_for(const Origin& origin) const;
    // What opens the values that are written. A usage error if these secrets couldn't.
    [[nodiscard]] std::unique_ptr<ReadSide> reader_of(const Settings& written, const Format* format) const;

    Settings settings;
    Keyring& keys;
    const Format* format;             // null until a value has shown it
    std::optional<Encoding> encoding; // empty if each value keeps its own

private:
    Settings old_;
    Keyring* old_keys_;
    mutable std::mutex mutex_;
    mutable std::map<Origin, Writing> writings_;
};

struct Conversion {
    bool is_embedded = false;
    bool keeps_done = false;
    LayoutMaker layout;
    std::optional<ReadSide> read;
    std::optional<WrittenSide> written;
    const Writing* usual = nullptr; // if it is known before any value is
};

} // namespace lanecrypt::values
