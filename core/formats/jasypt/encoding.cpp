#include "formats/jasypt/encoding.hpp"

#include "codec/saved_text.hpp"
#include "formats/plausibility.hpp"
#include "stream/filters.hpp"

#include <lanecrypt/error.hpp>

namespace lanecrypt::jasypt {
namespace {

constexpr std::string_view opening = "ENC(";
constexpr std::string_view white_space = " \t\r\n";
constexpr std::size_t start_size = 4 * kibibyte;

// Where the base64 starts, or 0 if there is no wrapper.
std::size_t wrapper_size(ByteView start) {
    const std::size_t first = text_of(start).find_first_not_of(white_space, byte_order_mark(start).size);
    return first != std::string_view::npos && text_of(start).substr(first).starts_with(opening) ? first + opening.size()
                                                                                                : 0;
}

// Binary data is whole blocks, and starts with 20 base64 characters once in 10^11 times.
bool is_text(ByteView start) {
    constexpr std::size_t enough = 64;
    const ByteView head = start.first(std::min(enough, start.size()));
    const std::size_t decoded = decode_base64_start(head).size();
    return decoded >= 15 || (decoded >= 6 && head.size() % 8 != 0 && is_plain_text(head));
}

class UpToBracket final : public PieceSource {
public:
    explicit UpToBracket(Reader& text) : text_(text) {}

    void cancel() override { text_.cancel(); }

private:
    ByteView next_piece() override {
        const ByteView text = text_.peek(start_size);
        if (text.empty()) {
            throw Error(Failure::data, "truncated: ENC( has no closing bracket", "copy the whole value");
        }
        if (text[0] != ')') {
            return text_.take(std::min(text.size(), text_of(text).find(')')));
        }
        if (text.size() == start_size || text_of(text).find_first_not_of(white_space, 1) != std::string_view::npos) {
            throw Error(Failure::data, "trailing data after ENC(...)", "give one value at a time");
        }
        return {};
    }

    Reader& text_;
};

} // namespace

bool is_wrapped(ByteView start) { return wrapper_size(start) > 0; }

Decoded::Decoded(Reader& input) : input_(input) {
    const ByteView start = input.peek(start_size);
    if (is_wrapped(start)) {
        input.take(wrapper_size(start));
        inside_ = std::make_unique<UpToBracket>(input);
        decoded_.emplace(base64_.emplace(unwrapped_.emplace(*inside_)));
    } else if (is_text(start)) {
        decoded_.emplace(base64_.emplace(input));
    }
}

} // namespace lanecrypt::jasypt
