// Jasypt's marks in a configuration file. The application reads the same secret before and after, and every other
// byte stays.
#include "codec/unicode.hpp"
#include "values/embedded_marks.hpp"
#include "values/layouts.hpp"

#include <algorithm>

namespace lanecrypt::values {
namespace {

using syntax::Piece;
using syntax::Style;

// The text is seen through this window, which holds the longest value wherever that starts.
constexpr std::size_t window_size = (2 * longest_line) + (64 * kibibyte);

// In Value::style, beside the Style: the source is all of the string, and not only its mark and brackets.
constexpr std::uint8_t whole_string = 0x80;

// Hands over the pieces that are known to end in the window, until `take` uses less than all of one. Returns the
// size used.
std::size_t scan(syntax::Scanner& scanner, std::string_view window,
                 const std::function<std::size_t(const Piece&)>& take) {
    const std::size_t horizon = window.size() < window_size ? window.size() : window.size() - (4 * kibibyte);
    std::size_t done = 0;
    while (done < window.size()) {
        syntax::Scanner ahead = scanner;
        Piece piece = ahead.next(window.substr(done));
        const std::size_t size = piece.text.size();
        if (done + size > horizon) {
            if (done > 0) {
                break;
            }
            // One that no window holds goes on as other pieces, from a place that cuts no value.
            const std::size_t mark = piece.text.rfind("C(", horizon);
            const bool cuts_value = mark != nowhere && mark > horizon - longest_line - encrypted_mark.size();
            piece = {piece.text.substr(0, cuts_value ? mark - 2 : horizon),
                     piece.style == Style::unknown ? Style::unknown : Style::markup};
        }
        const std::size_t used = take(piece);
        // The rest of a string is still a string.
        scanner = used == size ? ahead : scanner;
        done += used;
        if (used < size) {
            break;
        }
    }
    return done;
}

class EmbeddedLayout final : public Layout {
public:
    EmbeddedLayout(std::string_view path, Reader& input, Shape shape) : shape_(shape), saved_(input), scanner_(path) {}

    bool read(Batch& batch, Tally& tally) override {
        Reader& input = saved_.reader();
        batch.start(input.peek(window_size), line_);
        if (input.position() == 0) {
            refuse_utf16(batch.text);
        }
        counted_ = batch.text.data();
        const std::size_t size =
            scan(scanner_, text_of(batch.text), [&](const Piece& piece) { return cut_piece(piece, batch, tally); });
        line_at(text_of(batch.text).substr(size));
        batch.text.resize(input.take(size).size());
        return size > 0;
    }

    ByteView join(std::span<Value> part, Batch& batch, Tally& tally) const override {
        const ByteView around = batch.text_around(part);
        std::size_t most = around.size();
        for (Value& value : part) {
            try {
                if (value.is_live()) {
                    const std::string text =
                        shape_.writes_plaintext ? as_plaintext(value, tally) : as_ciphertext(value);
                    value.bytes = batch.results.keep(bytes_of(text));
                    most += text.size();
                }
            } catch (const Error& error) {
                tally.fail(value, Refusal::of(error));
            }
        }
        Joiner joiner(batch.results.take(most));
        const Byte* done = around.data();
        for (const Value& value : part) {
            joiner.add({done, value.source.data()});
            joiner.add(value.is_live() ? value.bytes : value.source);
            done = value.source.data() + value.source.size();
        }
        joiner.add({done, around.data() + around.size()});
        return joiner.text();
    }

    [[nodiscard]] std::unique_ptr<Stage> saving(Sink& output) const override { return saved_.saving(output); }

private:
    // For places in rising order.
    std::uint64_t line_at(std::string_view place) {
        line_ += count_of(text_of({counted_, bytes_of(place).data()}), '\n');
        counted_ = bytes_of(place).data();
        return line_;
    }

    std::size_t cut_piece(const Piece& piece, Batch& batch, Tally& tally) {
        if (batch.values.size() >= most_in_a_batch) {
            return 0;
        }
        if (piece.text.size() > longest_line && holds(bytes_of(piece.text), '\0')) {
            throw Error(Failure::data,
                        concat("line ", line_at(piece.text), " is over the limit of 1 MiB, and isn't text"));
        }
        const std::vector<Marked> found =
            marked_in(piece, shape_.reads_plaintext ? plain_mark : encrypted_mark, most_in_a_batch);
        if (shape_.reads_plaintext && batch.existing.size() < most_in_a_batch) {
            note_existing(piece, batch);
        }
        for (const Marked& marked : found) {
            const bool takes_all = shape_.writes_plaintext && marked.place == Marked::Place::whole;
            const std::string_view source = takes_all ? piece.text : marked.source;
            Value& value = batch.values.emplace_back(
                Value{bytes_of(source), batch.arena.keep(bytes_of(marked.content)), line_at(source)});
            value.wrapped = true;
            value.style =
                static_cast<std::uint8_t>(static_cast<std::uint8_t>(piece.style) | (takes_all ? whole_string : 0));
            check_read(marked, piece.style, value, tally);
        }
        if (found.size() < most_in_a_batch) {
            return piece.text.size();
        }
        return static_cast<std::size_t>(found.back().source.data() - piece.text.data()) + found.back().source.size();
    }

    // One in a comment may well be from before the last change of passphrase.
    void note_existing(const Piece& piece, Batch& batch) {
        for (const Marked& marked : marked_in(piece, encrypted_mark, most_in_a_batch)) {
            if (marked.is_sure && !marked.flaw && piece.style != Style::comment) {
                const ByteView digits = batch.arena.keep(bytes_of(marked.content));
                batch.existing.emplace_back(Value{bytes_of(marked.source), digits, line_at(piece.text)}).wrapped = true;
            }
        }
    }

    void check_read(const Marked& marked, Style style, Value& value, Tally& tally) const {
        const bool is_inside = marked.place == Marked::Place::inside;
        if (marked.source.size() > longest_line) {
            tally.fail(value, {Failure::data, "it is over the limit of 1 MiB", "give it a file of its own"});
        } else if (marked.flaw) {
            tally.fail(value, *marked.flaw);
        } else if (is_inside && (shape_.reads_plaintext || (shape_.writes_plaintext && style != Style::unknown))) {
            tally.doubt(value, "it is inside a URL or a longer value, where Jasypt never opens an ENC(...)",
                        "give it a property of its own, and refer to that as ${name}");
        } else if (shape_.reads_plaintext && style == Style::unknown && !syntax::needs_no_escape(marked.content)) {
            doubt_syntax(value, tally);
        } else if (shape_.reads_plaintext && style == Style::properties && !syntax::is_ascii(marked.source)) {
            tally.doubt(value, "it isn't ASCII, and some programs read a properties file as Latin-1, others as UTF-8",
                        "write each such character as \\uXXXX");
        } else if (shape_.reads_plaintext && syntax::is_string(style) && !syntax::is_utf8(marked.source)) {
            tally.doubt(value, "it isn't UTF-8", "save the file as UTF-8");
        }
    }

    static void doubt_syntax(Value& value, Tally& tally) {
        tally.doubt(value,
                    "the plaintext has a character that the file's syntax may escape, and that syntax is unknown",
                    "give a file whose name ends in .properties, .yml, .yaml, .json or .xml");
    }

    static Style style_of(const Value& value) { return static_cast<Style>(value.style & ~whole_string); }

    static std::string as_ciphertext(const Value& value) {
        const std::string text = concat(encrypted_mark, text_of(value.bytes), ")");
        std::string written = syntax::written_inside(style_of(value), text).value_or(text);
        if (written.size() > longest_line) {
            throw Error(Failure::data, "once encrypted it is over the limit of 1 MiB", "give it a file of its own");
        }
        return written;
    }

    static std::string as_plaintext(Value& value, Tally& tally) {
        doubt_utf16(value, tally);
        const std::string_view text = text_of(value.bytes);
        const Style style = style_of(value);
        if (!value.is_live()) {
            return {};
        }
        if ((value.style & whole_string) != 0) {
            return syntax::written(style, text) + std::string(comment_on(text_of(value.source), style));
        }
        const bool ends_comment =
            text.find_first_of("\r\n") != nowhere || text.find("--") != nowhere || text.find("*/") != nowhere;
        const auto written = syntax::written_inside(style, text);
        if (style == Style::unknown && !syntax::needs_no_escape(text)) {
            doubt_syntax(value, tally);
        } else if (style == Style::comment ? ends_comment
                                           : style != Style::unknown && (!written || text.find('}') != nowhere)) {
            tally.doubt(value, "the plaintext has a character that can't be escaped where it stands",
                        "make the ENC(...) a value of its own");
        }
        return written.value_or(std::string(text));
    }

    // One after the header of a block.
    static std::string_view comment_on(std::string_view source, Style style) {
        const std::string_view header = source.substr(0, source.find_first_of("\r\n"));
        return style == Style::yaml_block ? header.substr(std::min(header.find_first_of(" \t"), header.size())) : "";
    }

    Shape shape_;
    SavedText saved_;
    syntax::Scanner scanner_;
    std::uint64_t line_ = 1;
    const Byte* counted_ = nullptr; // the place in the batch that line_ is of
};

// Its examples look like values, but are under no one's passphrase.
bool is_document(std::string_view path) {
    return lower_case(path.substr(path.rfind('/') + 1)).starts_with("readme") ||
           is_listed(suffix_of(path), ".md .markdown .rst .adoc", " ");
}

} // namespace

LayoutMaker embedded_layout(Shape shape) {
    return
        [shape](std::string_view path, Reader& input) { return std::make_unique<EmbeddedLayout>(path, input, shape); };
}

bool holds_marks(std::string_view path, Reader& file, bool reads_plaintext) {
    const std::string_view mark = reads_plaintext ? plain_mark : encrypted_mark;
    const Recoded start = as_utf8(file.peek(4 * kibibyte));
    // A binary file may start like UTF-16, but soon breaks its rules.
    if (is_document(path) || holds(start.text.view(), '\0') || start.used + 4 <= file.peek(4 * kibibyte).size()) {
        return false;
    }
    SavedText saved(file);
    Reader& input = saved.reader();
    syntax::Scanner scanner(path);
    bool found = false;
    const auto look = [&](const Piece& piece) {
        found = found || std::ranges::any_of(marked_in(piece, mark, most_in_a_batch), &Marked::is_sure);
        return found ? 0 : piece.text.size();
    };
    for (std::string_view window; !found && !(window = text_of(input.peek(window_size))).empty();) {
        if (window.size() < window_size && window.find(mark) == nowhere) {
            break;
        }
        input.take(scan(scanner, window, look));
    }
    return found;
}

} // namespace lanecrypt::values
