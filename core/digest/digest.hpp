// The one interface to hash functions, for the digest command and the key derivations alike.
#pragma once

#include "base/bytes.hpp"

#include <memory>
#include <string>

namespace lanecrypt {

inline constexpr std::size_t largest_digest = 64;

class Digest {
public:
    Digest() = default;
    Digest(const Digest&) = delete;
    Digest& operator=(const Digest&) = delete;
    virtual ~Digest() = default;

    virtual void update(ByteView bytes) = 0;
    // Writes the algorithm's `size` bytes, and starts afresh.
    virtual void finish(Byte* out) = 0;

    // `out` may be one of the parts.
    void hash_into(Byte* out, std::initializer_list<ByteView> parts) {
        for (const ByteView part : parts) {
            update(part);
        }
        finish(out);
    }
};

struct DigestAlgorithm {
    std::string_view name;
    std::size_t size;
    const char* libcrypto_name; // null if its default provider lacks the digest
    std::unique_ptr<Digest> (*create)(const DigestAlgorithm& self);

    [[nodiscard]] std::unique_ptr<Digest> start() const { return create(*this); }
    [[nodiscard]] Bytes of(ByteView bytes) const;
    // Some systems build libcrypto without SM3 or BLAKE2. start() is then a usage error.
    [[nodiscard]] bool available() const;
    [[nodiscard]] bool in_libcrypto() const;
};

std::span<const DigestAlgorithm> all_digests();
std::vector<std::string> digest_names();
// A usage error for an unknown name.
const DigestAlgorithm& digest_named(std::string_view name);

} // namespace lanecrypt
