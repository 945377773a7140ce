// Ciphertext stealing in CBC (the addendum to SP 800-38A) and in ECB.
#pragma once

#include "modes/mode.hpp"

namespace lanecrypt {

// Both take the end of a message, more than one block and at most two, and write as many bytes.
void encrypt_stolen(const Scheme& scheme, Mode& mode, ByteView tail, Byte* out);
void decrypt_stolen(const Scheme& scheme, Mode& mode, KeyedCipher& cipher, ByteView tail, Byte* out);

} // namespace lanecrypt
