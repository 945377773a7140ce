#include "codec/unicode.hpp"

#include "base/text.hpp"

#include <iconv.h>
#include <lanecrypt/error.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace lanecrypt {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

// GNU libiconv, which the releases use, knows fewer spellings than glibc's iconv and takes the other byte order.
struct Spelling {
    std::string_view letters;
    const char* name;
    std::string_view mark = {}; // little-endian
    const char* big_endian = nullptr;
};

constexpr std::array<Spelling, 10> spellings{{{"utf8", "UTF-8"},
                                              {"utf16", "UTF-16LE", "\xff\xfe", "UTF-16BE"},
                                              {"unicode", "UTF-16LE", "\xff\xfe", "UTF-16BE"},
                                              {"utf16le", "UTF-16LE"},
                                              {"utf16be", "UTF-16BE"},
                                              {"utf32", "UTF-32LE", {"\xff\xfe\0\0", 4}, "UTF-32BE"},
                                              {"utf32le", "UTF-32LE"},
                                              {"utf32be", "UTF-32BE"},
                                              {"ucs2", "UCS-2LE"},
                                              {"latin1", "ISO-8859-1"}}};

Spelling spelling_of(const std::string& charset) {
    std::string letters = lower_case(charset);
    std::erase(letters, '-');
    const auto* const known = std::ranges::find(spellings, letters, &Spelling::letters);
    return known != spellings.end() ? *known : Spelling{{}, charset.c_str()};
}

class PassingOn final : public Filter {
public:
    using Filter::Filter;

    void write(ByteView bytes) override { next_.write(bytes); }
};

} // namespace

Recoder::Converter Recoder::open(const std::string& from, const std::string& to) {
    // An empty name is the locale's charset, and after a slash come iconv's ways to lose characters.
    const bool plain = !from.empty() && !to.empty() && (from + to).find('/') == std::string::npos;
    iconv_t converter = plain ? iconv_open(spelling_of(to).name, spelling_of(from).name) : nullptr;
    if (!plain || std::bit_cast<std::intptr_t>(converter) == -1) {
        throw Error(Failure::usage,
                    concat("this system's iconv can't turn '", printable(from), "' into '", printable(to), "'"),
                    "'iconv -l' lists the charsets");
    }
    return {converter, [](void* opened) { iconv_close(static_cast<iconv_t>(opened)); }};
}

Recoder::Recoder(const std::string& from, const std::string& to)
    : usual_(open(from, to)), big_endian_(nullptr, nullptr), mark_read_(spelling_of(from).mark),
      mark_written_(spelling_of(to).mark) {
    if (const char* const other_order = spelling_of(from).big_endian) {
        big_endian_ = open(other_order, to);
    }
}

Recoder::Progress Recoder::recode(ByteView text, Byte* out, bool more) {
    std::string_view rest = text_of(text);
    char* to = reinterpret_cast<char*>(out);
    std::size_t room = most_recoded(text.size());
    if (current_ == nullptr) {
        if (rest.empty() || rest.size() < mark_read_.size()) {
            return {0, 0};
        }
        const bool swapped = big_endian_ && std::equal(mark_read_.rbegin(), mark_read_.rend(), rest.begin());
        current_ = swapped ? big_endian_.get() : usual_.get();
        rest.remove_prefix(swapped || rest.starts_with(mark_read_) ? mark_read_.size() : 0);
        to = std::ranges::copy(mark_written_, to).out;
        room -= mark_written_.size();
    }
    char* in = const_cast<char*>(rest.data()); // only read
    std::size_t unread = rest.size();
    if (unread > 0) {
        iconv(static_cast<iconv_t>(current_), &in, &unread, &to, &room);
    }
    if (!more) {
        iconv(static_cast<iconv_t>(std::exchange(current_, nullptr)), nullptr, nullptr, &to, &room);
    }
    return {text.size() - unread, most_recoded(text.size()) - room};
}

RecodingSink::RecodingSink(Sink& next, const std::string& from, const std::string& to)
    : Filter(next), recoder_(from, to), what_(concat(printable(from), " that can be written in ", printable(to))) {}

void RecodingSink::write(ByteView text) {
    constexpr std::size_t piece = 32 * kibibyte;
    for (std::size_t at = 0; at < text.size(); at += piece) {
        append(pending_, text.subspan(at, std::min(piece, text.size() - at)));
        pass_on(true);
    }
}

void RecodingSink::pass_on(bool more) {
    constexpr std::size_t longest_character = 8;
    recoded_.resize(Recoder::most_recoded(pending_.size()));
    const auto [used, size] = recoder_.recode(pending_, recoded_.data(), more);
    position_ += used;
    if (pending_.size() - used > (more ? longest_character : 0)) {
        throw Error(Failure::data, concat("the text at byte ", position_, " isn't ", what_), "check the charset");
    }
    pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(used));
    next_.write({recoded_.data(), size});
}

ByteOrderMark byte_order_mark(ByteView start) {
    const std::string_view text = text_of(start);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        return {2, start[0] == 0xff ? "UTF-16LE" : "UTF-16BE"};
    }
    return {text.starts_with(utf8_mark) ? 3U : 0U};
}

Recoded recoded(ByteView text, const char* from, const char* to) {
    Secret result(Recoder::most_recoded(text.size()));
    const auto [used, size] = Recoder(from, to).recode(text, result.data());
    result.shrink(size);
    return {std::move(result), used};
}

Recoded as_utf8(ByteView file) {
    const ByteOrderMark mark = byte_order_mark(file);
    const ByteView text = file.subspan(mark.size);
    Recoded result = mark.utf16 != nullptr ? recoded(text, mark.utf16, "UTF-8") : Recoded{Secret(text), text.size()};
    result.used += mark.size;
    return result;
}

bool ends_a_line(ByteView start) {
    if (byte_order_mark(start).utf16 == nullptr) {
        return text_of(start).ends_with('\n');
    }
    return start.size() % 2 == 0 && text_of(start).ends_with(std::string_view(start[0] == 0xff ? "\n\0" : "\0\n", 2));
}

ByteView Utf8Source::next_piece() {
    const ByteView text = input_.peek_ready(32 * kibibyte, 1);
    if (mark_.utf16 == nullptr || text.empty()) {
        return input_.take(text.size());
    }
    Recoded piece = recoded(text, mark_.utf16, "UTF-8");
    // A pipe may have given part of a character.
    for (std::size_t size = 2; piece.used == 0 && size <= 4; size += 2) {
        piece = recoded(input_.peek(size), mark_.utf16, "UTF-8");
    }
    if (input_.take(piece.used).empty()) {
        throw Error(Failure::data, concat("it starts as UTF-16, but byte ", input_.position(), " isn't"),
                    "it may have been damaged or cut in copying");
    }
    piece_ = std::move(piece.text);
    return piece_.view();
}

// A short first line in a pipe isn't kept waiting for a third byte.
ByteOrderMark mark_of(Reader& file) {
    const ByteView first = file.peek(1);
    return byte_order_mark(!first.empty() && first[0] >= 0xef ? file.peek(3) : first);
}

SavedText::SavedText(Reader& file) : file_(file), mark_(mark_of(file)) {
    if (mark_.size > 0) {
        text_.emplace(source_.emplace(file));
    }
}

std::unique_ptr<Stage> SavedText::saving(Sink& output) const {
    std::unique_ptr<Stage> stage = std::make_unique<PassingOn>(output);
    if (mark_.utf16 != nullptr) {
        stage = std::make_unique<RecodingSink>(output, "UTF-8", mark_.utf16);
    }
    if (mark_.size > 0) {
        stage->write(bytes_of(utf8_mark));
    }
    return stage;
}

} // namespace lanecrypt
