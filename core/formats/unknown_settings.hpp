// A key and raw ciphertext, and nothing else known.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt {

struct FoundSettings {
    Choices choices; // raw comes first; a flag's value is empty
    Secret key;      // as those read it
    Phrase caveat{}; // what the data can't show
};

// Tries each of the job's keys as hex, base64 and text, with each cipher that it fits, each mode and each usual IV.
// Wrong keys find something about once in a million times. Nothing is taken from the blob unless something is found.
std::optional<FoundSettings> find_raw_settings(Reader& blob, const Job& job);

} // namespace lanecrypt
