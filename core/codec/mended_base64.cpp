#include "codec/mended_base64.hpp"

#include "codec/base64.hpp"

#include <algorithm>
#include <map>

namespace lanecrypt {
namespace {

constexpr std::size_t piece_size = 32 * kibibyte;

bool is_stray(char character) { return !is_base64_digit(static_cast<Byte>(character)); }
bool is_space(char character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

std::string_view first_line(std::string_view text) {
    return text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
}

// The number of digits that three lines in four have.
std::size_t usual_width(std::string_view text) {
    std::map<std::size_t, std::size_t> lines_of;
    std::size_t lines = 0;
    for (std::string_view line; (line = first_line(text)).size() < text.size(); text.remove_prefix(line.size())) {
        if (const auto width = static_cast<std::size_t>(std::ranges::count_if(line, std::not_fn(is_space)))) {
            ++lines_of[width];
            ++lines;
        }
    }
    const auto usual = std::ranges::find_if(lines_of, [&](const auto& kind) { return 4 * kind.second >= 3 * lines; });
    return usual == lines_of.end() || lines < 2 ? 0 : usual->first;
}

} // namespace

MendedBase64::MendedBase64(Reader& text) : PieceSource(text), width_(usual_width(text_of(text.peek(piece_size)))) {}

ByteView MendedBase64::next_piece() {
    mended_.clear();
    while (mended_.size() < piece_size && !input_.peek(1).empty()) {
        // A look further ahead for each line would move the reader's buffer each time.
        std::string_view text = text_of(input_.peek(piece_size));
        const std::size_t size = text.size();
        do {
            const std::string_view line = first_line(text);
            text.remove_prefix(line.size());
            add_line(line);
        } while (text.find('\n') != std::string_view::npos);
        input_.take(size - text.size());
    }
    if (input_.peek(1).empty()) {
        end_stretch(true);
    }
    return bytes_of(mended_);
}

void MendedBase64::add_line(std::string_view line) {
    std::string digits(line);
    std::erase_if(digits, is_space);
    const bool is_good =
        !digits.empty() && (width_ == 0 || digits.size() == width_) && std::ranges::none_of(digits, is_stray);
    if (is_good || (stretch_.size() >= piece_size && !digits.empty())) {
        end_stretch(false);
    }
    stretch_line_ = stretch_.empty() ? line_ : stretch_line_;
    (is_good ? mended_ : stretch_) += digits;
    line_ += line.ends_with('\n') ? 1U : 0U;
}

// The stretch was whole lines, or else it ended the text in whole groups.
void MendedBase64::end_stretch(bool ends_text) {
    std::string digits = std::exchange(stretch_, {});
    const std::size_t signs =
        ends_text ? std::min<std::size_t>(2, digits.size() - (digits.find_last_not_of('=') + 1)) : 0;
    digits.erase(digits.size() - signs);
    const std::string before = digits;
    const auto strays = static_cast<std::size_t>(std::ranges::count_if(digits, is_stray));
    const std::size_t unit = ends_text ? 4 : width_;
    if (unit != 0 && (digits.size() + signs - strays) % unit == 0) {
        std::erase_if(digits, is_stray);
    }
    std::ranges::replace_if(digits, is_stray, 'A');
    if (!ends_text && width_ != 0) {
        digits.resize(round_down(digits.size() + (width_ / 2), width_), 'A');
    }
    if (digits != before && first_bad_line_ == 0) {
        first_bad_line_ = stretch_line_;
    }
    mended_.append(digits).append(signs, '=');
}

} // namespace lanecrypt
