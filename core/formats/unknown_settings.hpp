// A key and raw ciphertext, and nothing else known.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

struct FoundSettings {
    Findings::Choices choices; // raw comes first; a flag's value is empty
    std::string cipher;
    bool authenticated = false;
    Phrase caveat{}; // what the data can't show
};

// Tries the key as hex, base64 and text, with each cipher that it fits, each mode and each usual IV. A wrong key finds
// something about once in a million times. Nothing is taken from the blob unless something is found.
std::optional<FoundSettings> find_raw_settings(Reader& blob, ByteView key_as_written, const Job& job);

} // namespace lanecrypt
