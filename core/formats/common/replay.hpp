// Reads ciphertext twice: once to check it, and once to release it.
#pragma once

#include "base/secret.hpp"
#include "digest/poly1305.hpp"
#include "stream/filters.hpp"
#include "stream/reader.hpp"
#include "stream/spool.hpp"

#include <array>

namespace lanecrypt {

// A pipe is spooled. A file is read again, and each stretch must be as it was the first time, so that
// nobody can swap in unchecked data. That takes 32 bytes of memory for each MiB.
class Replay final : public PieceSource {
public:
    explicit Replay(Reader& input);

    // Starts another pass, any number of times, once the first has reached the end.
    void rewind();

private:
    using Fingerprint = std::array<Byte, tag_size>;

    ByteView next_piece() override;
    void compare(ByteView stretch);

    std::uint64_t origin_;
    std::optional<Spool> spool_;
    Bytes stretch_;
    bool second_pass_ = false;
    bool ended_ = false;
    // One Poly1305 key serves every stretch, because no fingerprint ever leaves memory.
    Secret key_{32};
    Poly1305 poly1305_;
    std::vector<Fingerprint> fingerprints_;
    std::size_t compared_ = 0;
};

} // namespace lanecrypt
