// One GCM message of any size: the ciphertext, then the tag.
#pragma once

#include "formats/common/bare_stream.hpp"

namespace lanecrypt::raw {

std::unique_ptr<Stage> encrypt_tagged(const Keying& keying, ByteView associated, Sink& output, Cap cap);
// Shows no plaintext before the tag holds, unless the job is salvaging.
void decrypt_tagged(const Keying& keying, ByteView associated, Reader& input, Sink& output, const Job& job);
// The same for pushed bytes. It holds all the plaintext in memory until it is finished.
std::unique_ptr<Stage> decrypt_tagged(const Keying& keying, ByteView associated, Sink& output);
// Writes the plaintext whether or not the tag holds.
bool tag_holds(const Keying& keying, ByteView associated, Source& input, Sink& output, Cap cap);

// The data errors for a tag that fails, and for a message too short to have one.
Refusal wrong_tag();
Refusal missing_tag();

} // namespace lanecrypt::raw
