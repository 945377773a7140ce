#include "formats/cms/carrier.hpp"

#include "formats/common/asn1.hpp"
#include "formats/common/pem.hpp"

#include <openssl/obj_mac.h>

#include <algorithm>

namespace lanecrypt::cms {
namespace {

constexpr std::size_t absent = std::string_view::npos;
// Only the start of a longer line or header is looked at.
constexpr std::size_t longest_line = 2 * kibibyte;
constexpr std::size_t deepest_multipart = 64;

// Ends at a boundary, an END line, a list's footer or the next mail of a mailbox.
class Base64Body final : public PieceSource {
public:
    using PieceSource::PieceSource;

private:
    ByteView next_piece() override {
        for (ByteView text; !decoder_.stopped() && !(text = next_lines()).empty();) {
            decoded_.resize(Base64Decoder::most_decoded(text.size()));
            if (const std::size_t size = decoder_.decode(text, decoded_.data())) {
                return {decoded_.data(), size};
            }
        }
        decoder_.finish();
        return {};
    }

    // A line's end is left for the next time, so that "\nFrom " is never cut in two.
    ByteView next_lines() {
        const std::string_view text = text_of(input_.peek(32 * kibibyte));
        const std::size_t last = text.size() < 32 * kibibyte || text.rfind('\n') == 0 ? absent : text.rfind('\n');
        return input_.take(std::min({text.size(), last, text.find('-'), text.find('_'), text.find("\nFrom ")}));
    }

    Base64Decoder decoder_;
    Bytes decoded_;
};

// The value of the parameter in a Content-Type header.
std::string_view boundary_in(std::string_view type) {
    const std::string lower = lower_case(type);
    for (std::size_t at = lower.find(';'); at != absent; at = lower.find(';', at + 1)) {
        const std::size_t equals = lower.find('=', at);
        if (equals != absent && without_blanks(std::string_view(lower).substr(at + 1, equals - at - 1)) == "boundary") {
            const std::string_view value = without_blanks(type.substr(equals + 1));
            return value.starts_with('"') ? value.substr(1, value.find('"', 1) - 1)
                                          : value.substr(0, value.find_first_of("; \t"));
        }
    }
    return {};
}

// Some writers fill up a block with zeros, and some programs add a line end.
bool is_all_filler(Reader& rest) {
    for (ByteView bytes; !(bytes = rest.take(4 * kibibyte)).empty();) {
        if (text_of(bytes).find_first_not_of(std::string_view("\0\r\n ", 4)) != absent) {
            return false;
        }
    }
    return true;
}

} // namespace

Look look_of(ByteView start) {
    switch (asn1::object_at_start(start).nid) {
    case NID_pkcs7_enveloped:
    case NID_pkcs7_encrypted:
    case NID_pkcs7_signedAndEnveloped:
    case NID_id_smime_ct_authEnvelopedData:
        return Look::encrypted;
    case NID_pkcs7_signed:
        return Look::signed_only;
    default:
        return Look::other;
    }
}

std::string TextWalk::next_line() {
    std::string line;
    for (bool ended = false; !ended;) {
        const std::string_view text = text_of(text_.peek(256));
        const std::size_t end = text.find('\n');
        ended = end != absent || text.empty();
        line += text.substr(0, line.size() < longest_line ? end : 0);
        text_.take(end == absent ? text.size() : end + 1);
    }
    return line;
}

bool TextWalk::at_header() {
    const std::string_view text = text_of(text_.peek(128));
    const std::size_t colon = text.find_first_of(":\r\n \t");
    return colon != absent && colon > 0 && text[colon] == ':';
}

bool TextWalk::read_headers() {
    constexpr std::string_view type_name = "content-type:";
    std::string type;
    while (at_header()) {
        std::string header(without_blanks(next_line()));
        for (std::string_view next = text_of(text_.peek(1)); next == " " || next == "\t";
             next = text_of(text_.peek(1))) {
            const std::string more = next_line();
            header += header.size() < longest_line ? concat(" ", without_blanks(more)) : "";
        }
        const std::string lower = lower_case(header);
        has_structure = true;
        has_headers = has_headers || !(lower.starts_with("content-") || lower.starts_with("mime-version:"));
        if (lower.starts_with(type_name)) {
            type = without_blanks(std::string_view(header).substr(type_name.size()));
        }
    }
    if (const std::string_view next = text_of(text_.peek(3)); without_blanks(next.substr(0, next.find('\n'))).empty()) {
        text_.take(next.find('\n') + 1);
    }
    const std::string lower = lower_case(type);
    at_headers_ = lower.starts_with("message/rfc822");
    in_body_ = !lower.starts_with("multipart/") || boundary_in(type).empty();
    if (!in_body_) {
        if (boundaries_.size() == deepest_multipart) {
            throw Error(Failure::data, concat("its parts are nested past the limit of ", deepest_multipart));
        }
        boundaries_.push_back(concat("--", boundary_in(type)));
    }
    return in_body_ && !at_headers_;
}

TextWalk::Found TextWalk::look_at_body() {
    const ByteView start = text_.peek(256);
    if (look_of(start) == Look::encrypted) {
        return Found::binary;
    }
    const Look look = look_of(decode_base64_start(start));
    has_signed = has_signed || look == Look::signed_only;
    return look == Look::encrypted ? Found::base64 : Found::nothing;
}

bool TextWalk::read_line() {
    const std::string whole = next_line();
    const std::string_view line = without_blanks(whole);
    const bool follows_blank = std::exchange(after_blank_, line.empty());
    const auto ends_part = [&](const std::string& boundary) {
        return line.starts_with(boundary) && (line.size() == boundary.size() || line.substr(boundary.size()) == "--");
    };
    if (const auto boundary = std::ranges::find_if(boundaries_, ends_part); boundary != boundaries_.end()) {
        at_headers_ = line == *boundary;
        in_body_ = false;
        boundaries_.erase(at_headers_ ? boundary + 1 : boundary, boundaries_.end());
    } else if (follows_blank && whole.starts_with("From ") && at_header()) {
        at_headers_ = has_text = true;
        boundaries_.clear();
    } else if (!pem_label(line).empty()) {
        has_structure = true;
        return true;
    } else if (in_body_ && !line.empty() && !line.starts_with("-----END ")) {
        has_text = true;
    }
    return false;
}

TextWalk::Found TextWalk::find_message() {
    if (text_.position() == 0) {
        while (!text_.peek(1).empty() && without_blanks(text_of(text_.peek(1))).empty()) {
            text_.take(1);
        }
        // A mailbox starts each mail so.
        if (text_of(text_.peek(5)) == "From ") {
            next_line();
        }
    }
    while (!text_.peek(1).empty()) {
        if (at_headers_ ? read_headers() : read_line()) {
            if (const Found found = look_at_body(); found != Found::nothing) {
                return found;
            }
        }
    }
    return Found::nothing;
}

Carrier::Carrier(Reader& file) : file_(file) {
    const Look look = look_of(file.peek(32));
    if (look == Look::encrypted) {
        return;
    }
    const TextWalk::Found found = walk_.emplace(file).find_message();
    if (found == TextWalk::Found::base64) {
        body_ = std::make_unique<Base64Body>(file);
        decoded_.emplace(*body_);
    } else if (found == TextWalk::Found::nothing) {
        const bool is_signed = look == Look::signed_only || walk_->has_signed;
        throw Refusal(
            Failure::data, is_signed ? "it is signed, but not encrypted" : "it holds no encrypted CMS message",
            is_signed ? "lanecrypt checks no signatures; openssl's cms command does" : "", Cause::unrecognised);
    }
}

void Carrier::finish(const Job& job) {
    if ((!walk_ || decoded_) && !is_all_filler(ber())) {
        job.found.left_out = "data after its message";
        job.doubt("more data follows the message", "if that is another message, give each a file of its own");
    }
    if (!walk_) {
        return;
    }
    if (walk_->find_message() != TextWalk::Found::nothing) {
        job.found.left_out = "a second message";
        job.doubt("it holds a second encrypted message, and only the first is read", "give each a file of its own");
    } else if (walk_->has_text) {
        job.found.left_out = "text or other parts beside its message";
        job.notes.tell("the output is the encrypted part alone, without the text or other parts beside it");
    } else if (walk_->has_headers) {
        job.found.left_out = "the mail's headers";
    }
}

} // namespace lanecrypt::cms
