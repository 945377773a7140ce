#include "formats/common/pem.hpp"

#include "base/refusal.hpp"
#include "codec/base64.hpp"

namespace lanecrypt {
namespace {

constexpr std::string_view dashes = "-----";

class Unchanged final : public Source {
public:
    explicit Unchanged(Reader& text) : text_(text) {}

    std::size_t read_some(MutableBytes buffer) override { return text_.read_some(buffer); }
    void cancel() override { text_.cancel(); }

private:
    Reader& text_;
};

} // namespace

std::string_view without_blanks(std::string_view line) {
    constexpr std::string_view blanks = " \t\r\n";
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(blanks)));
    return line.substr(0, line.find_last_not_of(blanks) + 1);
}

std::string_view pem_label(std::string_view line) {
    constexpr std::string_view begin = "-----BEGIN ";
    constexpr std::size_t longest = 100;
    line = without_blanks(line);
    return line.starts_with(begin) && line.ends_with(dashes) && line.size() <= longest
               ? line.substr(begin.size(), line.size() - begin.size() - dashes.size())
               : std::string_view{};
}

std::string_view PemReader::next_line() {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
    return without_blanks(line);
}

std::string_view PemReader::find_block() {
    while (!rest_.empty()) {
        const std::string_view line = next_line();
        if (!pem_label(line).empty()) {
            return pem_label(line);
        }
        passed_other_text_ = passed_other_text_ || !line.empty();
    }
    return {};
}

std::optional<PemBlock> PemReader::next() {
    constexpr std::string_view dek_info = "dek-info:";
    PemBlock block{std::string(find_block()), {}, {}};
    if (block.label.empty()) {
        return std::nullopt;
    }
    std::string_view body = rest_;
    std::string_view line = next_line();
    for (; !rest_.empty() && (line.empty() || line.find(':') != std::string_view::npos); line = next_line()) {
        if (lower_case(line.substr(0, dek_info.size())) == dek_info) {
            block.dek_info = without_blanks(line.substr(dek_info.size(), 200));
        }
        body = rest_;
    }
    const std::size_t end = std::min(body.size(), body.find(dashes));
    rest_ = body.substr(end);
    if (next_line() != concat("-----END ", block.label, dashes)) {
        throw Error(Failure::data, concat("truncated: its ", printable(block.label), " block has no END line"),
                    "get a complete copy");
    }
    block.bytes = decode_secret_base64(bytes_of(body.substr(0, end)));
    return block;
}

void write_pem(std::string_view label, ByteView bytes, Sink& output) {
    constexpr std::size_t in_a_line = 48;
    output.write(bytes_of(concat("-----BEGIN ", label, dashes, "\n")));
    Secret text(2 * round_up(bytes.size() + 1, in_a_line));
    std::size_t size = 0;
    for (std::size_t at = 0; at < bytes.size(); at += in_a_line) {
        size += encode_base64(bytes.subspan(at, std::min(in_a_line, bytes.size() - at)), text.data() + size);
        text.data()[size++] = '\n';
    }
    output.write(text.view().first(size));
    output.write(bytes_of(concat("-----END ", label, dashes, "\n")));
}

std::unique_ptr<Source> keep_armor(Reader& text) { return std::make_unique<Unchanged>(text); }

} // namespace lanecrypt
