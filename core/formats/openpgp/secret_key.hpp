// A secret key or subkey that can decrypt (RFC 9580, 5.5): its names, and the passphrase that protects it.
#pragma once

#include "formats/openpgp/derivation.hpp"
#include "formats/openpgp/envelope.hpp"
#include "formats/openpgp/private_key.hpp"

namespace lanecrypt::openpgp {

// Any thread may use it. Once unlocked, it stays so.
class SecretKey {
public:
    // Null for a key that only signs. Throws TooShort or Unsupported if even its name can't be made out.
    static std::unique_ptr<SecretKey> read(Tag tag, ByteView body, const std::string& origin);

    // Whether the packet names this key, or hides a recipient of its algorithm.
    [[nodiscard]] bool may_open(const RecipientPacket& packet) const;
    // "key ID in FILE"
    [[nodiscard]] std::string description() const;
    [[nodiscard]] const std::string& origin() const { return origin_; }
    // Why it can never be unlocked, if so.
    [[nodiscard]] const std::string& defect() const { return defect_; }

    // Each is null while the key is locked.
    const PrivateKey* unlocked();
    const PrivateKey* unlock(ByteView passphrase, Deriver& deriver, const Job& job);

private:
    SecretKey(Tag tag, ByteView body, std::string origin) : tag_(tag), body_(body), origin_(std::move(origin)) {}

    void make_names();
    void read_protection(Fields fields);
    [[nodiscard]] Secret open_aead(ByteView key, Cap cap) const;
    [[nodiscard]] Secret open_each_number(ByteView key, Cap cap) const;
    [[nodiscard]] std::unique_ptr<PrivateKey> checked(ByteView plain) const;

    Tag tag_;
    Secret body_; // all the views are of this
    std::string origin_;
    Byte version_ = 0;
    ByteView public_part_;
    PublicKey public_key_{};
    Bytes id_;
    Bytes fingerprint_;
    std::string defect_;

    Byte usage_ = 0;
    const NumberedCipher* cipher_ = nullptr;
    const AeadMode* mode_ = nullptr;
    Derivation derivation_;
    ByteView iv_;
    ByteView secret_part_;

    std::mutex mutex_;
    std::unique_ptr<PrivateKey> private_key_;
};

} // namespace lanecrypt::openpgp
