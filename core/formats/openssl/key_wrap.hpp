// The key wraps (RFC 3217, 3394 and 5649) that openssl enc lists among its ciphers. Read only, through libcrypto.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::openssl {

struct KeyWrap {
    // openssl enc 3.0 wraps each piece of this size on its own. Newer ones wrap the whole input, if it is no longer.
    static constexpr std::size_t piece_size = 4096;
    static constexpr std::size_t longest_whole = 8192 + 16;

    std::string_view name;
    std::string_view alias;
    const char* libcrypto_name;
    std::size_t key_size;
    std::size_t iv_size;
    std::size_t overhead;

    // The size of the first piece. It is 0 if its check fails, or if libcrypto lacks the wrap.
    [[nodiscard]] std::size_t first_piece(ByteView derived, ByteView ciphertext) const;
    void unwrap_all(ByteView derived, Reader& input, Sink& output, const Job& job) const;
    [[nodiscard]] std::optional<Secret> unwrap(ByteView derived, ByteView piece) const;
};

std::span<const KeyWrap> all_key_wraps();
// Null for any other name.
const KeyWrap* find_key_wrap(std::string_view name);

} // namespace lanecrypt::openssl
