#include "formats/openpgp/session_key.hpp"

#include "keys/hmac.hpp"

#include <algorithm>
#include <array>

namespace lanecrypt::openpgp {
namespace {

constexpr std::size_t most_passphrase_packets = 16;
constexpr std::uint64_t most_s2k_work = gibibyte;
constexpr std::size_t most_pairings = 256;
constexpr std::size_t most_names_shown = 8;

// PGP 2 used IDEA and MD5. GnuPG imitates its layout with any cipher and with SHA-1, and doesn't say so.
std::vector<PassphrasePacket> implied_packets(const SchemeChoice& choice) {
    const NumberedCipher* const chosen = choice.cipher ? find_numbered_cipher(*choice.cipher) : nullptr;
    const NumberedCipher* const cipher = chosen != nullptr ? chosen : &cipher_numbered(1);
    return {{4, cipher, {{&digest_named("md5")}}}, {4, cipher, {{&digest_named("sha1")}}}};
}

} // namespace

Secrets::Secrets(const Settings& settings, Keyring& keyring)
    : choice(SchemeChoice::of(settings)), deriver(kdf_memory_cap(settings)) {
    for (const Keyring::Entry* const entry : keyring.all(Keyring::Kind::identity)) {
        files.add(entry->bytes.view(), entry->origin);
    }
}

KeySearch::KeySearch(Secrets& secrets, const Envelope& envelope, const Job& job)
    : secrets_(secrets), envelope_(envelope), job_(job) {
    pair_keys();
    choose_passphrase_packets();
    if (pairings_.empty() && packets_.empty()) {
        refuse_without_key();
    }
}

void KeySearch::pair_keys() {
    for (const bool hidden : {false, true}) {
        for (const RecipientPacket& packet : envelope_.recipients) {
            for (const auto& key : secrets_.files.keys) {
                if (packet.key_name.empty() != hidden || !key->may_open(packet)) {
                    continue;
                }
                if (key->defect().empty()) {
                    pairings_.push_back({&packet, key.get()});
                } else if (!hidden) {
                    defect_ = concat(key->description(), " ", key->defect());
                }
            }
            if (pairings_.size() > most_pairings) {
                throw Error(Failure::data,
                            concat("its recipients and the keys given make over ", most_pairings, " pairs to try"),
                            "give fewer keys");
            }
        }
    }
}

void KeySearch::choose_passphrase_packets() {
    if (envelope_.is_bare()) {
        packets_ = implied_packets(secrets_.choice);
    }
    if (envelope_.passphrases.size() > most_passphrase_packets) {
        refuse_over_limit(concat("over ", most_passphrase_packets, " passphrase packets"));
    }
    std::uint64_t hashing = 0;
    std::uint64_t argon2_work = 0;
    for (const PassphrasePacket& packet : envelope_.passphrases) {
        const Derivation& how = packet.derivation;
        if (!secrets_.deriver.fits_memory(how)) {
            too_costly_ = &packet;
            continue;
        }
        hashing += how.argon2 ? 0 : how.s2k.work(packet.cipher->key_size);
        argon2_work += how.argon2 ? how.mebibytes() * how.argon2->passes : 0;
        packets_.push_back(packet);
    }
    if (hashing > most_s2k_work) {
        refuse_over_limit("passphrase packets that ask for over 1 GiB of S2K hashing");
    }
    secrets_.deriver.check_work(argon2_work);
}

SessionKey KeySearch::find(Reader& ciphertext) {
    ciphertext_ = &ciphertext;
    for (Pairing& pairing : pairings_) {
        try_key(pairing, pairing.key->unlocked());
    }
    const auto is_over = [&] { return found_ || (packets_.empty() && first_locked() == nullptr); };
    if (!is_over()) {
        const Lock lock = packets_.empty() ? Lock{"an OpenPGP secret key", gnupg_habits, first_locked()->key->origin()}
                                           : Lock{"an OpenPGP message", gnupg_habits};
        try_passphrases(job_, lock, [&](ByteView passphrase) {
            try_passphrase(passphrase);
            return is_over();
        });
    }
    if (!found_) {
        refuse_after_trials();
    }
    if (opener_ != nullptr) {
        job_.found.secret = opener_->origin();
    }
    return std::move(found_).value();
}

void KeySearch::try_passphrase(ByteView passphrase) {
    for (Pairing& pairing : pairings_) {
        if (!found_ && !pairing.tried) {
            try_key(pairing, pairing.key->unlock(passphrase, secrets_.deriver, job_));
        }
    }
    for (const PassphrasePacket& packet : packets_) {
        if (!found_) {
            try_packet(packet, passphrase);
        }
    }
}

void KeySearch::try_key(Pairing& pairing, const PrivateKey* key) {
    if (found_ || key == nullptr) {
        return;
    }
    pairing.tried = true;
    const bool names_cipher = pairing.packet->names_cipher;
    const Secret plain = key->session_key(pairing.packet->fields, names_cipher);
    const NumberedCipher& usual = envelope_.chunks ? *envelope_.chunks->cipher : cipher_numbered(aes_256);
    const NumberedCipher* const named =
        names_cipher && !plain.empty() ? find_numbered_cipher(plain.view()[0]) : nullptr;
    const bool knows_cipher = named != nullptr || (envelope_.chunks && !names_cipher);
    const NumberedCipher& cipher = named != nullptr ? *named : usual;
    const ByteView session_key = plain.view().subspan(named != nullptr ? 1 : 0);
    if (knows_cipher && cipher.key_size == session_key.size()) {
        // Salvage may find no tag to try the key on.
        consider(&cipher, session_key, envelope_.chunks && job_.policy.salvaging);
    } else {
        // A malformed key goes the way of a wrong one, so that even a cut message can't tell them apart.
        consider(&usual, random_bytes(usual.key_size), false);
        found_.reset();
    }
    if (found_) {
        opener_ = pairing.key;
        job_.notes.detail("opened with " + pairing.key->description());
    }
}

void KeySearch::try_packet(const PassphrasePacket& packet, ByteView passphrase) {
    const NumberedCipher& cipher = *packet.cipher;
    const Secret key = secrets_.deriver.derive(packet.derivation, passphrase, cipher.key_size, job_.threads);
    if (packet.mode != nullptr) {
        const std::array info{first_byte_of(Tag::passphrase_session), packet.version, cipher.number,
                              packet.mode->number};
        const Secret wrapping_key =
            packet.version == 6 ? hkdf_sha256(key.view(), {}, info, key.size()) : Secret(key.view());
        const Secret plain =
            packet.mode->opener(cipher, wrapping_key.view(), job_.cap).unwrap(packet.nonce, info, packet.wrapped_key);
        consider(envelope_.chunks ? envelope_.chunks->cipher : &cipher, plain.view(), envelope_.chunks.has_value());
    } else if (packet.wrapped_key.empty()) {
        consider(&cipher, key.view(), false);
    } else {
        const Secret plain = cipher.decipher(key.view(), cipher.zero_iv(), packet.wrapped_key, job_.cap);
        consider(find_numbered_cipher(plain.view()[0]), plain.view().subspan(1), false);
    }
    // The prefix is too weak a test for a long list, and for a message with no check at its end.
    const bool needs_more = !envelope_.chunks && (bits_to_choose(job_.keys) > 0 || !envelope_.has_mdc);
    if (found_ && needs_more && !fits_packets(*found_, *ciphertext_, envelope_.has_mdc, job_.cap)) {
        found_.reset();
    }
    if (found_) {
        job_.found.kdf = packet.derivation.name();
        job_.notes.detail("the passphrase fits with " + packet.derivation.name());
    }
}

// A key that isn't `proven` right is tried on the start of the ciphertext.
void KeySearch::consider(const NumberedCipher* cipher, ByteView key, bool proven) {
    const std::optional<ChunkLayout>& chunks = envelope_.chunks;
    cipher = cipher != nullptr && chunks ? chunks->cipher : cipher;
    if (cipher == nullptr || cipher->key_size != key.size()) {
        return;
    }
    SessionKey candidate{cipher, Secret(key)};
    if (proven || (chunks ? fits_first_chunk(*chunks, key, *ciphertext_, job_.cap)
                          : fits_prefix(candidate, *ciphertext_, job_.cap))) {
        found_ = std::move(candidate);
    }
}

const KeySearch::Pairing* KeySearch::first_locked() const {
    const auto found = std::ranges::find(pairings_, false, &Pairing::tried);
    return found == pairings_.end() ? nullptr : &*found;
}

std::string KeySearch::wanted_keys() const {
    std::vector<std::string> names = envelope_.recipient_names();
    const std::size_t count = names.size();
    names.resize(std::min(count, most_names_shown));
    return concat(count == 1 ? "key " : "keys ", join(names, ", "),
                  count > names.size() ? concat(" and ", count - names.size(), " more, which inspect lists") : "");
}

void KeySearch::refuse_without_key() const {
    if (too_costly_ != nullptr) {
        secrets_.deriver.check_memory(too_costly_->derivation);
    }
    if (envelope_.recipients.empty()) {
        throw Unsupported(envelope_.unsupported);
    }
    if (std::ranges::none_of(envelope_.recipients,
                             [](const RecipientPacket& packet) { return family_of(packet.algorithm).has_value(); })) {
        throw Unsupported(concat(algorithm_name(envelope_.recipients[0].algorithm), " for ", wanted_keys()));
    }
    const std::string wanted = "it is a public-key message for " + wanted_keys();
    const Phrase fix("give a file of the secret key with ", Brief{setting::identity});
    if (!job_.keys.holds(Keyring::Kind::identity)) {
        throw Refusal(Failure::data, wanted, {fix, "; lanecrypt uses no keyring or agent"});
    }
    const std::string why = defect_.empty() ? join(secrets_.files.problems, "; ") : defect_;
    throw Refusal(Failure::key, {wanted, why.empty() ? ", and no key given fits" : ", and " + why}, fix);
}

// Nothing here depends on what was wrong with a session key.
void KeySearch::refuse_after_trials() const {
    const Pairing* const locked = first_locked();
    if (!pairings_.empty() && pairings_[0].tried && !pairings_[0].packet->key_name.empty()) {
        throw Error(Failure::key, concat("the session key for ", pairings_[0].key->description(), " doesn't open it"),
                    "the message or the key is damaged; get a good copy");
    }
    const std::string check = "check its spelling, and its encoding if it isn't ASCII";
    if (locked != nullptr) {
        throw Error(
            Failure::key,
            concat("wrong passphrase for ", packets_.empty() ? "" : "the message and for ", locked->key->description()),
            check);
    }
    if (packets_.empty() || too_costly_ != nullptr) {
        refuse_without_key();
    }
    if (!envelope_.unsupported.empty()) {
        throw Error(
            Failure::key,
            concat("wrong passphrase, or it needs ", envelope_.unsupported, ", which lanecrypt does not support"),
            "check the passphrase, then try gpg");
    }
    if (envelope_.is_bare()) {
        throw Refusal(Failure::key, "wrong passphrase",
                      {"this layout names no cipher, so if it isn't idea give ", Brief{setting::cipher}});
    }
    throw Refusal(Failure::key, "wrong passphrase",
                  envelope_.recipients.empty()
                      ? Phrase(check)
                      : Phrase(check, "; or open it with ", Brief{setting::identity}, " and ", wanted_keys()));
}

} // namespace lanecrypt::openpgp
