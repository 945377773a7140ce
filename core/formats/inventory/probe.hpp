// The parts of a file that tell what it is.
#pragma once

#include "stream/reader.hpp"

#include <functional>

namespace lanecrypt::inventory {

inline constexpr std::size_t absent = std::string_view::npos;

std::vector<std::string_view> lines_of(std::string_view text, bool whole);
// Whether each line of hex or base64 is a value, and not a piece of one.
bool has_line_values(std::span<const std::string_view> lines);

class Probe {
public:
    static constexpr std::size_t start_size = 64 * kibibyte;
    static constexpr std::size_t longest_end = 4 * mebibyte;
    static constexpr std::uint64_t longest_text = 256 * mebibyte;

    // An error message needn't wait for a pipe, or read a long text through. An inventory does both.
    enum class Effort : std::uint8_t { glance, thorough };

    // Afterwards the file stands anywhere.
    Probe(Reader& file, Effort effort);

    [[nodiscard]] std::string_view start() const { return start_; }
    // The same without a byte-order mark or UTF-16, and what that decodes to if it is hex or base64.
    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] std::string_view decoded() const { return text_of(decoded_); }
    [[nodiscard]] bool is_whole() const { return is_whole_; }
    // Of the text, but for blank ones and one that is cut.
    [[nodiscard]] std::vector<std::string_view> lines() const { return lines_of(text_, is_whole_); }

    // The last bytes: fewer than asked for if they are out of reach.
    std::string_view end(std::size_t size);
    // Passes overlapping pieces of the text until `wanted` is true of one. `goes_on` says that more follows.
    void search_text(const std::function<bool(std::string_view piece, bool goes_on)>& wanted);

private:
    Reader& file_;
    Effort effort_;
    std::string start_;
    std::string text_;
    Bytes decoded_;
    bool is_whole_;
    std::string end_;
};

} // namespace lanecrypt::inventory
