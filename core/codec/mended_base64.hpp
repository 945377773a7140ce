// Damaged base64 made to decode, with every intact line at its old offset. Only for data whose parts are each checked.
#pragma once

#include "stream/filters.hpp"

namespace lanecrypt {

// Lines of one length show whether a character was added, changed or lost. In other text a stray character is taken
// to stand in a digit's place.
class MendedBase64 final : public PieceSource {
public:
    explicit MendedBase64(Reader& text);

    // Counted from 1. Zero if there has been none.
    [[nodiscard]] std::uint64_t first_bad_line() const { return first_bad_line_; }

private:
    ByteView next_piece() override;
    void add_line(std::string_view line);
    void end_stretch(bool ends_text);

    std::size_t width_; // zero if the lines have no one length
    std::uint64_t line_ = 1;
    std::uint64_t first_bad_line_ = 0;
    std::uint64_t stretch_line_ = 0;
    std::string stretch_; // the lines since the last good one, without white space
    std::string mended_;
};

} // namespace lanecrypt
