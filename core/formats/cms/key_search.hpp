// Finds a message's key. No certificate says which recipient is the user, so each secret is tried on each of them.
#pragma once

#include "formats/cms/identities.hpp"
#include "formats/cms/message.hpp"

namespace lanecrypt::cms {

struct ContentKey {
    Scheme scheme;
    Secret key;
    Bytes iv;
    bool proven = false; // by the check of its wrapping, the padding and the look of the plaintext, together
};

// `ciphertext` is the message's, and is only looked at. What doesn't fit is an error that says what would.
ContentKey find_key(const Message& message, Reader& ciphertext, Identities& identities, const Job& job);

} // namespace lanecrypt::cms
