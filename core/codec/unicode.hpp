// Text as editors save it, with a byte-order mark or in UTF-16, and text in other charsets. The conversions are
// iconv's.
#pragma once

#include "base/secret.hpp"
#include "stream/filters.hpp"

namespace lanecrypt {

// Between two charsets, by iconv's names. For one thread.
// UTF-16 and UTF-32 with no order in the name are little-endian: they are written with a mark, and read by theirs.
class Recoder {
public:
    struct Progress {
        std::size_t used; // short of the text's size if the rest is malformed, cut, or not in the other charset
        std::size_t size;
    };

    static constexpr std::size_t most_recoded(std::size_t size) { return (4 * size) + 16; }

    // A usage error for a name that iconv doesn't know, or one that would make it drop or change characters.
    Recoder(const std::string& from, const std::string& to);

    // `out` has room for most_recoded(text.size()). Unless `more` follows, the next call starts a new text.
    Progress recode(ByteView text, Byte* out, bool more = false);

private:
    using Converter = std::unique_ptr<void, void (*)(void*)>;

    static Converter open(const std::string& from, const std::string& to);

    Converter usual_;
    Converter big_endian_; // if the text may start with a mark
    std::string_view mark_read_;
    std::string_view mark_written_;
    void* current_ = nullptr; // chosen at the start of each text
};

// Text that can't be recoded is a data error that gives its place.
class RecodingSink final : public Filter {
public:
    RecodingSink(Sink& next, const std::string& from, const std::string& to);

    void write(ByteView text) override;
    void finish() override { pass_on(false); }

private:
    void pass_on(bool more);

    Recoder recoder_;
    std::string what_;
    std::uint64_t position_ = 0;
    Bytes pending_;
    Bytes recoded_;
};

struct Recoded {
    Secret text;
    std::size_t used; // as above
};

Recoded recoded(ByteView text, const char* from, const char* to);
// Drops a byte-order mark and turns UTF-16 into UTF-8. Other bytes stay as they are.
Recoded as_utf8(ByteView file);
// Whether the last character of a file's start is LF.
bool ends_a_line(ByteView start);

struct ByteOrderMark {
    std::size_t size = 0;
    const char* utf16 = nullptr; // its name, with the byte order
};

ByteOrderMark byte_order_mark(ByteView start);
ByteOrderMark mark_of(Reader& file);

class Utf8Source final : public PieceSource {
public:
    explicit Utf8Source(Reader& text) : PieceSource(text), mark_(mark_of(text)) { text.take(mark_.size); }

private:
    ByteView next_piece() override;

    ByteOrderMark mark_;
    Secret piece_;
};

// What as_utf8 does, for a stream. A file with no mark is read directly.
class SavedText {
public:
    explicit SavedText(Reader& file);

    Reader& reader() { return text_ ? *text_ : file_; }
    // Takes UTF-8, and saves it as this file was: with the same mark, in the same charset.
    [[nodiscard]] std::unique_ptr<Stage> saving(Sink& output) const;

private:
    Reader& file_;
    ByteOrderMark mark_;
    std::optional<Utf8Source> source_;
    std::optional<Reader> text_;
};

} // namespace lanecrypt
