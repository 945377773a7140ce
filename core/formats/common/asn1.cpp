#include "formats/common/asn1.hpp"

#include "base/libcrypto.hpp"

#include <openssl/asn1.h>
#include <openssl/err.h>
#include <openssl/objects.h>

#include <array>

namespace lanecrypt::asn1 {
namespace {

constexpr std::size_t longest_field = 4 * kibibyte;

// Null if libcrypto refuses it. `rest` then stays as it is.
template <auto Decode, auto Free>
auto decoded(ByteView& rest) {
    const Byte* at = rest.data();
    auto* const value = Decode(nullptr, &at, static_cast<long>(rest.size()));
    if (value == nullptr) {
        ERR_clear_error();
    } else {
        rest = rest.subspan(static_cast<std::size_t>(at - rest.data()));
    }
    return libcrypto::Owned<std::remove_pointer_t<decltype(value)>, Free>(value);
}

Tag tag_of(Byte first) { return static_cast<Tag>(first & ~constructed_bit); }

bool is_constructed(const Element& element) { return (element.encoding[0] & constructed_bit) != 0; }

template <auto Encode, typename Value>
Bytes encoded(const Value* value) {
    const int size = value != nullptr ? Encode(value, nullptr) : 0;
    libcrypto::require(size > 0, "writing ASN.1");
    Bytes bytes(static_cast<std::size_t>(size));
    Byte* at = bytes.data();
    Encode(value, &at);
    return bytes;
}

} // namespace

Refusal malformed() { return {Failure::data, "its ASN.1 structure is damaged or truncated", "get a good copy"}; }

Refusal unsupported(std::string_view kind, std::string_view name) {
    return {Failure::data,
            {"it uses the ", kind, " ", printable(name), ", which lanecrypt doesn't have"},
            "open it with the program that wrote it",
            Cause::unavailable};
}

std::optional<Element> Element::first_in(ByteView bytes) {
    constexpr unsigned failed = 0x80;
    constexpr unsigned indefinite = 1;
    if (bytes.empty()) {
        return std::nullopt;
    }
    const Byte* at = bytes.data();
    long length = 0;
    int number = 0;
    int kind = 0;
    const auto form =
        static_cast<unsigned>(ASN1_get_object(&at, &length, &number, &kind, static_cast<long>(bytes.size())));
    if ((form & failed) != 0) {
        ERR_clear_error();
        return std::nullopt;
    }
    const auto header = static_cast<std::size_t>(at - bytes.data());
    if ((form & indefinite) == 0) {
        const ByteView whole = bytes.first(header + static_cast<std::size_t>(length));
        return Element{tag_of(bytes[0]), whole, whole.subspan(header)};
    }
    ByteView rest = bytes;
    if (!decoded<d2i_ASN1_TYPE, ASN1_TYPE_free>(rest) || bytes.size() - rest.size() < header + 2) {
        return std::nullopt;
    }
    const ByteView whole = bytes.first(bytes.size() - rest.size());
    return Element{tag_of(bytes[0]), whole, whole.subspan(header, whole.size() - header - 2)};
}

Fields Element::fields() const {
    if (!is_constructed(*this)) {
        throw malformed();
    }
    return Fields(content);
}

Element Element::inner(Tag wanted) const { return fields().next(wanted); }

Secret Element::secret() const {
    if (!is_constructed(*this)) {
        return Secret(content);
    }
    // An implicit tag stands for that of an OCTET STRING.
    Secret retagged(encoding);
    retagged.data()[0] = static_cast<unsigned>(Tag::octets) | constructed_bit;
    ByteView rest = retagged.view();
    const auto joined = decoded<d2i_ASN1_OCTET_STRING, ASN1_STRING_clear_free>(rest);
    if (!joined) {
        throw malformed();
    }
    return Secret({ASN1_STRING_get0_data(joined.get()), static_cast<std::size_t>(ASN1_STRING_length(joined.get()))});
}

Bytes Element::bytes() const {
    if (content.size() > longest_field) {
        throw Error(Failure::data, concat("a field of its header is over the limit of ", longest_field, " bytes"),
                    "get a good copy");
    }
    const Secret joined = secret();
    return {joined.data(), joined.data() + joined.size()};
}

std::uint64_t Element::number() const {
    ByteView rest = encoding;
    const auto integer = decoded<d2i_ASN1_INTEGER, ASN1_INTEGER_free>(rest);
    std::uint64_t value = 0;
    if (!integer || ASN1_INTEGER_get_uint64(&value, integer.get()) != 1) {
        ERR_clear_error();
        throw malformed();
    }
    return value;
}

Object Element::object() const {
    std::array<char, 80> name{};
    ByteView rest = encoding.first(std::min(encoding.size(), name.size()));
    const auto identifier = decoded<d2i_ASN1_OBJECT, ASN1_OBJECT_free>(rest);
    if (!identifier || OBJ_obj2txt(name.data(), name.size(), identifier.get(), 0) <= 0) {
        throw malformed();
    }
    return {OBJ_obj2nid(identifier.get()), name.data()};
}

Element Fields::next() {
    const auto element = Element::first_in(rest_);
    if (!element) {
        throw malformed();
    }
    rest_ = rest_.subspan(element->encoding.size());
    return *element;
}

Element Fields::next(Tag wanted) {
    const auto element = next_if(wanted);
    if (!element) {
        throw malformed();
    }
    return *element;
}

std::optional<Element> Fields::next_if(Tag wanted) {
    return !empty() && tag_of(rest_[0]) == wanted ? std::optional(next()) : std::nullopt;
}

Algorithm::Algorithm(const Element& element) {
    Fields fields = element.fields();
    static_cast<Object&>(*this) = fields.next(Tag::object).object();
    if (!fields.empty() && !fields.next_if(Tag::null)) {
        parameters = fields.next();
    }
}

Element Algorithm::parameters_as(Tag wanted) const {
    if (!parameters || parameters->tag != wanted) {
        throw malformed();
    }
    return *parameters;
}

ByteView after_header(ByteView start, Tag tag) {
    if (start.size() < 2 || tag_of(start[0]) != tag) {
        return {};
    }
    return start.subspan(std::min<std::size_t>(start.size(), start[1] > 0x80 ? start[1] - 0x7eU : 2));
}

Object object_at_start(ByteView start) {
    const ByteView inside = after_header(start, Tag::sequence);
    try {
        return after_header(inside, Tag::object).empty() ? Object{} : Fields(inside).next().object();
    } catch (const Error&) {
        return {};
    }
}

Bytes encode(Tag tag, std::initializer_list<ByteView> parts, bool implicit) {
    constexpr unsigned number_bits = 0x1f;
    std::size_t size = 0;
    for (const ByteView part : parts) {
        size += part.size();
    }
    const int constructed = tag >= Tag::sequence && !implicit ? 1 : 0;
    const auto number = static_cast<int>(static_cast<unsigned>(tag) & number_bits);
    Bytes bytes(static_cast<std::size_t>(ASN1_object_size(constructed, static_cast<int>(size), number)));
    Byte* at = bytes.data();
    ASN1_put_object(&at, constructed, static_cast<int>(size), number,
                    tag >= Tag::field0 ? V_ASN1_CONTEXT_SPECIFIC : V_ASN1_UNIVERSAL);
    for (const ByteView part : parts) {
        copy_bytes(part, at);
        at += part.size();
    }
    return bytes;
}

Bytes encode_number(std::uint64_t number) {
    const libcrypto::Owned<ASN1_INTEGER, ASN1_INTEGER_free> integer(ASN1_INTEGER_new());
    libcrypto::require(integer && ASN1_INTEGER_set_uint64(integer.get(), number) == 1, "writing ASN.1");
    return encoded<i2d_ASN1_INTEGER>(integer.get());
}

Bytes encode_object(int nid) { return encoded<i2d_ASN1_OBJECT>(OBJ_nid2obj(nid)); }

} // namespace lanecrypt::asn1
