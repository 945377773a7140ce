// A value on each line. Row N of the output is row N of the input, and always ends in LF.
#include "codec/unicode.hpp"
#include "values/layouts.hpp"
#include "values/line_reader.hpp"
#include "values/line_wrapping.hpp"

#include <algorithm>
#include <cctype>

namespace lanecrypt::values {
namespace {

// A short name is also base64, and a mode with no padding would open it. Hex may well be all letters.
bool is_name(const Value& value) {
    const std::string_view text = text_of(value.source);
    const auto is_all = [&](std::string_view letters) { return text.find_first_not_of(letters, 1) == nowhere; };
    return text.size() > 2 && std::isalpha(value.source[0]) != 0 &&
           (is_all("abcdefghijklmnopqrstuvwxyz_") || is_all("ABCDEFGHIJKLMNOPQRSTUVWXYZ_")) &&
           text.find_first_not_of("abcdefABCDEF") != nowhere;
}

class LineLayout final : public Layout {
public:
    LineLayout(Reader& input, Shape shape, bool zero_ended, const Wrapping& wrapping)
        : shape_(shape), wrapping_(wrapping), read_end_(shape.reads_plaintext && zero_ended ? '\0' : '\n'),
          written_end_(shape.writes_plaintext && zero_ended ? '\0' : '\n'),
          lines_(read_end_ == '\n' ? saved_.emplace(input).reader() : input, read_end_,
                 std::bind_front(&LineLayout::measure, this),
                 "check that the input has a value on each line; a longer message needs a file of its own") {}

    bool read(Batch& batch, Tally& /*tally*/) override {
        if (!lines_.read(batch)) {
            return false;
        }
        if (batch.line == 1 && read_end_ == '\n') {
            refuse_utf16(batch.text);
        }
        if (wrapping_.may_pass()) {
            batch.width = width_ = Wrapping::width_of(text_of(batch.text), width_);
        }
        return true;
    }

    void cut(Batch& batch, Tally& tally) const override {
        std::uint64_t number = batch.line;
        for (std::string_view rest = text_of(batch.text); !rest.empty(); ++number) {
            std::string_view text = rest.substr(0, rest.find(read_end_));
            rest.remove_prefix(std::min(rest.size(), text.size() + 1));
            text.remove_suffix(read_end_ == '\n' && text.ends_with('\r') ? 1 : 0);
            // Tools that print tables pad their columns.
            text = shape_.reads_plaintext ? text : trimmed(text);
            Value& value = batch.values.emplace_back(Value{bytes_of(text), bytes_of(text), number});
            if (text.empty()) {
                value.state = Value::State::literal;
            } else if (!shape_.reads_plaintext) {
                unwrap(value);
            }
        }
        if (!shape_.reads_plaintext && batch.line == 1 && is_name(batch.values[0]) && batch.values.size() > 1 &&
            !is_name(batch.values[1])) {
            tally.doubt(batch.values[0], "it looks like a heading, or a word for null",
                        {"name it with ", column, ", or drop it with tail -n +2"});
        }
        if (shape_.reads_plaintext && read_end_ == '\n' && (holds(batch.text, '\r') || holds(batch.text, '\0'))) {
            for (Value& value : batch.values) {
                check_read(value, tally);
            }
        }
    }

    void review(std::span<Value> part, const Batch& batch, Tally& tally) const override {
        wrapping_.review(part, batch, tally);
    }

    ByteView join(std::span<Value> part, Batch& batch, Tally& tally) const override {
        const ByteView text = joined(part, batch.results);
        if (surely_fits(part, text)) {
            return text;
        }
        for (Value& value : part) {
            if (shape_.writes_plaintext) {
                doubt_utf16(value, tally);
            }
            if (value.is_live()) {
                check_written(value, tally);
            }
        }
        return joined(part, batch.results);
    }

    [[nodiscard]] std::string_view salvaged() const override { return empty_row; }

private:
    [[nodiscard]] std::size_t measure(std::string_view text, std::size_t most) const {
        const std::size_t size = whole_lines(text, read_end_, most);
        return shape_.reads_plaintext || size == text.size() ? size : Wrapping::without_open_end(text.substr(0, size));
    }

    void check_read(Value& value, Tally& tally) const {
        if (holds(value.bytes, '\r')) {
            tally.fail(value, inner_return_);
        } else if (holds(value.bytes, '\0')) {
            tally.doubt(value, "the plaintext holds a zero byte", {"if such bytes end the plaintexts, give ", null});
        }
    }

    ByteView joined(std::span<const Value> part, Arena& arena) const {
        std::size_t most = 0;
        for (const Value& value : part) {
            most += (value.is_live() ? value.bytes : value.source).size() + encrypted_mark.size() + 2;
        }
        Joiner joiner(arena.take(most));
        for (const Value& value : part) {
            if (value.is_live() && value.wrapped && !shape_.writes_plaintext) {
                joiner.add_wrapped(value.bytes);
            } else if (value.is_live()) {
                joiner.add(value.bytes);
            } else if (value.state == Value::State::kept) {
                joiner.add(value.source);
            }
            joiner.add(written_end_);
        }
        return joiner.text();
    }

    // One look at the whole text nearly always shows that every value fits.
    [[nodiscard]] bool surely_fits(std::span<const Value> part, ByteView text) const {
        const auto is_odd = [](const Value& value) {
            return value.is_live() && (value.bytes.empty() || value.bytes[0] >= 0xfe);
        };
        if (text.size() > longest_line || std::ranges::any_of(part, is_odd)) {
            return false;
        }
        return !shape_.writes_plaintext || (count_of(text_of(text), written_end_) == part.size() &&
                                            (written_end_ == '\0' || (!holds(text, '\r') && !holds(text, '\0'))));
    }

    void check_written(Value& value, Tally& tally) const {
        if (value.bytes.empty()) {
            tally.doubt(value, "it is an encrypted empty string, which would become an empty row, like a null",
                        {"CSV keeps the two apart, with ", column});
        } else if (!shape_.writes_plaintext) {
            if (value.bytes.size() + (value.wrapped ? encrypted_mark.size() + 1 : 0) > longest_line) {
                tally.fail(value, too_long_);
            }
        } else if (holds(value.bytes, written_end_) || (written_end_ == '\n' && holds(value.bytes, '\r'))) {
            tally.fail(value, written_end_ == '\n' ? inner_end_ : inner_zero_);
        }
    }

    Shape shape_;
    Wrapping wrapping_;
    char read_end_;
    char written_end_;
    std::optional<SavedText> saved_;
    LineReader lines_;
    std::size_t width_ = 0;
    Refusal inner_return_{Failure::data,
                          "the plaintext holds a CR",
                          {"end each line with LF or CRLF, or each plaintext with a zero byte and give ", null}};
    Refusal inner_end_{Failure::data,
                       "the plaintext holds a line end",
                       {"if the key is right, give ", null, " to end each plaintext with a zero byte"}};
    Refusal inner_zero_{Failure::data, "the plaintext holds a zero byte", "decrypt that value by itself"};
    Refusal too_long_{Failure::data, "once encrypted it is over a line's limit of 1 MiB", "give it a file of its own"};
};

} // namespace

LayoutMaker line_layout(Shape shape, bool zero_ended, const Settings* read) {
    return [=, wrapping = Wrapping(read != nullptr ? *read : Settings{})](std::string_view /*path*/, Reader& input) {
        return std::make_unique<LineLayout>(input, shape, zero_ended, wrapping);
    };
}

} // namespace lanecrypt::values
