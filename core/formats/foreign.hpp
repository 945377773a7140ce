// What the readers of other tools' files have in common.
#pragma once

#include "formats/bare_stream.hpp"

namespace lanecrypt {

// The cipher that a file names. One that lanecrypt lacks is a data error.
CipherSpec cipher_of_file(std::string_view name);

// Decrypts a body that has no integrity check, and says so. Bad padding is the only sign of a wrong
// passphrase; `hint` is what to try then.
void decrypt_unchecked(const Keying& keying, Reader& input, Sink& output, const Job& job, std::string_view what,
                       const std::string& hint);

} // namespace lanecrypt
