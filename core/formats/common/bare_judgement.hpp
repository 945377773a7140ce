// Judging the short messages of a column. decrypt_judged() does the same for one of any size.
#pragma once

#include "formats/common/evidence.hpp"
#include "modes/message_cipher.hpp"

namespace lanecrypt {

// Replaces the message's ciphertext with the `size` bytes at `plain`, which the padding follows, and doubts it if it
// looks wrong.
void judge_short(Message& message, const Keying& keying, const Byte* plain, std::size_t size, const Suspects& suspects,
                 Cap cap, Arena& arena);
// Decrypts it first, or fails it. `out` has room for a block more than the ciphertext. Any thread may call these two.
void open_short(Message& message, const Keying& keying, MessageCipher& cipher, Byte* out, const Suspects& suspects,
                Cap cap, Arena& arena);

// For a reader that has decrypted a message in its own way, and has no check.
void judge_plaintext(ByteView plain, const Job& job, const Suspects& suspects = {});

} // namespace lanecrypt
