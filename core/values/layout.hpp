// Where a text holds its values: finds them, and puts the results in their places.
#pragma once

#include "stream/reader.hpp"
#include "values/tally.hpp"

#include <deque>

namespace lanecrypt::values {

// Whole records of a text. It owns their bytes, so any thread can work on it.
struct Batch {
    Bytes text;
    std::uint64_t line = 0; // of its first byte
    std::size_t width = 0;  // of the longest line so far, where wrapping could pass unseen
    std::vector<Value> values;
    std::vector<Value> existing; // ciphertexts that stand among the plaintexts, not decoded
    std::deque<Row> rows;
    Arena arena;   // lasts until the next start()
    Arena results; // may be released once a part has been written

    void start(ByteView records, std::uint64_t first_line);
    // The stretch of the text that goes with some of the values in a row.
    [[nodiscard]] ByteView text_around(std::span<const Value> part) const;
};

struct Shape {
    bool reads_plaintext = false;
    bool writes_plaintext = false;
    // These are for columns of IVs.
    Encoding encoding = Encoding::base64;
    Encoding new_encoding = Encoding::base64;
    std::size_t new_iv_size = 0; // 0 if the written side takes no IV from a column
    bool may_share_iv = false;   // several messages may start from one
};

class Layout {
public:
    Layout() = default;
    Layout(const Layout&) = delete;
    Layout& operator=(const Layout&) = delete;
    virtual ~Layout() = default;

    // Starts the batch with the next records, or those that have arrived if the input pauses. False at the end.
    // Threads take turns at this, and may run the rest at once.
    virtual bool read(Batch& batch, Tally& tally) = 0;
    // Fills in the values.
    virtual void cut(Batch& /*batch*/, Tally& /*tally*/) const {}
    // For values that have just been opened: doubts those that were cut in the wrong place.
    virtual void review(std::span<Value> /*part*/, const Batch& /*batch*/, Tally& /*tally*/) const {}
    // The text with the results in it. One that doesn't fit its place fails. A batch may be joined in parts, in order,
    // but values with the same `record` go together. One with no values is joined too.
    virtual ByteView join(std::span<Value> part, Batch& batch, Tally& tally) const = 0;
    // Takes the joined text, and saves it as the input was saved. Null if it needs nothing.
    [[nodiscard]] virtual std::unique_ptr<Stage> saving(Sink& /*output*/) const { return nullptr; }
    // What join() makes of a failed value.
    [[nodiscard]] virtual std::string_view salvaged() const { return "left as it was"; }
};

inline constexpr std::string_view encrypted_mark = "ENC(";
inline constexpr std::size_t nowhere = std::string_view::npos;

// Appends without checks, to memory that is known to be enough.
class Joiner {
public:
    explicit Joiner(Byte* room) : start_(room), end_(room) {}

    void add(ByteView bytes) {
        copy_bytes(bytes, end_);
        end_ += bytes.size();
    }
    void add(char character) { *end_++ = static_cast<Byte>(character); }
    void add_wrapped(ByteView ciphertext) {
        add(bytes_of(encrypted_mark));
        add(ciphertext);
        add(')');
    }
    [[nodiscard]] ByteView text() const { return {start_, end_}; }

private:
    Byte* start_;
    Byte* end_;
};

inline bool holds(ByteView bytes, char character) { return text_of(bytes).find(character) != nowhere; }

// Without the blanks and line ends around it.
inline std::string_view trimmed(std::string_view text) {
    const auto is_blank = [](char c) { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n'); };
    while (!text.empty() && is_blank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

// Takes a ciphertext out of its blanks, and out of any ENC( ).
inline void unwrap(Value& value) {
    const std::string_view text = trimmed(text_of(value.bytes));
    value.wrapped = text.ends_with(')') && text.starts_with(encrypted_mark);
    value.bytes = bytes_of(value.wrapped ? text.substr(0, text.size() - 1).substr(encrypted_mark.size()) : text);
}

// In lower case, and from before any suffix that a run has added to the name.
std::string suffix_of(std::string_view path);
std::size_t count_of(std::string_view text, char character);
// Refuses a text that starts as UTF-16 with no byte-order mark.
void refuse_utf16(ByteView start);
// Doubts a plaintext in UTF-16, which can't stand in a text of single bytes.
void doubt_utf16(Value& value, Tally& tally);

} // namespace lanecrypt::values
