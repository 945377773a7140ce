// The way to do many messages in a format that only knows one at a time.
#pragma once

#include "formats/dispatch.hpp"

namespace lanecrypt {

// Finds each message's format, and the settings that it doesn't state. `format` may be null.
Many searching_reader(Decryption& decryption, const Format* format, const Job& job);
Many one_by_one(const Encrypter& encrypter, const Job& job);

} // namespace lanecrypt
