// lanecrypt's own format: authenticated, and safe with no options.
#pragma once

#include "formats/format.hpp"

namespace lanecrypt::sealed {

extern const Format format;

// Seals what `produce` writes, so that the plaintext needn't exist anywhere else. The header, and
// so any prompt, waits for the first plaintext.
void seal_produced(Sink& output, const Job& job, const std::function<void(Sink&)>& produce);

// Copies a sealed file under a header that wraps the same file key for `new_keys`. The cost comes
// from `new_cost`, given the old one.
void rewrap(Reader& input, Sink& output, const Job& job, Keyring& new_keys,
            const std::function<Argon2Cost(Argon2Cost)>& new_cost);

} // namespace lanecrypt::sealed
