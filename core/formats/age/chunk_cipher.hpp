// ChaCha20-Poly1305 under age's nonces, which hold a chunk's number and whether it is the last.
#pragma once

#include "base/secret.hpp"
#include "digest/poly1305.hpp"
#include "modes/aead.hpp"

namespace lanecrypt::age {

// For one thread. The key must outlive it.
class ChunkCipher {
public:
    ChunkCipher(ByteView key, Direction direction);

    // Returns the size written, with the tag.
    std::size_t seal(std::uint64_t index, bool last, ByteView plain, Byte* out);
    // Writes to `out` even if the tag doesn't hold.
    [[nodiscard]] bool open(std::uint64_t index, bool last, ByteView chunk, Byte* out);
    // The size of the start of `bytes` that is a valid last chunk. Slow: for explaining a failure.
    [[nodiscard]] std::optional<std::size_t> find_end(std::uint64_t index, ByteView bytes) const;

private:
    ByteView key_;
    Aead aead_;
};

} // namespace lanecrypt::age
