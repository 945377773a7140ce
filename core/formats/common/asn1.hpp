// ASN.1 that fits in memory, as libcrypto parses and writes it. What is malformed is a data error.
#pragma once

#include "base/refusal.hpp"
#include "base/secret.hpp"

#include <optional>

namespace lanecrypt::asn1 {

// The first byte of an element, without the bit that says whether it is constructed.
enum class Tag : std::uint8_t {
    integer = 0x02,
    bits = 0x03,
    octets = 0x04,
    null = 0x05,
    object = 0x06,
    sequence = 0x10,
    set = 0x11,
    field0 = 0x80,
    field1 = 0x81,
    field2 = 0x82,
    field3 = 0x83,
    field4 = 0x84,
};
inline constexpr unsigned constructed_bit = 0x20;

struct Object {
    int nid = 0;      // 0 if libcrypto doesn't know it
    std::string name; // then its numbers, with dots
};

class Fields;

// A view of one element, in BER. Nothing inside it has been looked at yet.
struct Element {
    Tag tag;
    ByteView encoding;
    ByteView content;

    // Empty unless the bytes start with a whole one.
    static std::optional<Element> first_in(ByteView bytes);

    [[nodiscard]] Fields fields() const;
    // What an explicit tag holds.
    [[nodiscard]] Element inner(Tag wanted) const;
    // A string, whose pieces are joined.
    [[nodiscard]] Secret secret() const;
    // The same for a salt, an IV or a wrapped key, which are short.
    [[nodiscard]] Bytes bytes() const;
    [[nodiscard]] std::uint64_t number() const;
    [[nodiscard]] Object object() const;
};

// The elements of a constructed one, in turn.
class Fields {
public:
    explicit Fields(ByteView content) : rest_(content) {}

    [[nodiscard]] bool empty() const { return rest_.empty(); }
    Element next();
    Element next(Tag wanted);
    std::optional<Element> next_if(Tag wanted);

private:
    ByteView rest_;
};

// An AlgorithmIdentifier.
struct Algorithm : Object {
    explicit Algorithm(const Element& element);

    // A data error unless they are there, and of this kind.
    [[nodiscard]] Element parameters_as(Tag wanted) const;

    std::optional<Element> parameters;
};

Refusal malformed();
// For an algorithm that lanecrypt lacks. The cause is `unavailable`.
Refusal unsupported(std::string_view kind, std::string_view name);

// To recognise a file by its start: what follows this header, or nothing if it doesn't start so.
ByteView after_header(ByteView start, Tag tag);
// The same for the identifier that starts a sequence.
Object object_at_start(ByteView start);

// In DER. A sequence, a set or a numbered field is constructed, unless it is `implicit`.
Bytes encode(Tag tag, std::initializer_list<ByteView> parts, bool implicit = false);
Bytes encode_number(std::uint64_t number);
Bytes encode_object(int nid);

} // namespace lanecrypt::asn1
