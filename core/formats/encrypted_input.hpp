// Recognises a file, and takes off its encoding.
#pragma once

#include "codec/mended_base64.hpp"
#include "codec/unicode.hpp"
#include "formats/common/choices.hpp"

namespace lanecrypt {

// An input whose format has been settled. Its byte-order mark, UTF-16, hex, base64 and armour come off here, so a
// format sees none of them.
class EncryptedInput {
public:
    // With no format named, one without a signature is a data error. A signature outranks the encoding. Of the
    // `likely` format, a weak one is enough.
    EncryptedInput(Source& source, const Format* named, std::optional<Encoding> encoding = {},
                   const Format* likely = nullptr);
    // Reads nothing from the file.
    static bool has_signature(Reader& file, const Format* likely = nullptr);

    [[nodiscard]] const Format& format() const { return *format_; }
    [[nodiscard]] bool armored() const { return encoding_ != Encoding::binary; }
    [[nodiscard]] Encoding encoding() const { return encoding_; }
    Reader& reader();
    // Runs a decrypter on reader(), and notes any text that was passed over. To salvage, it first mends base64.
    void decrypt(const Decrypter& decrypter, Sink& output, const Job& job);
    Facts inspect();

private:
    void add_layer(std::unique_ptr<Source> layer);

    const Format* format_ = nullptr;
    Encoding encoding_ = Encoding::binary;
    bool in_armor_ = false;
    bool to_decode_ = false; // decoding waits for the first read, since salvage goes below it
    Reader file_;
    std::optional<SavedText> text_;
    Reader* top_ = &file_;
    std::vector<std::unique_ptr<Source>> layers_;
    std::vector<std::unique_ptr<Reader>> readers_;
};

} // namespace lanecrypt
