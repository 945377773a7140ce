// PEM text (RFC 7468), with the one header of RFC 1421 that an encrypted key has.
#pragma once

#include "base/secret.hpp"
#include "stream/reader.hpp"

#include <string>

namespace lanecrypt {

// Without the blanks and line ends at either end.
std::string_view without_blanks(std::string_view line);
// What a BEGIN line names. Empty for any other line.
std::string_view pem_label(std::string_view line);

struct PemBlock {
    std::string label;
    std::string dek_info;
    Secret bytes;
};

// The blocks of a text in UTF-8, in turn.
class PemReader {
public:
    explicit PemReader(ByteView text) : rest_(text_of(text)) {}

    // Goes past the next BEGIN line, and returns its label. Empty at the end.
    std::string_view find_block();
    // What follows that line.
    [[nodiscard]] std::string_view rest() const { return rest_; }
    std::optional<PemBlock> next();
    [[nodiscard]] bool passed_other_text() const { return passed_other_text_; }

private:
    std::string_view next_line();

    std::string_view rest_;
    bool passed_other_text_ = false;
};

// As OpenSSL writes it.
void write_pem(std::string_view label, ByteView bytes, Sink& output);

// For a format whose reader takes its armour as it is, because it must know what stands around it.
std::unique_ptr<Source> keep_armor(Reader& text);

} // namespace lanecrypt
