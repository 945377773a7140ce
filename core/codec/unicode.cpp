#include "codec/unicode.hpp"

#include "base/text.hpp"

#include <iconv.h>
#include <lanecrypt/error.hpp>

namespace lanecrypt {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

void* open_converter(const std::string& from, const std::string& to) {
    // An empty name is the locale's charset, and after a slash come iconv's ways to lose characters.
    const bool plain = !from.empty() && !to.empty() && (from + to).find('/') == std::string::npos;
    iconv_t converter = plain ? iconv_open(to.c_str(), from.c_str()) : nullptr;
    if (!plain || std::bit_cast<std::intptr_t>(converter) == -1) {
        throw Error(Failure::usage,
                    concat("this system's iconv can't turn '", printable(from), "' into '", printable(to), "'"),
                    "'iconv -l' lists the charsets");
    }
    return converter;
}

class PassingOn final : public Filter {
public:
    using Filter::Filter;

    void write(ByteView bytes) override { next_.write(bytes); }
};

} // namespace

Recoder::Recoder(const std::string& from, const std::string& to)
    : converter_(open_converter(from, to), [](void* converter) { iconv_close(static_cast<iconv_t>(converter)); }) {}

Recoder::Progress Recoder::recode(ByteView text, Byte* out, bool more) {
    auto* const converter = static_cast<iconv_t>(converter_.get());
    char* in = const_cast<char*>(text_of(text).data()); // only read
    auto* to = reinterpret_cast<char*>(out);
    std::size_t unread = text.size();
    std::size_t room = most_recoded(text.size());
    if (!text.empty()) {
        iconv(converter, &in, &unread, &to, &room);
    }
    if (!more) {
        iconv(converter, nullptr, nullptr, &to, &room);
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
