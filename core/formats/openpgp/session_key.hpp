// From a run's secret keys and passphrase to the key of one message.
#pragma once

#include "formats/common/choices.hpp"
#include "formats/openpgp/cfb_data.hpp"
#include "formats/openpgp/key_files.hpp"

namespace lanecrypt::openpgp {

// What all the messages of a run share. Any thread may use it.
struct Secrets {
    Secrets(const Settings& settings, Keyring& keyring);

    SchemeChoice choice;
    KeyFiles files;
    Deriver deriver;
};

// For one message.
class KeySearch {
public:
    // Refuses a message that nothing could open, or that costs too much, before any passphrase is asked for.
    KeySearch(Secrets& secrets, const Envelope& envelope, const Job& job);

    // The ciphertext is only looked at.
    SessionKey find(Reader& ciphertext);

private:
    struct Pairing {
        const RecipientPacket* packet;
        SecretKey* key;
        bool tried = false;
    };

    void pair_keys();
    void choose_passphrase_packets();
    void try_key(Pairing& pairing, const PrivateKey* key);
    void try_packet(const PassphrasePacket& packet, ByteView passphrase);
    void try_passphrase(ByteView passphrase);
    void consider(const NumberedCipher* cipher, ByteView key, bool proven);
    [[nodiscard]] const Pairing* first_locked() const;
    [[nodiscard]] std::string wanted_keys() const;
    [[noreturn]] void refuse_without_key() const;
    [[noreturn]] void refuse_after_trials() const;

    Secrets& secrets_;
    const Envelope& envelope_;
    const Job& job_;
    std::vector<Pairing> pairings_; // named keys before hidden recipients
    std::vector<PassphrasePacket> packets_;
    const PassphrasePacket* too_costly_ = nullptr;
    std::string defect_; // of a key that the message names
    Reader* ciphertext_ = nullptr;
    std::optional<SessionKey> found_;
    const SecretKey* opener_ = nullptr;
};

} // namespace lanecrypt::openpgp
