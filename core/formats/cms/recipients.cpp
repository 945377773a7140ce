#include "formats/cms/recipients.hpp"

#include "base/hex.hpp"
#include "formats/cms/key_wraps.hpp"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

#include <algorithm>

namespace lanecrypt::cms {
namespace {

using asn1::Algorithm;
using asn1::Fields;
using asn1::Tag;
using KeyContext = libcrypto::Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

KeyContext context_for(EVP_PKEY& key) {
    KeyContext context(EVP_PKEY_CTX_new_from_pkey(libcrypto::library(), &key, nullptr));
    libcrypto::require(context != nullptr, "using a private key");
    return context;
}

std::string short_hex(ByteView bytes) { return encode_hex(bytes.first(std::min<std::size_t>(bytes.size(), 32))); }

// A certificate's issuer and serial number, or the identifier of a key.
std::string name_in(const asn1::Element& identifier) {
    if (identifier.tag != Tag::sequence) {
        const bool is_bare = (identifier.encoding[0] & asn1::constructed_bit) == 0;
        return "key " + short_hex((is_bare ? identifier : identifier.inner(Tag::octets)).content);
    }
    Fields fields = identifier.fields();
    const asn1::Element first = fields.next();
    if (first.tag == Tag::octets) {
        return "key " + short_hex(first.content);
    }
    const Byte* at = first.encoding.data();
    const libcrypto::Owned<X509_NAME, X509_NAME_free> issuer(
        d2i_X509_NAME(nullptr, &at, static_cast<long>(std::min(first.encoding.size(), 4 * kibibyte))));
    std::array<char, 160> text{};
    X509_NAME_oneline(issuer.get(), text.data(), text.size());
    ERR_clear_error();
    return concat("serial ", short_hex(fields.next(Tag::integer).content), issuer ? " of " : "",
                  printable(issuer ? text.data() : ""));
}

struct RsaPadding {
    bool is_oaep = false;
    std::string digest = "sha1";
    std::string mask_digest = "sha1";
    Bytes label{};

    static RsaPadding of(const Algorithm& algorithm) {
        if (algorithm.nid != NID_rsaEncryption && algorithm.nid != NID_rsaesOaep) {
            throw asn1::unsupported("key transport", algorithm.name);
        }
        RsaPadding padding{algorithm.nid == NID_rsaesOaep};
        Fields fields = padding.is_oaep && algorithm.parameters ? algorithm.parameters->fields() : Fields({});
        if (const auto hash = fields.next_if(Tag::field0)) {
            padding.digest = digest_of(Algorithm(hash->inner(Tag::sequence))).name;
        }
        if (const auto mask = fields.next_if(Tag::field1)) {
            padding.mask_digest =
                digest_of(Algorithm(Algorithm(mask->inner(Tag::sequence)).parameters_as(Tag::sequence))).name;
        }
        if (const auto source = fields.next_if(Tag::field2)) {
            padding.label = Algorithm(source->inner(Tag::sequence)).parameters_as(Tag::octets).bytes();
        }
        return padding;
    }

    // From version 3.2, libcrypto answers bad PKCS #1 padding with a made-up key unless it is told not to. With no
    // certificate to say whose copy this is, that would be noise. Older versions ignore the parameter.
    Secret decrypt(EVP_PKEY& key, ByteView wrapped) {
        const auto size = static_cast<std::size_t>(EVP_PKEY_get_size(&key));
        // Some writers drop leading zeros.
        if (EVP_PKEY_is_a(&key, "RSA") != 1 || wrapped.size() > size || wrapped.size() + 8 < size) {
            return {};
        }
        int mode = is_oaep ? RSA_PKCS1_OAEP_PADDING : RSA_PKCS1_PADDING;
        unsigned off = 0;
        std::vector parameters{OSSL_PARAM_construct_int("pad-mode", &mode),
                               OSSL_PARAM_construct_uint("implicit-rejection", &off)};
        if (is_oaep) {
            parameters.push_back(OSSL_PARAM_construct_utf8_string("digest", digest.data(), 0));
            parameters.push_back(OSSL_PARAM_construct_utf8_string("mgf1-digest", mask_digest.data(), 0));
        }
        if (!label.empty()) {
            parameters.push_back(OSSL_PARAM_construct_octet_string("oaep-label", label.data(), label.size()));
        }
        parameters.push_back(OSSL_PARAM_construct_end());
        const KeyContext context = context_for(key);
        Secret plain(size);
        std::size_t length = size;
        const bool done = EVP_PKEY_decrypt_init_ex(context.get(), parameters.data()) == 1 &&
                          EVP_PKEY_decrypt(context.get(), plain.data(), &length, wrapped.data(), wrapped.size()) == 1;
        ERR_clear_error();
        plain.shrink(done ? length : 0);
        return plain;
    }
};

void read_transport(Recipient& recipient, Fields fields) {
    // PKCS #1 padding starts with 00 02, and the first byte is less than 128 only by the size of the modulus.
    constexpr double pkcs1_bits = 15;
    recipient.name = name_in(fields.next());
    const Algorithm algorithm(fields.next(Tag::sequence));
    const RsaPadding padding = RsaPadding::of(algorithm);
    recipient.type = padding.is_oaep ? "rsa-oaep" : "rsa";
    recipient.check_bits = padding.is_oaep ? KeyWrap::check_bits : pkcs1_bits;
    recipient.by_private_key = [padding, wrapped = fields.next(Tag::octets).bytes()](EVP_PKEY& key, Cap /*cap*/) {
        return RsaPadding(padding).decrypt(key, wrapped);
    };
}

// ECDH with the sender's key for this one message, and then the KDF of X9.63.
struct Agreement {
    Agreement(const asn1::Element& originator, const std::optional<asn1::Element>& material, const Algorithm& scheme) {
        constexpr std::string_view suffix = "kdf-scheme";
        const auto sender = originator.fields().next_if(Tag::field1);
        if (!scheme.name.starts_with("dhSinglePass-") || !sender) {
            throw asn1::unsupported("key agreement", sender ? scheme.name : "static ECDH");
        }
        // As in dhSinglePass-stdDH-sha256kdf-scheme.
        const std::string stem = scheme.name.substr(0, scheme.name.size() - suffix.size());
        digest = &digest_named(stem.substr(stem.rfind('-') + 1));
        uses_cofactor = stem.find("cofactor") != std::string::npos;
        Fields key = sender->fields();
        key.next(Tag::sequence);
        point = key.next(Tag::bits).bytes();
        const asn1::Element wrapping = scheme.parameters_as(Tag::sequence);
        wrap = KeyWrap::of(Algorithm(wrapping));
        std::array<Byte, 4> bits{};
        store_be(bits.data(), static_cast<std::uint32_t>(8 * wrap.cipher.cipher->key_sizes.usual));
        const auto field = [](Tag tag, ByteView bytes) {
            return asn1::encode(tag, {asn1::encode(Tag::octets, {bytes})});
        };
        shared_info =
            asn1::encode(Tag::sequence, {wrapping.encoding.first(std::min(wrapping.encoding.size(), kibibyte)),
                                         material ? field(Tag::field0, material->inner(Tag::octets).bytes()) : Bytes{},
                                         field(Tag::field2, bits)});
    }

    // Empty if the sender's point isn't on this key's curve.
    [[nodiscard]] Secret shared_secret(EVP_PKEY& key) const {
        const PrivateKey sender(EVP_PKEY_new());
        const KeyContext context = context_for(key);
        const bool is_weierstrass = EVP_PKEY_is_a(&key, "EC") == 1;
        Secret shared(256);
        std::size_t size = shared.size();
        // The first byte of a BIT STRING counts its unused bits.
        const bool done =
            sender && point.size() > 1 && EVP_PKEY_derive_init(context.get()) == 1 &&
            EVP_PKEY_copy_parameters(sender.get(), &key) == 1 &&
            EVP_PKEY_set1_encoded_public_key(sender.get(), &point[1], point.size() - 1) == 1 &&
            (!is_weierstrass || EVP_PKEY_CTX_set_ecdh_cofactor_mode(context.get(), uses_cofactor ? 1 : 0) == 1) &&
            EVP_PKEY_derive_set_peer(context.get(), sender.get()) == 1 &&
            EVP_PKEY_derive(context.get(), shared.data(), &size) == 1;
        ERR_clear_error();
        shared.shrink(done ? size : 0);
        return shared;
    }

    [[nodiscard]] Secret unwrap(EVP_PKEY& key, ByteView wrapped, Cap cap) const {
        const Secret shared = shared_secret(key);
        if (shared.empty()) {
            return {};
        }
        const std::size_t size = wrap.cipher.cipher->key_sizes.usual;
        Secret derived(round_up(size, digest->size));
        const auto hash = digest->start();
        for (std::size_t at = 0; at < size; at += digest->size) {
            const std::array<Byte, 4> counter{0, 0, 0, static_cast<Byte>(1 + (at / digest->size))};
            for (const ByteView part : {shared.view(), ByteView(counter), ByteView(shared_info)}) {
                hash->update(part);
            }
            hash->finish(derived.data() + at);
        }
        return wrap.unwrap(derived.view().first(size), wrapped, cap);
    }

    const DigestAlgorithm* digest;
    bool uses_cofactor;
    Bytes point;
    KeyWrap wrap;
    Bytes shared_info;
};

Recipient& add_to(std::vector<Recipient>& recipients) {
    if (recipients.size() == Recipient::most) {
        throw Error(Failure::data, concat("it has more than the limit of ", Recipient::most, " recipients"),
                    "if you trust the file, open it with openssl");
    }
    return recipients.emplace_back(Recipient{"other"});
}

// One agreement may serve several recipients. The first is already in the list.
void read_agreement(std::vector<Recipient>& recipients, Fields fields) {
    const asn1::Element originator = fields.next(Tag::field0);
    const auto material = fields.next_if(Tag::field1);
    const auto agreement =
        std::make_shared<const Agreement>(originator, material, Algorithm(fields.next(Tag::sequence)));
    recipients.pop_back();
    for (Fields all = fields.next(Tag::sequence).fields(); !all.empty();) {
        Fields one = all.next(Tag::sequence).fields();
        Recipient& recipient = add_to(recipients) = {"ecdh", name_in(one.next()), KeyWrap::check_bits};
        recipient.by_private_key = [agreement, wrapped = one.next(Tag::octets).bytes()](EVP_PKEY& key, Cap cap) {
            return agreement->unwrap(key, wrapped, cap);
        };
    }
}

void read_shared_key(Recipient& recipient, Fields fields) {
    recipient = {"key", name_in(fields.next(Tag::sequence)), KeyWrap::check_bits};
    const KeyWrap wrap = KeyWrap::of(Algorithm(fields.next(Tag::sequence)));
    recipient.by_key = [wrap, wrapped = fields.next(Tag::octets).bytes()](ByteView key, Cap cap) {
        return wrap.unwrap(key, wrapped, cap);
    };
}

void read_password(Recipient& recipient, Fields fields) {
    recipient = {"passphrase", {}, password_check_bits};
    const auto deriving = fields.next_if(Tag::field0);
    const Algorithm wrap(fields.next(Tag::sequence));
    if (wrap.nid != NID_id_alg_PWRI_KEK) {
        throw asn1::unsupported("key wrap", wrap.name);
    }
    const StoredCipher cipher = StoredCipher::of(Algorithm(wrap.parameters_as(Tag::sequence)));
    if (cipher.scheme.mode.kind != ModeKind::cbc) {
        throw asn1::unsupported("key wrap", cipher.scheme.name());
    }
    const auto unwrap = [cipher, wrapped = fields.next(Tag::octets).bytes()](ByteView key, Cap cap) {
        return unwrap_for_password(cipher, key, wrapped, cap);
    };
    if (!deriving) {
        recipient.by_key = unwrap;
        return;
    }
    const Derivation derivation = Derivation::of(Algorithm(*deriving));
    recipient.kdf = derivation.kdf;
    recipient.by_passphrase = [=, size = derivation.key_size.value_or(cipher.key_size)](ByteView passphrase, Cap cap) {
        return unwrap(derivation.kdf.derive(passphrase, derivation.salt, size, 0, cap).view(), cap);
    };
}

void read_info(std::vector<Recipient>& recipients, const asn1::Element& info) {
    Fields fields = info.fields();
    if (info.tag == Tag::field4) {
        throw asn1::unsupported("kind of recipient", fields.next(Tag::object).object().name);
    }
    fields.next(Tag::integer);
    switch (info.tag) {
    case Tag::sequence:
        read_transport(recipients.back(), fields);
        break;
    case Tag::field1:
        read_agreement(recipients, fields);
        break;
    case Tag::field2:
        read_shared_key(recipients.back(), fields);
        break;
    case Tag::field3:
        read_password(recipients.back(), fields);
        break;
    default:
        throw asn1::malformed();
    }
}

} // namespace

std::vector<Recipient> read_recipients(const asn1::Element& set) {
    std::vector<Recipient> recipients;
    for (Fields all = set.fields(); !all.empty();) {
        add_to(recipients);
        try {
            read_info(recipients, all.next());
        } catch (const Refusal& refusal) {
            // Another recipient may be the user.
            if (refusal.cause != Cause::unavailable) {
                throw;
            }
            recipients.back().unsupported = refusal;
        }
    }
    if (recipients.empty()) {
        throw asn1::malformed();
    }
    return recipients;
}

} // namespace lanecrypt::cms
