// Keys and passphrases as editors save them and people type them.
#pragma once

#include "base/secret.hpp"

#include <optional>

namespace lanecrypt {

struct ByteOrderMark {
    std::size_t size = 0;
    std::optional<std::endian> utf16{};
};

ByteOrderMark byte_order_mark(ByteView start);

// Drops a byte-order mark and turns UTF-16 into UTF-8. Other bytes stay as they are.
Secret decode_saved_text(ByteView file);

// The first line of a saved file, without its LF or CRLF.
Secret passphrase_from(ByteView file);

enum class KeyEncoding : std::uint8_t { hex, base64, raw };
KeyEncoding parse_key_encoding(std::string_view name);
Secret key_from(ByteView written, KeyEncoding encoding);

// Unicode NFC. Bytes that aren't UTF-8 stay as they are.
Secret normalised(ByteView passphrase);

} // namespace lanecrypt
