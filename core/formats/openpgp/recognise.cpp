#include "formats/openpgp/recognise.hpp"

#include "formats/openpgp/algorithms.hpp"
#include "formats/openpgp/packet.hpp"

namespace lanecrypt::openpgp {
namespace {

std::optional<Header> header_at(ByteView bytes) {
    return !bytes.empty() && starts_packet(bytes[0]) ? parse_header(bytes) : std::nullopt;
}

bool is_side_packet(Tag tag) {
    return is_ignored(tag) || tag == Tag::passphrase_session || tag == Tag::public_key_session;
}

bool may_follow_key(Tag tag) { return is_side_packet(tag) || holds_ciphertext(tag); }

// Moves past a packet that may come before the ciphertext, if all of it is there.
bool skip_side_packet(ByteView& bytes, Header header) {
    const std::uint64_t size = header.length.encoded_size + header.length.size;
    if (!is_side_packet(header.tag) || header.length.kind != Length::Kind::final || size > bytes.size()) {
        return false;
    }
    bytes = bytes.subspan(static_cast<std::size_t>(size));
    return true;
}

// A bare encrypted packet has no signature but its tag, and a length that fits the file. One random file in 256 starts
// with the tag that has no length.
bool fits_file(Length length, FileStart start) {
    const bool is_cut_start = start.bytes.size() == FileStart::usual_size;
    if (!start.size && !is_cut_start) {
        return false; // decoded from base64, which any text might be
    }
    if (length.kind != Length::Kind::final) {
        return start.named && length.size >= shortest_partial;
    }
    const std::uint64_t end = length.encoded_size + length.size;
    return start.size ? end == *start.size : end >= start.bytes.size();
}

// Version 6 counts a key's version and fingerprint. The older ones have a key id, and then the algorithm.
bool names_a_key(ByteView body) {
    if (body[0] == 6) {
        return body[1] == 0 || body[1] == 21 || body[1] == 33;
    }
    return (body[0] == 2 || body[0] == 3) && (body[9] <= 36 || (body[9] >= 99 && body[9] <= 110));
}

bool is_telling(Header header, ByteView body) {
    const Length length = header.length;
    const auto has = [&](std::uint64_t least, std::uint64_t most) {
        return length.kind == Length::Kind::final && length.size >= least && length.size <= most && body.size() >= 2;
    };
    switch (header.tag) {
    case Tag::passphrase_session:
        return has(4, 127) && body[0] >= 4 && body[0] <= 6 &&
               (body[0] == 6 || body[1] <= last_standard_cipher || find_numbered_cipher(body[1]) != nullptr);
    case Tag::public_key_session:
        return has(12, 8 * kibibyte) && body.size() >= 12 && names_a_key(body);
    case Tag::marker:
        return has(3, 3) && text_of(body).starts_with("PGP");
    default:
        return false;
    }
}

} // namespace

bool looks_like_message(FileStart start) {
    ByteView rest = start.bytes;
    while (const auto header = header_at(rest)) {
        const ByteView body = rest.subspan(header->length.encoded_size);
        const bool is_first = rest.size() == start.bytes.size();
        if (header->tag == Tag::encrypted) {
            return is_first && fits_file(header->length, start);
        }
        if (holds_ciphertext(header->tag)) {
            return !body.empty() &&
                   (is_first ? header->tag != Tag::aead && body[0] == 1 && fits_file(header->length, start)
                             : body[0] == 1 || body[0] == 2);
        }
        const bool tells = is_telling(*header, body);
        if (!skip_side_packet(rest, *header)) {
            return tells;
        }
        if (tells && (start.named || rest.empty() || (starts_packet(rest[0]) && may_follow_key(tag_of(rest[0]))))) {
            return true;
        }
    }
    return false;
}

bool leads_to_checked_data(ByteView start) {
    auto header = header_at(start);
    while (header && skip_side_packet(start, *header)) {
        header = header_at(start);
    }
    return header && holds_ciphertext(header->tag) && header->tag != Tag::encrypted;
}

} // namespace lanecrypt::openpgp
