#include "formats/cms/message.hpp"

namespace lanecrypt::cms {
namespace {

using asn1::Tag;

asn1::Element element_of(ByteView encoding) { return asn1::Fields(encoding).next(); }

Message::Kind kind_of(const asn1::Object& type) {
    switch (type.nid) {
    case NID_pkcs7_enveloped:
        return Message::Kind::enveloped;
    case NID_id_smime_ct_authEnvelopedData:
        return Message::Kind::authenticated;
    case NID_pkcs7_encrypted:
        return Message::Kind::encrypted;
    default:
        throw asn1::unsupported("content type", type.name);
    }
}

} // namespace

Message::Message(Reader& file, const Job* job) : carrier_(file), ber_(carrier_.ber()), job_(job) {
    ber_.enter(Tag::sequence);
    kind = kind_of(element_of(ber_.take(Tag::object)).object());
    ber_.enter(Tag::field0);
    ber_.enter(Tag::sequence);
    ber_.take(Tag::integer);
    if (kind != Kind::encrypted) {
        ber_.take_if(Tag::field0); // the sender's certificates
        recipients = read_recipients(element_of(ber_.take(Tag::set)));
    }
    ber_.enter(Tag::sequence);
    content_type = element_of(ber_.take(Tag::object)).object();
    const Bytes identifier = ber_.take(Tag::sequence);
    const asn1::Algorithm algorithm(element_of(identifier));
    password = kind == Kind::encrypted ? PasswordScheme::of(algorithm) : std::nullopt;
    cipher = password ? password->cipher : StoredCipher::of(algorithm);
    if (kind == Kind::authenticated && !has_tag()) {
        throw Error(Failure::data, concat("it claims to be authenticated, but ", cipher.scheme.name(), " has no tag"),
                    "get a good copy");
    }
    if (!ber_.next_is(Tag::field0)) {
        throw Error(Failure::data, "its ciphertext is detached: this file holds only the keys to it",
                    "open it with the program that wrote it");
    }
    ber_.enter_string(Tag::field0);
}

std::size_t Message::read_some(MutableBytes buffer) {
    const std::size_t size = ended_ ? 0 : ber_.read_string(buffer);
    if (size == 0 && !std::exchange(ended_, true)) {
        read_trailer();
    }
    return size;
}

void Message::read_trailer() {
    ber_.leave();
    if (kind == Kind::authenticated) {
        attributes = ber_.take_if(Tag::field1);
        if (!attributes.empty()) {
            // The tag covers them as the set that they are.
            attributes[0] = static_cast<unsigned>(Tag::set) | asn1::constructed_bit;
        }
        tag = element_of(ber_.take(Tag::octets)).bytes();
    }
    ber_.take_if(kind == Kind::authenticated ? Tag::field2 : Tag::field1); // attributes that nothing protects
    ber_.leave();
    ber_.leave();
    ber_.leave();
    if (job_ != nullptr) {
        carrier_.finish(*job_);
    }
}

} // namespace lanecrypt::cms
