// The packets inside the encryption: one literal, perhaps compressed, perhaps among signatures.
#pragma once

#include "formats/common/format.hpp"

namespace lanecrypt::openpgp {

struct Unpacking {
    // Unless the packets are, bytes after the end of compressed data count as damage and not as a writer's padding.
    bool authenticated = false;
    std::uint64_t file_size = 0; // if it is known
};

// `produce` writes the packets, and the literal's data goes to `output`. A fault in the packets is reported only once
// `produce` has returned, so a message that fails its check tells nothing of its plaintext.
void unpack_contents(Sink& output, const Job& job, Unpacking unpacking, const std::function<void(Sink&)>& produce);

// Whether these could be the first packets. Noise passes about once in a thousand times.
bool starts_as_contents(ByteView start);

} // namespace lanecrypt::openpgp
