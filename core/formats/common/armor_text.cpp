#include "formats/common/armor_text.hpp"

#include <lanecrypt/error.hpp>

#include <algorithm>

namespace lanecrypt {
namespace {

constexpr std::string_view line_ends = "\r\n";
constexpr std::string_view quote_marks = "> \t";
constexpr std::size_t absent = std::string_view::npos;
constexpr std::size_t piece_size = 16 * kibibyte;

} // namespace

std::size_t find_marker(std::string_view text, std::string_view marker, Quoting quoting) {
    for (std::size_t at = text.find(marker); at != absent; at = text.find(marker, at + 1)) {
        const std::size_t before = text.substr(0, at).find_last_not_of(quote_marks);
        const bool is_quoted = text.substr(0, at).substr(before + 1).find('>') != absent;
        if ((before == absent || line_ends.find(text[before]) != absent) && is_quoted == (quoting == Quoting::reply)) {
            return at;
        }
    }
    return absent;
}

ByteView UnquotedSource::next_piece() {
    piece_.clear();
    while (piece_.empty() && !input_.peek(1).empty()) {
        for (const char letter : text_of(input_.take(piece_size))) {
            if (!starts_line_ || quote_marks.find(letter) == absent) {
                piece_.push_back(static_cast<Byte>(letter));
                starts_line_ = letter == '\n' || letter == '\r';
            }
        }
    }
    return piece_;
}

void ArmorReader::skip_text(std::size_t size) {
    if (text_of(input_.take(size)).find_first_not_of(" \t\r\n") != absent) {
        left_out = "text around its armour";
    }
}

void ArmorReader::skip_last_text(std::span<const std::string_view> markers) {
    constexpr std::size_t overlap = 256;
    for (bool ended = false, first = true; !ended; first = false) {
        const std::string_view text = text_of(input_.peek(piece_size));
        // A later piece may start in the middle of a line.
        const std::string_view lines = text.substr(first ? 0 : std::min(text.find_first_of(line_ends), text.size()));
        if (std::ranges::any_of(markers,
                                [&](std::string_view marker) { return find_marker(lines, marker) != absent; })) {
            throw Error(Failure::data, "trailing data: a second armoured message follows the first",
                        "put each in a file of its own");
        }
        ended = text.size() < piece_size;
        skip_text(ended ? text.size() : piece_size - overlap);
    }
}

} // namespace lanecrypt
