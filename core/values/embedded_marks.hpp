// Finds Jasypt's marks, ENC(ciphertext) and DEC(plaintext), and tells a value from text that only speaks of them.
#pragma once

#include "values/embedded_syntax.hpp"

namespace lanecrypt::values {

inline constexpr std::string_view plain_mark = "DEC(";

struct Marked {
    // How it stands in its string. Jasypt opens only one that is all of it, and Spring makes that of ${NAME:ENC(...)}.
    enum class Place : std::uint8_t { whole, alone, inside };

    std::string_view source; // from the mark to its bracket
    std::string content{};   // between the brackets, without the file's escapes
    Place place = Place::alone;
    bool is_sure = true; // it couldn't be an example or a piece of code
    std::optional<Refusal> flaw{};
};

// Not the end of a longer word, as in CODEC(.
std::size_t find_mark(std::string_view text, std::string_view mark, std::size_t from = 0);

// The first `most` values of a piece.
std::vector<Marked> marked_in(const syntax::Piece& piece, std::string_view mark, std::size_t most);

} // namespace lanecrypt::values
