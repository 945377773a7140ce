// Finds a file's format, and handles base64 for all of them.
#pragma once

#include "codec/base64.hpp"
#include "formats/format.hpp"

namespace lanecrypt {

const Format& format_named(std::string_view name);

// Refuses options that mean nothing to the format, then runs its own check.
void check_options(const Format& format, const FormatOptions& options, Direction direction, Keyring& keys);

// Runs `write` on the output, through base64 if asked.
void with_armor(const Format& format, bool armor, Sink& output, const std::function<void(Sink&)>& write);
void encrypt_as(const Format& format, Source& input, Sink& output, const Job& job);

// An encrypted input whose format and encoding have been settled.
class EncryptedInput {
public:
    // With no `format` given, one without a signature is a data error.
    EncryptedInput(Source& source, const Format* format, bool armor);

    [[nodiscard]] const Format& format() const { return *format_; }
    [[nodiscard]] bool armored() const { return decoded_.has_value(); }
    Reader& reader() { return decoded_ ? *decoded_ : plain_; }

    void decrypt(Sink& output, const Job& job);
    Facts inspect();

private:
    const Format* format_;
    Reader plain_;
    std::optional<Base64Source> base64_;
    std::optional<Reader> decoded_;
};

} // namespace lanecrypt
