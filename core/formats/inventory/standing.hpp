// How far an encrypted file can still be trusted.
#pragma once

#include <string_view>

namespace lanecrypt::inventory {

// "broken" if the cipher is. "legacy" if it is old, or there is no check that needs the secret, or a passphrase is
// hashed fewer than 1,000 times. Otherwise "sound", or "unknown" if the cipher is. The KDF is empty for a key.
std::string_view standing_of(std::string_view cipher, std::string_view kdf, bool authenticated);

bool is_weaker(std::string_view standing, std::string_view other);

} // namespace lanecrypt::inventory
