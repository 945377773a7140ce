// One GCM message of any size: the ciphertext, then the tag.
#pragma once

#include "formats/common/bare_stream.hpp"

namespace lanecrypt::raw {

std::unique_ptr<Stage> encrypt_tagged(const Keying& keying, ByteView associated, Sink& output, const Job& job);
// Shows no plaintext before the tag holds, unless the job is salvaging.
void decrypt_tagged(const Keying& keying, ByteView associated, Reader& input, Sink& output, const Job& job);
std::unique_ptr<Stage> tagged_piecewise(const Keying& keying, ByteView associated, Direction direction, Sink& output);

// The data errors for a tag that fails, and for a message too short to have one.
Refusal wrong_tag();
Refusal missing_tag();

} // namespace lanecrypt::raw
