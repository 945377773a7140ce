// Raw data has no signature, so anything can be given as it. These notice what isn't as the settings say.
#pragma once

#include "formats/raw/recipe.hpp"

namespace lanecrypt::raw {

// Looks at the first bytes of a message, its encoding taken off, for text and for openssl's header. The cause is a
// doubt where they only suggest a mistake.
std::optional<Refusal> mistake_in(ByteView start, const Recipe& recipe, Encoding read_as);

// Data with a fixed IV can be read as if it stored one. Each message then loses its first block, and the rest is right.
// One message shows that only if the fixed IV is zeros.
bool is_first_block(const Keying& stored, Cap cap);
bool are_first_blocks(std::span<const Message> messages, const Recipe& recipe, const Keying& keying, Cap cap);
Refusal iv_is_ciphertext();

} // namespace lanecrypt::raw
