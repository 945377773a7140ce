// Whether ciphertext is binary, base64 or hex.
#pragma once

#include "stream/filters.hpp"

namespace lanecrypt {

enum class Encoding : std::uint8_t { binary, base64, hex };

// What a value, or the start of a file, looks like. It takes 12 digits to tell: noise passes for base64 once in 10^7
// times at that length, and base64 for hex once in 400,000. With 24 digits both are under once in 10^11.
Encoding encoding_in(ByteView start);
// As much as decodes of a text that may be hex or base64.
Bytes decode_start(ByteView start);
// For an encoding that isn't binary.
std::unique_ptr<Source> decoding(Encoding encoding, Reader& text);

// The reader of an armour that may stand among other text.
class Unwrapper : public PieceSource {
public:
    using PieceSource::PieceSource;

    std::string left_out; // what it has passed over, as in "text around its armour"
};

} // namespace lanecrypt
