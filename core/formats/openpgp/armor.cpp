#include "formats/openpgp/armor.hpp"

#include "codec/base64.hpp"
#include "formats/common/armor_text.hpp"
#include "formats/openpgp/crc24.hpp"
#include "formats/openpgp/mail.hpp"
#include "formats/openpgp/packet.hpp"
#include "formats/openpgp/recognise.hpp"

#include <algorithm>

namespace lanecrypt::openpgp {
namespace {

constexpr std::string_view any_marker = "-----BEGIN PGP ";
constexpr std::string_view message_marker = "-----BEGIN PGP MESSAGE-----";
constexpr std::string_view file_marker = "-----BEGIN PGP ARMORED FILE-----";
constexpr std::string_view end_marker = "-----END PGP ";
constexpr std::string_view line_ends = "\r\n";
constexpr std::string_view spaces = " \t\r\n";
constexpr std::size_t absent = std::string_view::npos;
constexpr std::size_t longest_preamble = mebibyte;
constexpr std::size_t piece_size = 64 * kibibyte;

std::size_t find_message(std::string_view text, Quoting quoting = Quoting::none) {
    return std::min(find_marker(text, message_marker, quoting), find_marker(text, file_marker, quoting));
}

// From the marker to the base64. That has no colon, so the blank line before it, which mail often loses, isn't needed.
std::size_t heading_size(std::string_view block) {
    std::size_t at = std::min(block.find_first_of(line_ends), block.size());
    for (;;) {
        at = std::min(block.find_first_not_of(spaces, at), block.size());
        const std::string_view line = block.substr(at, block.find_first_of(line_ends, at) - at);
        if (line.find(':') == absent) {
            return at;
        }
        at += line.size();
    }
}

std::string_view digits_in(std::string_view text) {
    text = text.substr(0, text.find('='));
    return text.substr(0, text.find('-'));
}

[[noreturn]] void refuse_other(const std::string& what, const std::string& fix = "open it with gpg") {
    throw Refusal(Failure::data, {"it is ", what, ", not an encrypted message"}, fix, Cause::unrecognised);
}

[[noreturn]] void refuse_without_message(std::string_view text) {
    const std::size_t at = find_marker(text, any_marker);
    if (at == absent) {
        refuse_other("a plain or only signed mail, so far as its start shows",
                     "if one is attached, save the attachment");
    }
    const std::string_view kind = text.substr(at + any_marker.size(), 40);
    if (kind.starts_with("MESSAGE, PART")) {
        throw Error(Failure::data, "it is one part of a multi-part PGP message, which lanecrypt doesn't read",
                    "PGP 2 joins the parts");
    }
    refuse_other("a PGP " + printable(kind.substr(0, kind.find_first_of("-\r\n"))));
}

// The marker says MESSAGE for signed data too, and gpg's ARMORED FILE may hold anything.
void check_is_encrypted(ByteView packets, bool may_be_anything) {
    if (packets.empty()) {
        return;
    }
    const Tag tag = starts_packet(packets[0]) ? tag_of(packets[0]) : Tag::reserved;
    if (tag == Tag::signature || tag == Tag::one_pass_signature || tag == Tag::compressed || tag == Tag::literal) {
        refuse_other("signed or plain OpenPGP data");
    }
    if (may_be_anything && !holds_ciphertext(tag) && !looks_like_message({packets})) {
        refuse_other("some other file in PGP armour");
    }
}

// What follows the digits: base64's padding, then perhaps "=" and the checksum. Returns the checksum, if any.
std::string checksum_in(std::string_view ending) {
    std::string text(ending);
    std::erase_if(text, [](char letter) { return spaces.find(letter) != absent; });
    const auto after_signs = [&] { return text.substr(std::min(text.find_first_not_of('='), text.size())); };
    // Text copied from a mail's source has its equals signs quoted, and no header to say so.
    for (std::size_t at = text.find("=3D"); at != absent && after_signs().size() != 4; at = text.find("=3D", at + 1)) {
        text.erase(at + 1, 2);
    }
    return after_signs();
}

class ArmorSource final : public ArmorReader {
public:
    ArmorSource(TextLayers text, std::size_t before_marker) : ArmorReader(std::move(text)) {
        skip_text(before_marker);
        const std::string_view block = text_of(peek_up_to(input_, 2 * piece_size));
        const std::size_t size = heading_size(block);
        if (size > piece_size) {
            refuse_over_limit("over 64 KiB of armour headers");
        }
        const std::string_view start = digits_in(block.substr(size, FileStart::usual_size));
        check_is_encrypted(decode_base64_start(bytes_of(start)), block.starts_with(file_marker));
        input_.take(size);
    }

private:
    ByteView next_piece() override {
        while (!ended_) {
            // What came before a stray character has been given by now, for salvage.
            if (decoder_.stopped()) {
                decoder_.finish();
            }
            const ByteView digits = input_.take(digits_in(text_of(peek_up_to(input_, piece_size))).size());
            if (digits.empty()) {
                check_ending();
                ended_ = true;
            } else if (const ByteView piece = decode(digits); !piece.empty()) {
                // The message's own check is the better one, and RFC 9580 has the checksum ignored.
                if (!std::exchange(started_, true) && !leads_to_checked_data(piece)) {
                    crc_.emplace();
                }
                if (crc_) {
                    crc_->update(piece);
                }
                return piece;
            }
        }
        return {};
    }

    ByteView decode(ByteView digits) {
        decoded_.resize(Base64Decoder::most_decoded(digits.size()));
        return {decoded_.data(), decoder_.decode(digits, decoded_.data())};
    }

    void check_ending() {
        const std::string_view rest = text_of(peek_up_to(input_, piece_size));
        const std::size_t end = rest.find(end_marker);
        if (end == absent && rest.size() < piece_size) {
            refuse_truncated("without the END line of its armour");
        }
        const std::string checksum = checksum_in(rest.substr(0, end));
        if (end == absent || checksum.size() > 8) {
            refuse_malformed("its armour holds something other than base64");
        }
        decoder_.finish();
        if (crc_ && !checksum.empty() && checksum != crc_->text()) {
            throw Error(Failure::data, "its armour fails its CRC, and the message has no better check",
                        "get a good copy; or, to open it as it is, delete the line before END that starts with =");
        }
        const std::size_t closing = rest.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ ", end + end_marker.size());
        input_.take(std::min(rest.find_first_not_of('-', closing), rest.size()));
        skip_last_text(std::array{message_marker, file_marker});
    }

    Base64Decoder decoder_;
    Bytes decoded_;
    std::optional<Crc24> crc_;
    bool started_ = false;
    bool ended_ = false;
};

class ArmorSink final : public Filter {
public:
    explicit ArmorSink(Sink& next) : Filter(next), base64_(next) {}

    void write(ByteView bytes) override {
        if (!std::exchange(started_, true)) {
            next_.write(bytes_of(concat(message_marker, "\n\n")));
        }
        crc_.update(bytes);
        base64_.write(bytes);
    }

    // GnuPG can misread armour that has no checksum.
    void finish() override {
        base64_.finish();
        next_.write(bytes_of(concat("=", crc_.text(), "\n", end_marker, "MESSAGE-----\n")));
    }

private:
    Base64Sink base64_;
    Crc24 crc_;
    bool started_ = false;
};

// Looks no further than it must.
std::string_view text_through_marker(Reader& text) {
    for (std::size_t size = FileStart::usual_size;; size *= 4) {
        const std::string_view start = text_of(text.peek(size));
        if (start.size() < size || size >= longest_preamble || find_message(start) != absent) {
            return start;
        }
    }
}

} // namespace

bool may_hold_armor(ByteView start) {
    // After a first look at a long mail comes a longer one, in which another format may find its message.
    const bool is_last_look = start.size() != FileStart::usual_size;
    return find_marker(text_of(start), any_marker) != absent ||
           find_message(text_of(start), Quoting::reply) != absent || (is_last_look && starts_as_mail(start));
}

std::unique_ptr<Source> remove_armor(Reader& text) {
    TextLayers layers(text);
    std::string_view start = text_through_marker(text);
    if (ends_in_quoted_printable(start.substr(0, std::min(find_message(start), start.find("BEGIN PGP MESSAGE"))))) {
        layers.add<QuotedPrintableSource>();
        start = text_through_marker(layers.top());
    }
    // A reply's own message comes before one that it quotes.
    if (find_message(start) == absent && find_message(start, Quoting::reply) != absent) {
        layers.add<UnquotedSource>();
        start = text_through_marker(layers.top());
    }
    const std::size_t at = find_message(start);
    if (at == absent) {
        refuse_without_message(start);
    }
    return std::make_unique<ArmorSource>(std::move(layers), at);
}

std::unique_ptr<Stage> add_armor(Sink& output) { return std::make_unique<ArmorSink>(output); }

void for_each_block(ByteView text, const std::function<void(ByteView)>& take) {
    std::string_view rest = text_of(text);
    for (std::size_t at = 0; (at = find_marker(rest, any_marker)) != absent;) {
        rest.remove_prefix(at);
        rest.remove_prefix(heading_size(rest));
        take(decode_secret_base64(bytes_of(rest.substr(0, rest.find_first_of("=-")))).view());
    }
}

} // namespace lanecrypt::openpgp
