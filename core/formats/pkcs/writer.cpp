#include "formats/pkcs/writer.hpp"

#include "formats/common/choices.hpp"
#include "formats/common/pem.hpp"
#include "modes/message_cipher.hpp"

#include <openssl/x509.h>

namespace lanecrypt::pkcs {
namespace {

using asn1::encode;
using asn1::encode_number;
using asn1::encode_object;
using asn1::Tag;
using Entry = KeyFile::Entry;

// What OWASP asks of PBKDF2 with SHA-256. The MAC gets as many, or it would be the cheaper way to test a guess.
constexpr std::uint32_t iterations = 600'000;
constexpr std::size_t salt_size = 16;

Bytes sequence(std::initializer_list<ByteView> fields) { return encode(Tag::sequence, fields); }
Bytes octets(ByteView bytes) { return encode(Tag::octets, {bytes}); }
Bytes typed(int nid, ByteView value, ByteView attributes = {}) {
    return sequence({encode_object(nid), encode(Tag::field0, {value}), attributes});
}

// The parts of a file share a salt, so that they share the cost. Each has its own IV.
class Pbes2 {
public:
    struct Encrypted {
        Bytes algorithm;
        Bytes ciphertext;
    };

    Pbes2(ByteView passphrase, const Job& job)
        : key_(Kdf{Kdf::Family::pbkdf2, &digest_named("sha256"), iterations}.derive(passphrase, salt_, 32, 0, job.cap)),
          cipher_(scheme_, Direction::encrypt, job.cap) {
        cipher_.set_key(key_.view());
        job.note_kernel(scheme_, cipher_.kernel());
    }

    Encrypted encrypt(ByteView plain) {
        const Bytes iv = random_bytes(scheme_.usual_iv_size());
        Bytes ciphertext(plain.size() + iv.size());
        cipher_.start(iv);
        ciphertext.resize(cipher_.finish(plain, ciphertext.data()));
        const Bytes function = sequence({encode_object(NID_hmacWithSHA256), encode(Tag::null, {})});
        const Bytes derivation =
            sequence({encode_object(NID_id_pbkdf2), sequence({octets(salt_), encode_number(iterations), function})});
        const Bytes cipher = sequence({encode_object(NID_aes_256_cbc), octets(iv)});
        return {sequence({encode_object(NID_pbes2), sequence({derivation, cipher})}), std::move(ciphertext)};
    }

    Bytes encrypt_key(const Entry& key) {
        const Secret plain = as_pkcs8(key);
        if (plain.empty()) {
            throw Error(Failure::data, concat("libcrypto can't turn its ", printable(key.label), " into PKCS #8"),
                        "seal the file instead");
        }
        const Encrypted encrypted = encrypt(plain.view());
        return sequence({encrypted.algorithm, octets(encrypted.ciphertext)});
    }

private:
    Scheme scheme_ = StoredCipher::named("aes-256-cbc").scheme;
    Bytes salt_ = random_bytes(salt_size);
    Secret key_;
    MessageCipher cipher_;
};

Bytes mac_data(ByteView safes, ByteView passphrase) {
    const DigestAlgorithm* const sha256 = &digest_named("sha256");
    const Derivation derivation{{Kdf::Family::pkcs12, sha256, iterations}, random_bytes(salt_size)};
    const KeyFile::Mac mac{derivation, sha256, {}, Secret(safes)};
    const Bytes algorithm = sequence({encode_object(NID_sha256), encode(Tag::null, {})});
    return sequence(
        {sequence({algorithm, octets(mac.under(passphrase))}), octets(mac.derivation.salt), encode_number(iterations)});
}

// Laid out as OpenSSL does it: an encrypted safe of certificates, and then a plain one of encrypted keys.
Bytes pkcs12_of(const std::list<Entry>& entries, const Container& container, Pbes2& pbes2, ByteView passphrase) {
    Bytes keys;
    Bytes others;
    std::size_t index = 0;
    for (const Entry& entry : entries) {
        const Bytes& attributes = container.attributes.at(index++);
        if (entry.kind == Entry::Kind::key) {
            append(keys, typed(NID_pkcs8ShroudedKeyBag, pbes2.encrypt_key(entry), attributes));
        } else {
            const bool is_list = entry.label == "X509 CRL";
            const Bytes value = typed(is_list ? NID_x509Crl : NID_x509Certificate, octets(entry.bytes.view()));
            append(others, typed(is_list ? NID_crlBag : NID_certBag, value, attributes));
        }
    }
    if (!others.empty()) {
        const Pbes2::Encrypted encrypted = pbes2.encrypt(sequence({others}));
        const Bytes info = sequence(
            {encode_object(NID_pkcs7_data), encrypted.algorithm, encode(Tag::field0, {encrypted.ciphertext}, true)});
        others = typed(NID_pkcs7_encrypted, sequence({encode_number(0), info}));
    }
    const Bytes safes = sequence({others, keys.empty() ? keys : typed(NID_pkcs7_data, octets(sequence({keys})))});
    return sequence({encode_number(3), typed(NID_pkcs7_data, octets(safes)), mac_data(safes, passphrase)});
}

class Writer final : public Filter {
public:
    Writer(Sink& next, const Job& job, Container container)
        : Filter(next), job_(job), container_(std::move(container)) {}

    void write(ByteView bytes) override {
        if (size_ + bytes.size() > text_.size()) {
            Secret larger(2 * (size_ + bytes.size()));
            copy_bytes(text_.view().first(size_), larger.data());
            text_ = std::move(larger);
        }
        copy_bytes(bytes, text_.data() + size_);
        size_ += bytes.size();
    }

    void finish() override {
        const KeyFile file(text_.view().first(size_));
        const ByteView passphrase = job_.keys.passphrase("an encrypted key file");
        Pbes2 pbes2(passphrase, job_);
        if (container_.form == KeyFile::Form::pkcs12) {
            next_.write(pkcs12_of(file.entries, container_, pbes2, passphrase));
            job_.found.checked = job_.found.authenticated = true;
        } else {
            for (const Entry& entry : file.entries) {
                write_block(entry, pbes2);
            }
        }
        job_.read->left_out = container_.still_left_out;
    }

private:
    // A DEK-Info header can't name PBES2, so such a key becomes PKCS #8.
    void write_block(const Entry& entry, Pbes2& pbes2) {
        if (entry.kind != Entry::Kind::key) {
            write_pem(entry.label, entry.bytes.view(), next_);
        } else if (container_.form == KeyFile::Form::pem) {
            write_pem("ENCRYPTED PRIVATE KEY", pbes2.encrypt_key(entry), next_);
        } else {
            next_.write(pbes2.encrypt_key(entry));
        }
    }

    const Job& job_;
    Container container_;
    Secret text_;
    std::size_t size_ = 0;
};

} // namespace

Secret as_pkcs8(const Entry& key) {
    if (key.is_pkcs8()) {
        return Secret(key.bytes.view());
    }
    const PrivateKey parsed = key.private_key();
    const libcrypto::Owned<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> info(parsed ? EVP_PKEY2PKCS8(parsed.get())
                                                                                      : nullptr);
    const int size = info ? i2d_PKCS8_PRIV_KEY_INFO(info.get(), nullptr) : 0;
    if (size <= 0) {
        return {};
    }
    Secret encoded(static_cast<std::size_t>(size));
    Byte* at = encoded.data();
    i2d_PKCS8_PRIV_KEY_INFO(info.get(), &at);
    return encoded;
}

Encrypter make_encrypter(const Settings& settings, Keyring& keys) {
    for (const Setting* const fixed : {&setting::cipher, &setting::mode, &setting::kdf}) {
        if (settings.has(*fixed)) {
            throw Refusal(Failure::usage, "a key file is always written with PBKDF2 and AES-256 in CBC mode",
                          {"leave out ", *fixed});
        }
    }
    check_read_alike(keys, "openssl", pkcs_habits);
    return [](Sink& output, const Job& job) {
        const auto* const container = job.read != nullptr ? std::any_cast<Container>(&job.read->container) : nullptr;
        if (container == nullptr) {
            throw Refusal(Failure::usage, "the pkcs format is written only by converting an encrypted key file",
                          {"leave out ", setting::format, " to write a sealed file"});
        }
        return std::make_unique<Writer>(output, job, *container);
    };
}

} // namespace lanecrypt::pkcs
