// What carries a message: a file of its own, a PEM block, or a part of a mail.
#pragma once

#include "codec/base64.hpp"
#include "formats/common/format.hpp"

namespace lanecrypt::cms {

enum class Look : std::uint8_t { other, encrypted, signed_only };

// What the start of some BER says that it is.
Look look_of(ByteView start);

// Walks a mail or any other text, in bounded memory. A part is known by its first bytes, since clients give it many
// types and names.
class TextWalk {
public:
    enum class Found : std::uint8_t { nothing, binary, base64 };

    explicit TextWalk(Reader& text) : text_(text) {}

    // Goes on to the start of the next encrypted message.
    Found find_message();

    bool has_headers = false; // other than MIME's
    bool has_text = false;
    bool has_signed = false;
    bool has_structure = false; // as a mail or as PEM

private:
    std::string next_line();
    bool at_header();
    // Whether a body follows, and not further headers or parts.
    bool read_headers();
    Found look_at_body();
    // Whether a message may start after this line.
    bool read_line();

    Reader& text_;
    std::vector<std::string> boundaries_;
    bool at_headers_ = true;
    bool in_body_ = true; // and not in a multipart's preamble or epilogue
    bool after_blank_ = false;
};

class Carrier {
public:
    // A data error unless it holds an encrypted message.
    explicit Carrier(Reader& file);

    Reader& ber() { return decoded_ ? *decoded_ : file_; }
    // Reads what follows the message. That is noted as left out, or is a doubt if it may be more ciphertext.
    void finish(const Job& job);

private:
    Reader& file_;
    std::optional<TextWalk> walk_;
    std::unique_ptr<Source> body_;
    std::optional<Reader> decoded_;
};

} // namespace lanecrypt::cms
