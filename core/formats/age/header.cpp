#include "formats/age/header.hpp"

#include "codec/base64.hpp"
#include "keys/hmac.hpp"

#include <algorithm>

namespace lanecrypt::age {
namespace {

constexpr std::string_view magic = "age-encryption.org/";
constexpr std::string_view version_line = "age-encryption.org/v1";
constexpr std::string_view stanza_mark = "-> ";
constexpr std::string_view mac_mark = "--- ";
constexpr std::size_t mac_size = 32;
constexpr std::size_t longest_line = 16 * kibibyte;
constexpr std::size_t longest_header = 2 * mebibyte;
constexpr std::size_t most_arguments = 128;

Bytes mac_of(std::string_view text, ByteView file_key) {
    return hmac_sha256(hkdf_sha256(file_key, {}, bytes_of("header"), 32).view(), bytes_of(text));
}

class Lines {
public:
    explicit Lines(Reader& input) : input_(input) {}

    // Without its LF, and valid until the next call.
    std::string_view next() {
        ++number_;
        for (std::size_t size = 128; size <= longest_line; size *= 2) {
            const std::string_view ahead = text_of(input_.peek(size));
            const std::size_t end = ahead.find('\n');
            if (end == std::string_view::npos && ahead.size() < size) {
                throw Error(Failure::data, "truncated: the data ends inside its age header", "get a complete copy");
            }
            if (end != std::string_view::npos) {
                read_ += text_of(input_.take(end + 1));
                if (read_.size() > longest_header) {
                    refuse("takes it over the limit of 2 MiB");
                }
                return ahead.substr(0, end);
            }
        }
        refuse("is over the limit of 16 KiB");
    }

    [[noreturn]] void refuse(const std::string& problem) const { refuse_header(number_, problem); }
    [[nodiscard]] std::size_t number() const { return number_; }
    [[nodiscard]] const std::string& read() const { return read_; }

private:
    Reader& input_;
    std::string read_;
    std::size_t number_ = 0;
};

void read_version(Reader& input, Lines& lines) {
    const std::string_view start = text_of(input.peek(version_line.size() + 1));
    if (start == concat(version_line, "\r")) {
        throw Error(Failure::data, "this age file was handled as text, as by FTP or an editor, which ruins it",
                    "copy it again as binary, or have it sent in armour");
    }
    if (start.empty() || !magic.starts_with(start.substr(0, magic.size()))) {
        throw Error(Failure::data, start.empty() ? "it is empty, so not an age file" : "not an age file",
                    concat("one starts with ", version_line, ", or with a line of BEGIN AGE ENCRYPTED FILE"));
    }
    if (const std::string_view line = lines.next(); line != version_line) {
        throw Error(
            Failure::data,
            concat("it is of age version '", printable(line.substr(magic.size(), 20)), "', and only v1 is known"),
            "a newer age may open it");
    }
}

Stanza read_stanza(std::string_view words, Lines& lines) {
    Stanza stanza{{}, {}, {}, lines.number()};
    for (std::size_t at = 0; at <= words.size();) {
        const std::string_view word = words.substr(at, words.find(' ', at) - at);
        if (word.empty() || std::ranges::any_of(bytes_of(word), [](Byte byte) { return byte < '!' || byte > '~'; })) {
            lines.refuse("has an argument that is empty or isn't printable ASCII");
        }
        if (stanza.arguments.size() == most_arguments) {
            lines.refuse(concat("has over ", most_arguments, " arguments"));
        }
        (at == 0 ? stanza.type : stanza.arguments.emplace_back()) = word;
        at += word.size() + 1;
    }
    for (bool full = true; full;) {
        const std::string_view line = lines.next();
        const auto bytes = decode_unpadded(line);
        if (!bytes || line.size() > line_length) {
            lines.refuse("isn't plain, unpadded base64 of at most 64 characters");
        }
        append(stanza.body, *bytes);
        full = line.size() == line_length;
    }
    return stanza;
}

} // namespace

void refuse_header(std::size_t line, const std::string& problem) {
    throw Error(Failure::data, concat("bad age header: line ", line, " ", problem),
                "restore the file from another copy");
}

std::optional<Bytes> decode_unpadded(std::string_view text) {
    Bytes bytes(Base64Decoder::most_decoded(text.size()));
    const auto size = decode_canonical_base64(text, Padded::no, bytes.data());
    bytes.resize(size.value_or(0));
    return size ? std::optional(std::move(bytes)) : std::nullopt;
}

bool starts_as_age(FileStart start) { return text_of(start.bytes).starts_with(magic); }

Header Header::read(Reader& input) {
    Lines lines(input);
    read_version(input, lines);
    Header header;
    std::string_view line = lines.next();
    for (; line.starts_with(stanza_mark); line = lines.next()) {
        if (header.stanzas.size() == most_stanzas) {
            lines.refuse(concat("takes it over the limit of ", most_stanzas, " recipients"));
        }
        header.stanzas.push_back(read_stanza(line.substr(stanza_mark.size()), lines));
    }
    if (header.stanzas.empty() || !line.starts_with(mac_mark)) {
        lines.refuse(header.stanzas.empty() ? "names no recipient" : "is neither a recipient nor the MAC");
    }
    header.mac = decode_unpadded(line.substr(mac_mark.size())).value_or(Bytes{});
    if (header.mac.size() != mac_size) {
        lines.refuse("doesn't hold a MAC of 32 bytes in plain, unpadded base64");
    }
    header.text = lines.read().substr(0, lines.read().rfind(' '));
    return header;
}

void Header::check(ByteView file_key) const {
    if (!equal_in_constant_time(mac_of(text, file_key), mac)) {
        throw Error(Failure::data, "the age header is damaged or was changed: the key fits, but its MAC is wrong",
                    "restore the file from another copy");
    }
}

std::string header_for(const std::vector<Stanza>& stanzas, ByteView file_key) {
    std::string text = concat(version_line, "\n");
    for (const Stanza& stanza : stanzas) {
        text +=
            concat(stanza_mark, stanza.type, stanza.arguments.empty() ? "" : " ", join(stanza.arguments, " "), "\n");
        const std::string body = base64_of(stanza.body, Padded::no);
        for (std::size_t at = 0; at <= body.size(); at += line_length) {
            text += body.substr(at, line_length) + "\n";
        }
    }
    text += "---";
    return concat(text, " ", base64_of(mac_of(text, file_key), Padded::no), "\n");
}

} // namespace lanecrypt::age
