#include "formats/jasypt/jasypt.hpp"

#include "codec/base64.hpp"
#include "codec/encoding.hpp"
#include "formats/common/plausibility.hpp"

namespace lanecrypt::jasypt {
namespace {

constexpr std::string_view opening = "ENC(";
constexpr std::string_view white_space = " \t\r\n";
constexpr std::size_t start_size = 4 * kibibyte;

// Where the base64 starts, or 0 if there is no wrapper.
std::size_t wrapper_size(ByteView start) {
    const std::size_t first = text_of(start).find_first_not_of(white_space);
    return first != std::string_view::npos && text_of(start).substr(first).starts_with(opening) ? first + opening.size()
                                                                                                : 0;
}

// Binary data is whole blocks, so text of another size needs fewer digits to tell.
bool is_text(ByteView start) {
    return encoding_in(start) != Encoding::binary || (start.size() % 8 != 0 && is_plain_text(start));
}

std::unique_ptr<Source> decoder_for(Reader& digits) {
    return decoding(encoding_in(digits.peek(start_size / 2)) == Encoding::hex ? Encoding::hex : Encoding::base64,
                    digits);
}

class UpToBracket final : public PieceSource {
public:
    using PieceSource::PieceSource;

private:
    ByteView next_piece() override {
        const ByteView text = input_.peek(start_size);
        if (text.empty()) {
            throw Error(Failure::data, "truncated: ENC( has no closing bracket", "copy the whole value");
        }
        if (text[0] != ')') {
            return input_.take(std::min(text.size(), text_of(text).find(')')));
        }
        if (text.size() == start_size || text_of(text).find_first_not_of(white_space, 1) != std::string_view::npos) {
            throw Error(Failure::data, "trailing data after ENC(...)", "give one value at a time");
        }
        return {};
    }
};

class Wrapped final : public Source {
public:
    explicit Wrapped(Reader& text) : inside_(text) {}

    std::size_t read_some(MutableBytes buffer) override { return decoded_->read_some(buffer); }
    void cancel() override { inside_.cancel(); }

private:
    UpToBracket inside_;
    Reader digits_{inside_};
    std::unique_ptr<Source> decoded_ = decoder_for(digits_);
};

} // namespace

bool is_armored(FileStart text) { return wrapper_size(text.bytes) > 0 || (text.named && is_text(text.bytes)); }

std::unique_ptr<Source> remove_armor(Reader& text) {
    if (text.take(wrapper_size(text.peek(start_size))).empty()) {
        return decoder_for(text);
    }
    return std::make_unique<Wrapped>(text);
}

std::unique_ptr<Stage> add_armor(Sink& output) { return std::make_unique<Base64Sink>(output, Base64Sink::one_line); }

} // namespace lanecrypt::jasypt
