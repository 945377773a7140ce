#include "formats/inventory/probe.hpp"

#include "codec/encoding.hpp"
#include "codec/unicode.hpp"

#include <algorithm>

namespace lanecrypt::inventory {

std::vector<std::string_view> lines_of(std::string_view text, bool whole) {
    std::vector<std::string_view> lines;
    while (!text.empty() && (whole || lines.empty() || text.find('\n') != std::string_view::npos)) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (const std::size_t last = line.find_last_not_of(" \t\r"); last != std::string_view::npos) {
            lines.push_back(line.substr(0, last + 1));
        }
    }
    return lines;
}

// A message is wrapped at one width, and has padding only at its end.
bool has_line_values(std::span<const std::string_view> lines) {
    const auto is_piece = [&](std::string_view line) { return line.size() == lines[0].size() && !line.ends_with('='); };
    return lines.size() > 1 &&
           (!std::ranges::all_of(lines.first(lines.size() - 1), is_piece) || lines.back().size() > lines[0].size());
}

Probe::Probe(Reader& file, Effort effort) : file_(file), effort_(effort) {
    constexpr std::size_t of_a_pipe = 4 * kibibyte;
    const std::size_t size = effort == Effort::thorough || file.size() ? start_size : of_a_pipe;
    start_ = text_of(file.peek(size));
    is_whole_ = start_.size() < size;
    text_ = text_of(as_utf8(bytes_of(start_)).text.view());
    decoded_ = decode_start(bytes_of(text_));
}

std::string_view Probe::end(std::size_t size) {
    size = std::min(size, longest_end);
    if (is_whole_) {
        end_ = start_;
    } else if (const auto total = file_.size()) {
        file_.seek(*total - std::min<std::uint64_t>(*total, size));
        end_ = text_of(file_.take(size));
    } else if (effort_ == Effort::thorough && end_.empty()) {
        file_.skip_strides(UINT64_MAX, 1, longest_end);
        end_ = text_of(file_.take(longest_end));
    }
    return std::string_view(end_).substr(end_.size() - std::min(end_.size(), size));
}

void Probe::search_text(const std::function<bool(std::string_view, bool)>& wanted) {
    constexpr std::size_t piece_size = 256 * kibibyte;
    constexpr std::size_t overlap = 16 * kibibyte;
    if (wanted(text_, !is_whole_) || is_whole_ || effort_ == Effort::glance || file_.position() > 0) {
        return;
    }
    // Text that stops being UTF-16 has been searched as far as it goes.
    SavedText saved(file_);
    UpToDamage readable(saved.reader());
    Reader text(readable);
    for (; text.position() < longest_text; text.take(piece_size - overlap)) {
        const ByteView piece = text.peek(piece_size);
        if (wanted(text_of(piece), piece.size() == piece_size) || piece.size() < piece_size) {
            return;
        }
    }
}

} // namespace lanecrypt::inventory
