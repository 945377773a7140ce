#include "formats/cms/ber_reader.hpp"

#include "stream/plan.hpp"

#include <algorithm>

namespace lanecrypt::cms {
namespace {

using asn1::Tag;

// Pieces are often of 1 or 4 KiB. Below this size they come through the reader's buffer, and cost no read each.
constexpr std::size_t buffered_size = 64 * kibibyte;

Error truncated(std::uint64_t position) {
    return {Failure::data, concat("truncated: the message ends after ", counted(position, "byte")),
            "get a complete copy"};
}

} // namespace

void BerReader::refuse() const {
    throw Error(Failure::data, concat("its ASN.1 structure is damaged at byte ", input_.position()), "get a good copy");
}

std::uint64_t BerReader::room() const { return (open_.empty() ? unlimited : open_.back().end) - input_.position(); }

ByteView BerReader::peek(std::size_t size) {
    if (size > room()) {
        refuse();
    }
    const ByteView bytes = input_.peek(size);
    if (bytes.size() < size) {
        throw truncated(input_.position() + bytes.size());
    }
    return bytes;
}

bool BerReader::at_end() { return !open_.empty() && (open_.back().definite ? room() == 0 : peek(1)[0] == 0); }

bool BerReader::next_is(Tag tag) {
    return !at_end() && (peek(1)[0] & ~asn1::constructed_bit) == static_cast<unsigned>(tag);
}

BerReader::Header BerReader::header(Tag tag) {
    constexpr std::size_t long_form = 0x80;
    if (!next_is(tag)) {
        refuse();
    }
    const std::size_t first = peek(2)[1];
    Header header{2 + (first > long_form ? first - long_form : 0), (peek(1)[0] & asn1::constructed_bit) != 0, {}};
    if (header.size > 2 + sizeof(std::uint64_t) || (first == long_form && !header.constructed)) {
        refuse();
    }
    if (first != long_form) {
        std::uint64_t length = first < long_form ? first : 0;
        for (const Byte byte : peek(header.size).subspan(2)) {
            length = (length << 8U) | byte;
        }
        if (length > room() - header.size) {
            refuse();
        }
        header.length = length;
    }
    return header;
}

void BerReader::open(const Header& header) {
    if (open_.size() == deepest) {
        throw Error(Failure::data, concat("its content is nested past the limit of ", deepest), "get a good copy");
    }
    input_.take(header.size);
    open_.push_back(
        {input_.position() + header.length.value_or(room()), header.length.has_value(), header.constructed});
}

void BerReader::enter(Tag tag) {
    const Header found = header(tag);
    if (!found.constructed) {
        refuse();
    }
    open(found);
}

void BerReader::leave() {
    if (!at_end() || (!open_.back().definite && peek(2)[1] != 0)) {
        refuse();
    }
    input_.take(open_.back().definite ? 0 : 2);
    open_.pop_back();
}

Bytes BerReader::take(Tag tag) {
    const Header found = header(tag);
    // Only libcrypto's walk through an element of indefinite length shows where it ends.
    for (std::uint64_t size = found.length ? found.size + *found.length : 2 * kibibyte; size <= largest_element;
         size *= 4) {
        const ByteView seen = input_.peek(static_cast<std::size_t>(std::min(size, room())));
        if (const auto element = asn1::Element::first_in(seen)) {
            const ByteView whole = input_.take(element->encoding.size());
            return {whole.begin(), whole.end()};
        }
        if (seen.size() == room()) {
            refuse();
        }
        if (seen.size() < size) {
            throw truncated(input_.position() + seen.size());
        }
    }
    throw Error(Failure::data,
                concat("a part of its header, at byte ", input_.position(), ", is damaged or over the limit of ",
                       largest_element / mebibyte, " MiB"),
                "get a good copy");
}

void BerReader::enter_string(Tag tag) {
    around_string_ = open_.size();
    open(header(tag));
    if (open_.back().constructed) {
        input_.peek(buffered_size);
    }
}

std::size_t BerReader::read_string(MutableBytes buffer) {
    while (open_.size() > around_string_) {
        if (at_end()) {
            leave();
        } else if (open_.back().constructed) {
            open(header(Tag::octets));
        } else {
            buffer = buffer.first(static_cast<std::size_t>(std::min<std::uint64_t>(buffer.size(), room())));
            if (buffer.size() < buffered_size) {
                peek(1);
            }
            const std::size_t size = input_.read_some(buffer);
            if (size == 0) {
                throw truncated(input_.position());
            }
            return size;
        }
    }
    return 0;
}

} // namespace lanecrypt::cms
