// Recognises a file, and takes off its encoding.
#pragma once

#include "formats/common/choices.hpp"

namespace lanecrypt {

// An input whose format has been settled, and whose armour is taken off.
class EncryptedInput {
public:
    // With no format named, one without a signature is a data error. A signature outranks the encoding.
    EncryptedInput(Source& source, const Format* named, std::optional<Encoding> encoding = {});

    [[nodiscard]] const Format& format() const { return *format_; }
    [[nodiscard]] bool armored() const { return !layers_.empty(); }
    [[nodiscard]] Encoding encoding() const { return encoding_; }
    Reader& reader() { return readers_.back(); }
    Facts inspect();

private:
    bool find_format(const Format* named, std::optional<Encoding> encoding);
    void decode(Encoding encoding);
    void add_layer(std::unique_ptr<Source> (*make_layer)(Reader&));

    const Format* format_;
    Encoding encoding_ = Encoding::binary;
    std::deque<Reader> readers_;
    std::vector<std::unique_ptr<Source>> layers_;
};

} // namespace lanecrypt
