// A file of private keys and certificates: PEM, PKCS #8 or PKCS #12, encrypted or not.
#pragma once

#include "base/libcrypto.hpp"
#include "formats/common/pkcs_algorithms.hpp"

#include <openssl/evp.h>

#include <list>

namespace lanecrypt {

using PrivateKey = libcrypto::Owned<EVP_PKEY, EVP_PKEY_free>;

// Whether a file of identities is of this kind, and so not age's or OpenPGP's.
bool is_pkcs_key_file(ByteView file);
bool starts_as_pkcs12(ByteView start);
bool starts_as_encrypted_pkcs8(ByteView start);

struct KeyFile {
    static constexpr std::size_t largest_size = 4 * mebibyte;
    static constexpr std::size_t most_entries = 2000;
    static constexpr std::string_view pkcs8_label = "PRIVATE KEY";

    enum class Form : std::uint8_t { pem, der, pkcs12 };

    struct Entry {
        // PKCS #12 keeps its entries in safes, which may hold further safes.
        enum class Kind : std::uint8_t { key, safe, other };

        Kind kind;
        std::string label; // in PEM
        Secret bytes;
        std::optional<PasswordScheme> lock{};
        Bytes attributes{}; // PKCS #12's, such as its name
        unsigned depth = 0;

        // Null if libcrypto doesn't know the algorithm.
        [[nodiscard]] PrivateKey private_key() const;
        [[nodiscard]] bool is_pkcs8() const;
    };

    struct Mac {
        Derivation derivation;
        const DigestAlgorithm* digest;
        Bytes value;
        Secret covered;

        [[nodiscard]] Bytes under(MaybePassphrase passphrase) const;
    };

    // Reads all that needs no passphrase.
    explicit KeyFile(ByteView file);

    [[nodiscard]] bool is_locked() const;
    // Checks the MAC and decrypts every entry, after which no safe is left. `name` is for the prompt, if the file isn't
    // the job's own.
    void unlock(const Job& job, WorkLimit& limit, std::string_view name = {});

    Form form = Form::pem;
    std::list<Entry> entries;
    std::optional<Mac> mac;
    bool mac_holds = false;
    bool has_other_text = false;
    bool has_names = false;
    std::size_t passed_over = 0; // entries that PEM has no block for, such as Java's secret keys

private:
    using Place = std::list<Entry>::iterator;

    void add(Place before, Entry entry);
    void read_pem(ByteView text);
    static Entry encrypted_key(const asn1::Element& info);
    static PasswordScheme lock_of(const asn1::Element& algorithm);

    // These are in pkcs12.cpp.
    void read_pkcs12(asn1::Fields fields);
    void read_bag(Place safe, asn1::Fields fields);
    // Puts the entries of each safe that isn't locked in its place.
    void empty_safes();

    std::size_t added_ = 0;
};

} // namespace lanecrypt
