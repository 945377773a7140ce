// A value's ciphertext as base64 or hex, on one line.
#pragma once

#include "values/tally.hpp"

namespace lanecrypt::values {

// With `detects_hex`, a value that is all hex digits is hex whatever the encoding.
void decode_values(std::span<Value> values, Encoding encoding, bool detects_hex, Arena& arena, Tally& tally);
// With no encoding each keeps the one that it came in, and any \x or 0x before hex.
void encode_values(std::span<Value> values, std::optional<Encoding> encoding, Arena& arena);

// The same for one. Bad text is a data error. Hex gets the prefix that `like` has.
ByteView decoded(ByteView text, Encoding encoding, Arena& arena);
ByteView encoded(ByteView bytes, Encoding encoding, std::string_view like, Arena& arena);
// For base64 that is wrapped, where something else shows its end.
ByteView without_line_ends(ByteView text, Arena& arena);

} // namespace lanecrypt::values
