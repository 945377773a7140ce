// BER from a stream. libcrypto parses only what is all in memory, so this walks the few elements around the content,
// hands it each of the others whole, and passes on the content's pieces.
#pragma once

#include "formats/common/asn1.hpp"
#include "stream/reader.hpp"

namespace lanecrypt::cms {

class BerReader {
public:
    // A thousand recipients with the largest RSA keys in use take 1.2 MiB.
    static constexpr std::size_t largest_element = 2 * mebibyte;
    // The content is 4 deep, and writers put one layer of pieces in it.
    static constexpr std::size_t deepest = 16;

    explicit BerReader(Reader& input) : input_(input) {}

    // Within the element that was entered last.
    bool next_is(asn1::Tag tag);
    void enter(asn1::Tag tag);
    // It must hold nothing more.
    void leave();
    // A whole element.
    Bytes take(asn1::Tag tag);
    // The same, or nothing if another comes next.
    Bytes take_if(asn1::Tag tag) { return next_is(tag) ? take(tag) : Bytes{}; }

    // Starts on a string of any length, which read_string() then gives. That returns 0 once it has been left.
    void enter_string(asn1::Tag tag);
    std::size_t read_string(MutableBytes buffer);

private:
    struct Header {
        std::size_t size;
        bool constructed;
        std::optional<std::uint64_t> length;
    };

    struct Open {
        std::uint64_t end; // or, if its length is indefinite, that of the nearest element around it that has one
        bool definite;
        bool constructed;
    };

    ByteView peek(std::size_t size);
    bool at_end();
    Header header(asn1::Tag tag);
    void open(const Header& header);
    [[nodiscard]] std::uint64_t room() const;
    [[noreturn]] void refuse() const;

    Reader& input_;
    std::vector<Open> open_;
    std::size_t around_string_ = 0;
};

} // namespace lanecrypt::cms
