// libcrypto's Poly1305, with a new key for each message.
#pragma once

#include "base/bytes.hpp"
#include "base/libcrypto.hpp"

#include <openssl/evp.h>

#include <optional>

namespace lanecrypt {

inline constexpr std::size_t tag_size = 16;

class Poly1305 {
public:
    Poly1305();

    void sign(ByteView key, ByteView message, Byte* tag);
    // `tagged` is a message and then its tag.
    [[nodiscard]] bool holds(ByteView key, ByteView tagged);
    // The size of the shortest start of `bytes` that holds. Slow: for explaining a failure.
    [[nodiscard]] std::optional<std::size_t> find_end(ByteView key, ByteView bytes);

private:
    using Context = libcrypto::Owned<EVP_MAC_CTX, EVP_MAC_CTX_free>;

    void start(ByteView key);

    Context context_;
};

} // namespace lanecrypt
