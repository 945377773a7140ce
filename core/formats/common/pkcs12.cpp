// The structure of PKCS #12 (RFC 7292), and its MAC in either form (RFC 9579).
#include "formats/common/key_file.hpp"

#include "keys/pkcs12.hpp"

#include <algorithm>

namespace lanecrypt {
namespace {

using asn1::Tag;
using Entry = KeyFile::Entry;

constexpr unsigned deepest_safe = 8;

KeyFile::Mac read_mac(asn1::Fields fields, ByteView covered) {
    asn1::Fields digest_info = fields.next(Tag::sequence).fields();
    const asn1::Algorithm algorithm(digest_info.next(Tag::sequence));
    KeyFile::Mac mac{{}, nullptr, digest_info.next(Tag::octets).bytes(), Secret(covered)};
    if (algorithm.nid == NID_pbmac1) {
        asn1::Fields parameters = algorithm.parameters_as(Tag::sequence).fields();
        mac.derivation = Derivation::of(asn1::Algorithm(parameters.next(Tag::sequence)));
        mac.digest = &digest_in_hmac(asn1::Algorithm(parameters.next(Tag::sequence)));
        // Anyone could guess a short key, and so forge the MAC.
        constexpr std::size_t shortest_key = 16;
        if (mac.derivation.key_size.value_or(0) < shortest_key) {
            throw asn1::malformed();
        }
    } else {
        mac.digest = &digest_of(algorithm);
        Bytes salt = fields.next(Tag::octets).bytes();
        const auto count = fields.next_if(Tag::integer);
        mac.derivation = {{Kdf::Family::pkcs12, mac.digest, count ? iteration_count(*count) : 1}, std::move(salt)};
    }
    if (!mac.digest->in_libcrypto()) {
        throw asn1::unsupported("MAC", mac.digest->name);
    }
    return mac;
}

bool has_friendly_name(const asn1::Element& attributes) {
    for (asn1::Fields all = attributes.fields(); !all.empty();) {
        if (all.next(Tag::sequence).inner(Tag::object).object().nid == NID_friendlyName) {
            return true;
        }
    }
    return false;
}

} // namespace

Bytes KeyFile::Mac::under(MaybePassphrase passphrase) const {
    const auto& [kdf, salt, key_size] = derivation;
    const Secret key = kdf.family == Kdf::Family::pkcs12
                           ? pkcs12_kdf(*digest, passphrase, salt, kdf.count, Pkcs12Use::mac, digest->size)
                           : kdf.derive(passphrase.value_or(ByteView{}), salt, *key_size);
    Bytes tag(digest->size);
    libcrypto::require(EVP_Q_mac(libcrypto::library(), "HMAC", nullptr, digest->libcrypto_name, nullptr, key.data(),
                                 key.size(), covered.data(), covered.size(), tag.data(), tag.size(),
                                 nullptr) != nullptr,
                       "HMAC");
    return tag;
}

void KeyFile::read_pkcs12(asn1::Fields fields) {
    form = Form::pkcs12;
    fields.next(Tag::integer);
    asn1::Fields outer = fields.next(Tag::sequence).fields();
    if (const asn1::Object type = outer.next(Tag::object).object(); type.nid != NID_pkcs7_data) {
        throw asn1::unsupported("integrity mode", type.name);
    }
    const Secret safes = outer.next(Tag::field0).inner(Tag::octets).secret();
    if (!fields.empty()) {
        mac = read_mac(fields.next(Tag::sequence).fields(), safes.view());
    }
    for (asn1::Fields all = asn1::Fields(safes.view()).next(Tag::sequence).fields(); !all.empty();) {
        asn1::Fields safe = all.next(Tag::sequence).fields();
        const asn1::Object type = safe.next(Tag::object).object();
        const asn1::Element content = safe.next(Tag::field0);
        if (type.nid == NID_pkcs7_data) {
            add(entries.end(), {Entry::Kind::safe, {}, content.inner(Tag::octets).secret()});
            continue;
        }
        if (type.nid != NID_pkcs7_encrypted) {
            throw asn1::unsupported("privacy mode", type.name);
        }
        asn1::Fields data = content.inner(Tag::sequence).fields();
        data.next(Tag::integer);
        asn1::Fields info = data.next(Tag::sequence).fields();
        info.next(Tag::object);
        PasswordScheme lock = lock_of(info.next(Tag::sequence));
        add(entries.end(), {Entry::Kind::safe, {}, info.next(Tag::field0).secret(), std::move(lock)});
    }
    empty_safes();
}

void KeyFile::empty_safes() {
    const auto is_open_safe = [](const Entry& entry) { return entry.kind == Entry::Kind::safe && !entry.lock; };
    for (Place safe; (safe = std::ranges::find_if(entries, is_open_safe)) != entries.end(); entries.erase(safe)) {
        if (safe->depth == deepest_safe) {
            throw Error(Failure::data, concat("its safes are nested past the limit of ", deepest_safe));
        }
        for (asn1::Fields bags = asn1::Fields(safe->bytes.view()).next(Tag::sequence).fields(); !bags.empty();) {
            read_bag(safe, bags.next(Tag::sequence).fields());
        }
    }
}

void KeyFile::read_bag(Place safe, asn1::Fields fields) {
    const int type = fields.next(Tag::object).object().nid;
    const asn1::Element value = fields.next(Tag::field0).fields().next();
    Entry entry{Entry::Kind::other, {}, {}};
    if (type == NID_keyBag) {
        entry = {Entry::Kind::key, std::string(pkcs8_label), Secret(value.encoding)};
    } else if (type == NID_pkcs8ShroudedKeyBag) {
        entry = encrypted_key(value);
    } else if (type == NID_safeContentsBag) {
        entry = {.kind = Entry::Kind::safe, .label = {}, .bytes = Secret(value.encoding), .depth = safe->depth + 1};
    } else {
        const int form_inside = type == NID_certBag || type == NID_crlBag ? asn1::Algorithm(value).nid : NID_undef;
        if (form_inside != NID_x509Certificate && form_inside != NID_x509Crl) {
            ++passed_over;
            return;
        }
        entry.label = form_inside == NID_x509Crl ? "X509 CRL" : "CERTIFICATE";
        entry.bytes = asn1::Algorithm(value).parameters_as(Tag::field0).inner(Tag::octets).secret();
    }
    if (const auto attributes = fields.next_if(Tag::set)) {
        append(entry.attributes, attributes->encoding);
        has_names = has_names || has_friendly_name(*attributes);
    }
    add(safe, std::move(entry));
}

} // namespace lanecrypt
