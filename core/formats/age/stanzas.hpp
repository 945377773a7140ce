// The ways to wrap a file key: for an X25519 or a post-quantum public key, and under a passphrase.
#pragma once

#include "formats/age/header.hpp"
#include "formats/age/hybrid.hpp"

namespace lanecrypt::age {

inline constexpr std::size_t x25519_size = 32;
inline constexpr std::string_view x25519_type = "X25519";

inline constexpr std::string_view hybrid_type = "mlkem768x25519";

struct Recipient {
    Bytes key;

    [[nodiscard]] bool is_post_quantum() const { return key.size() == hybrid_public_size; }
    [[nodiscard]] std::string_view stanza_type() const { return is_post_quantum() ? hybrid_type : x25519_type; }
    // False for a malformed key, or a point of low order, with which anybody could read the file.
    [[nodiscard]] bool is_usable() const;
    bool operator==(const Recipient&) const = default;
};

struct Identity {
    // Both kinds have a secret of 32 bytes.
    explicit Identity(Secret bytes, bool is_hybrid = false);
    static Identity random(bool is_hybrid = false);

    Secret secret;
    std::unique_ptr<HybridKey> hybrid; // if it is post-quantum
    Recipient recipient;
    std::string origin; // as in "me.txt:3"
};

// scrypt's work factor, the base-2 logarithm of its N.
struct ScryptCost {
    unsigned work_factor;

    [[nodiscard]] std::uint64_t mebibytes() const { return std::uint64_t{1} << (std::max(work_factor, 10U) - 10); }
};

// Makes every check that needs no secret, and returns the cost if the header is for a passphrase.
std::optional<ScryptCost> check_stanzas(const Header& header);

Stanza wrap_for(const Recipient& public_key, ByteView file_key);
Stanza wrap_under(ByteView passphrase, ScryptCost cost, ByteView file_key);

// These take a checked header. Empty if the secret doesn't fit.
std::optional<Secret> unwrap_with(const Identity& identity, const Header& header);
std::optional<Secret> unwrap_under(ByteView passphrase, const Header& header);

} // namespace lanecrypt::age
