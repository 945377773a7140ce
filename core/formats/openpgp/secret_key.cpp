#include "formats/openpgp/secret_key.hpp"

#include "keys/hmac.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt::openpgp {
namespace {

// The usage byte. Any other value is the number of a cipher, keyed with the passphrase's MD5.
constexpr Byte unprotected = 0;
constexpr Byte with_aead = 253;
constexpr Byte with_sha1 = 254;
constexpr Byte with_sum = 255;

constexpr Byte gnupg_stub = 101;
constexpr std::size_t id_size = 8;
constexpr std::size_t sha1_size = 20;

} // namespace

std::unique_ptr<SecretKey> SecretKey::read(Tag tag, ByteView body, const std::string& origin) {
    std::unique_ptr<SecretKey> key(new SecretKey(tag, body, origin));
    Fields fields(key->body_.view());
    const Byte version = key->version_ = fields.byte();
    if (version < 2 || version > 6) {
        throw Unsupported(concat("a key of version ", version));
    }
    fields.take(version < 4 ? 6 : 4); // when it was made, and for how long
    const auto family = family_of(fields.byte());
    if (!family || (version < 4 && family != Family::rsa)) {
        return nullptr;
    }
    fields.take(version > 4 ? 4 : 0); // the size of the public fields
    key->public_key_ = PublicKey::read(*family, fields);
    key->public_part_ = key->body_.view().first(body.size() - fields.rest().size());
    key->make_names();
    try {
        key->read_protection(fields);
    } catch (const Unsupported& unsupported) {
        key->defect_ = concat("is protected with ", unsupported.lacking, ", which lanecrypt does not support");
    } catch (const TooShort&) {
        key->defect_ = "is damaged";
    }
    return key;
}

void SecretKey::make_names() {
    if (version_ < 4) {
        id_ = copy_of(public_key_.modulus.last(std::min(id_size, public_key_.modulus.size())));
        return;
    }
    const bool is_4 = version_ == 4;
    std::array<Byte, 4> size{};
    store_be(size.data(), static_cast<std::uint32_t>(public_part_.size()));
    Bytes hashed{static_cast<Byte>(0x95 + version_)};
    append(hashed, ByteView(size).last(is_4 ? 2 : 4));
    append(hashed, public_part_);
    fingerprint_ = digest_named(is_4 ? "sha1" : "sha256").of(hashed);
    const ByteView fingerprint = fingerprint_;
    id_ = copy_of(is_4 ? fingerprint.last(id_size) : fingerprint.first(id_size));
    public_key_.fingerprint = copy_of(version_ == 5 ? fingerprint.first(sha1_size) : fingerprint);
}

// Versions 5 and 6 add counts, which say nothing that the fields don't.
void SecretKey::read_protection(Fields fields) {
    usage_ = fields.byte();
    fields.take(version_ == 5 || (version_ == 6 && usage_ != unprotected) ? 1 : 0);
    if (usage_ >= with_aead) {
        const Byte cipher = fields.byte();
        mode_ = usage_ == with_aead ? &aead_numbered(fields.byte(), cipher_numbered(cipher)) : nullptr;
        fields.take(version_ == 6 && usage_ != with_sum ? 1 : 0);
        if (Fields(fields).byte() == gnupg_stub) {
            defect_ = "is only a stub, whose secret is on a smartcard or was left out";
            return;
        }
        cipher_ = &cipher_numbered(cipher);
        derivation_ = Derivation::read(fields);
    } else if (usage_ != unprotected) {
        cipher_ = &cipher_numbered(usage_);
        derivation_ = {{&digest_named("md5")}};
    }
    if (cipher_ != nullptr) {
        iv_ = fields.take(mode_ != nullptr ? mode_->nonce_size : cipher_->block_size);
    }
    fields.take(version_ == 5 ? 4 : 0);
    secret_part_ = fields.rest();
    if (usage_ == unprotected) {
        private_key_ = checked(secret_part_);
        defect_ = private_key_ ? "" : "is damaged";
    }
}

bool SecretKey::may_open(const RecipientPacket& packet) const {
    return family_of(packet.algorithm) == public_key_.family &&
           (packet.key_name.empty() || packet.key_name == id_ || packet.key_name == fingerprint_);
}

std::string SecretKey::description() const { return concat("key ", key_name_text(id_), " in ", origin_); }

const PrivateKey* SecretKey::unlocked() {
    const std::scoped_lock lock(mutex_);
    return private_key_.get();
}

const PrivateKey* SecretKey::unlock(ByteView passphrase, Deriver& deriver, const Job& job) {
    const std::scoped_lock lock(mutex_);
    if (private_key_ || !defect_.empty()) {
        return private_key_.get();
    }
    const Secret key = deriver.derive(derivation_, passphrase, cipher_->key_size, job.threads);
    if (mode_ != nullptr) {
        private_key_ = checked(open_aead(key.view(), job.cap).view());
    } else if (version_ < 4) {
        private_key_ = checked(open_each_number(key.view(), job.cap).view());
    } else {
        private_key_ = checked(cipher_->decipher(key.view(), iv_, secret_part_, job.cap).view());
    }
    return private_key_.get();
}

Secret SecretKey::open_aead(ByteView key, Cap cap) const {
    const std::array info{first_byte_of(tag_), version_, cipher_->number, mode_->number};
    Bytes associated{info[0]};
    append(associated, public_part_);
    const Secret wrapping_key = version_ == 5 ? Secret(key) : hkdf_sha256(key, {}, info, key.size());
    return mode_->opener(*cipher_, wrapping_key.view(), cap).unwrap(iv_, associated, secret_part_);
}

// PGP 2 enciphers only the digits of RSA's four numbers, and starts CFB afresh for each from the last ciphertext.
Secret SecretKey::open_each_number(ByteView key, Cap cap) const {
    Secret plain(secret_part_);
    Bytes history = copy_of(iv_);
    Fields fields(secret_part_);
    try {
        for (int count = 0; count < 4; ++count) {
            const ByteView digits = fields.number();
            copy_bytes(cipher_->decipher(key, ByteView(history).last(iv_.size()), digits, cap).view(),
                       plain.data() + (digits.data() - secret_part_.data()));
            append(history, digits);
        }
    } catch (const TooShort&) {
        return {};
    }
    return plain;
}

std::unique_ptr<PrivateKey> SecretKey::checked(ByteView plain) const {
    if (usage_ == with_aead || (usage_ == unprotected && version_ == 6)) {
        return make_private_key(public_key_, plain);
    }
    const std::size_t check_size = usage_ == with_sha1 ? sha1_size : 2;
    if (plain.size() < check_size) {
        return nullptr;
    }
    const ByteView fields = plain.first(plain.size() - check_size);
    const bool holds = usage_ == with_sha1
                           ? equal_in_constant_time(digest_named("sha1").of(fields), plain.last(check_size))
                           : sum_is(fields, plain.last(check_size));
    return holds ? make_private_key(public_key_, fields) : nullptr;
}

} // namespace lanecrypt::openpgp
