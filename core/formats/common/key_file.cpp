#include "formats/common/key_file.hpp"

#include "base/hex.hpp"
#include "codec/unicode.hpp"
#include "formats/common/pem.hpp"

#include <openssl/err.h>

#include <algorithm>

namespace lanecrypt {
namespace {

using asn1::Tag;
using Entry = KeyFile::Entry;

// A sequence that goes on as those of keys and certificates do, and as no text does.
bool is_der(ByteView file) {
    const ByteView inside = asn1::after_header(file, Tag::sequence);
    return !inside.empty() && file[0] == '0' && (file[1] >= 0x80 || inside[0] == static_cast<Byte>(Tag::integer));
}

// A wrong passphrase gives this less than once in 2^32 tries, even with no padding.
bool is_well_formed(ByteView plain, Entry::Kind kind) {
    const auto whole = asn1::Element::first_in(plain);
    if (!whole || whole->encoding.size() != plain.size() || plain[0] != '0') {
        return false;
    }
    const Tag wanted = kind == Entry::Kind::key ? Tag::integer : Tag::sequence;
    if (whole->content.empty() || asn1::after_header(whole->content, wanted).empty()) {
        return whole->content.empty() && kind == Entry::Kind::safe;
    }
    ByteView rest = whole->content;
    while (const auto field = asn1::Element::first_in(rest)) {
        rest = rest.subspan(field->encoding.size());
    }
    return rest.empty();
}

// The parts of a file mostly share one passphrase, but needn't.
class Unlocker {
public:
    Unlocker(const Job& job, WorkLimit& limit, std::string_view name) : job_(job), limit_(limit), name_(name) {}

    bool holds(const KeyFile::Mac& mac) {
        limit_.spend(mac.derivation.kdf);
        return find(mac.derivation, true, [&](MaybePassphrase passphrase) {
            return equal_in_constant_time(mac.under(passphrase), mac.value);
        });
    }

    bool decrypt(Entry& entry, bool may_ask_again = true) {
        const PasswordScheme& lock = *entry.lock;
        Secret plain;
        const auto opens = [&](ByteView derived) {
            plain = lock.decrypt(derived, entry.bytes.view(), job_.cap);
            return is_well_formed(plain.view(), entry.kind);
        };
        Secret& derived = derived_[concat(lock.derivation.kdf.name(), lock.cipher.scheme.name(), lock.cipher.key_size,
                                          " ", encode_hex(lock.derivation.salt))];
        if (derived.empty() || !opens(derived.view())) {
            limit_.spend(lock.derivation.kdf);
            if (!find(lock.derivation, may_ask_again, [&](MaybePassphrase passphrase) {
                    derived = lock.derive(passphrase, job_.cap);
                    return opens(derived.view());
                })) {
                return false;
            }
        }
        entry.bytes = std::move(plain);
        entry.lock.reset();
        return true;
    }

    [[nodiscard]] Error wrong_passphrase() const {
        return found_
                   ? Error(Failure::key, concat("the passphrase fits only a part of the file"),
                           "a key in it may have a passphrase of its own: give both")
                   : Error(Failure::key, "wrong passphrase", "check its spelling, and its encoding if it isn't ASCII");
    }

private:
    using Fits = std::function<bool(MaybePassphrase)>;

    // Many programs write an empty passphrase, which costs no prompt.
    bool find(const Derivation& derivation, bool may_ask_again, const Fits& fits) {
        const bool is_pkcs12 = derivation.kdf.family == Kdf::Family::pkcs12;
        const auto remembered = [&](MaybePassphrase passphrase) {
            if (!fits(passphrase)) {
                return false;
            }
            last_ = passphrase ? std::optional(Secret(*passphrase)) : std::nullopt;
            found_ = true;
            return true;
        };
        // Before version 1.1, OpenSSL took each byte of a PKCS #12 passphrase for a character.
        const auto given = [&](ByteView passphrase) {
            return remembered(passphrase) ||
                   (is_pkcs12 && std::ranges::any_of(passphrase, [](Byte byte) { return byte > 127; }) &&
                    remembered(recoded(passphrase, "ISO-8859-1", "UTF-8").text.view()));
        };
        const auto empty = [&] { return remembered(ByteView{}) || (is_pkcs12 && remembered(std::nullopt)); };
        const bool holds_any = job_.keys.count(Keyring::Kind::passphrase) > 0;
        return (found_ && fits(last_ ? std::optional(last_->view()) : std::nullopt)) || (!holds_any && empty()) ||
               try_passphrases(job_, {"an encrypted key file", pkcs_habits, name_, may_ask_again}, given) ||
               (holds_any && empty());
    }

    const Job& job_;
    WorkLimit& limit_;
    std::string_view name_;
    bool found_ = false;
    std::optional<Secret> last_;
    std::map<std::string, Secret> derived_; // entries may share a salt, and so the cost
};

bool has_lock(const Entry& entry) { return entry.lock.has_value(); }

} // namespace

bool is_pkcs_key_file(ByteView file) {
    const Secret text = as_utf8(file).text;
    return is_der(file) ||
           std::ranges::any_of(std::array{"PRIVATE KEY-----", "BEGIN CERTIFICATE-----"}, [&](auto mark) {
               return text_of(text.view()).find(mark) != std::string_view::npos &&
                      text_of(text.view()).find("BEGIN OPENSSH") == std::string_view::npos;
           });
}

bool starts_as_pkcs12(ByteView start) {
    constexpr std::string_view version = "\2\1\3";
    const ByteView inside = asn1::after_header(start, Tag::sequence);
    return text_of(inside).starts_with(version) &&
           asn1::object_at_start(inside.subspan(version.size())).name.starts_with("pkcs7-");
}

bool starts_as_encrypted_pkcs8(ByteView start) {
    const std::string name = asn1::object_at_start(asn1::after_header(start, Tag::sequence)).name;
    return lower_case(name).starts_with("pbe") || name == "1.3.6.1.4.1.42.2.19.1";
}

PrivateKey Entry::private_key() const {
    const Byte* at = bytes.data();
    PrivateKey key(d2i_AutoPrivateKey_ex(nullptr, &at, static_cast<long>(bytes.size()), libcrypto::library(), nullptr));
    ERR_clear_error();
    return key;
}

bool Entry::is_pkcs8() const {
    asn1::Fields fields = asn1::Fields(bytes.view()).next(Tag::sequence).fields();
    return fields.next_if(Tag::integer) && fields.next_if(Tag::sequence);
}

KeyFile::KeyFile(ByteView file) {
    if (file.size() > largest_size) {
        throw Error(Failure::data, concat("it is over the limit of ", largest_size / mebibyte, " MiB for a key file"));
    }
    if (!is_der(file) && !starts_as_encrypted_pkcs8(file)) {
        read_pem(as_utf8(file).text.view());
        return;
    }
    const asn1::Element whole = asn1::Fields(file).next(Tag::sequence);
    has_other_text = std::ranges::any_of(file.subspan(whole.encoding.size()), [](Byte byte) { return byte > ' '; });
    form = Form::der;
    if (starts_as_pkcs12(file)) {
        read_pkcs12(whole.fields());
    } else if (starts_as_encrypted_pkcs8(file)) {
        add(entries.end(), encrypted_key(whole));
    } else if (is_well_formed(whole.encoding, Entry::Kind::key)) {
        add(entries.end(), {Entry::Kind::key, std::string(pkcs8_label), Secret(whole.encoding)});
    }
}

void KeyFile::add(Place before, Entry entry) {
    if (++added_ > most_entries) {
        throw Error(Failure::data, concat("it has more than the limit of ", most_entries, " entries"));
    }
    entries.insert(before, std::move(entry));
}

void KeyFile::read_pem(ByteView text) {
    PemReader reader(text);
    while (auto block = reader.next()) {
        const bool is_key = block->label.ends_with(pkcs8_label) && !block->label.starts_with("OPENSSH");
        Entry entry{is_key || !block->dek_info.empty() ? Entry::Kind::key : Entry::Kind::other, block->label,
                    std::move(block->bytes)};
        if (!block->dek_info.empty()) {
            entry.lock = PasswordScheme::of_dek_info(block->dek_info);
        } else if (entry.label == "ENCRYPTED PRIVATE KEY") {
            entry = encrypted_key(asn1::Fields(entry.bytes.view()).next(Tag::sequence));
        }
        add(entries.end(), std::move(entry));
    }
    has_other_text = reader.passed_other_text();
}

PasswordScheme KeyFile::lock_of(const asn1::Element& algorithm) {
    auto lock = PasswordScheme::of(asn1::Algorithm(algorithm));
    if (!lock) {
        throw asn1::unsupported("scheme", asn1::Algorithm(algorithm).name);
    }
    return *std::move(lock);
}

Entry KeyFile::encrypted_key(const asn1::Element& info) {
    asn1::Fields fields = info.fields();
    PasswordScheme lock = lock_of(fields.next(Tag::sequence));
    return {Entry::Kind::key, std::string(pkcs8_label), fields.next(Tag::octets).secret(), std::move(lock)};
}

bool KeyFile::is_locked() const { return mac || std::ranges::any_of(entries, has_lock); }

void KeyFile::unlock(const Job& job, WorkLimit& limit, std::string_view name) {
    Unlocker unlocker(job, limit, name);
    const auto first_locked = [&] { return std::ranges::find_if(entries, has_lock); };
    mac_holds = mac && unlocker.holds(*mac);
    if (mac && !mac_holds) {
        if (first_locked() == entries.end() || !unlocker.decrypt(*first_locked(), false)) {
            throw unlocker.wrong_passphrase();
        }
        job.doubt("it fails its MAC, though the passphrase decrypts it",
                  "it is damaged, or its MAC has a passphrase of its own: give both");
    }
    for (empty_safes(); first_locked() != entries.end(); empty_safes()) {
        if (!unlocker.decrypt(*first_locked())) {
            throw unlocker.wrong_passphrase();
        }
    }
}

} // namespace lanecrypt
