// The post-quantum key agreement: ML-KEM-768 together with X25519 (X-Wing), under HPKE's key schedule (RFC 9180).
// ML-KEM is libcrypto's, from OpenSSL 3.5. With an older one, each of these throws a Refusal of Cause::unavailable.
#pragma once

#include "base/secret.hpp"

#include <optional>

namespace lanecrypt::age {

// Each is ML-KEM's part, then 32 bytes of X25519's.
inline constexpr std::size_t hybrid_public_size = 1216;
inline constexpr std::size_t hybrid_share_size = 1120;

// What wraps one file key in ChaCha20-Poly1305.
struct Wrapping {
    Secret key;
    Secret nonce{12};
};

// Any thread may use it.
class HybridKey {
public:
    explicit HybridKey(ByteView seed);
    HybridKey(const HybridKey&) = delete;
    HybridKey& operator=(const HybridKey&) = delete;
    ~HybridKey();

    [[nodiscard]] const Bytes& public_key() const { return public_key_; }
    // Empty if the share's X25519 point is of low order.
    [[nodiscard]] std::optional<Wrapping> decapsulate(ByteView share) const;

private:
    struct Halves;

    std::unique_ptr<Halves> halves_;
    Bytes public_key_;
};

// Writes the share. Empty if the public key is malformed or of low order.
std::optional<Wrapping> encapsulate(ByteView public_key, Bytes& share);

} // namespace lanecrypt::age
