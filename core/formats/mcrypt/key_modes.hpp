// mcrypt's ways from a passphrase to a key.
#pragma once

#include "base/secret.hpp"
#include "formats/mcrypt/header.hpp"

#include <functional>

namespace lanecrypt::mcrypt {

using KeyMode = std::function<Secret(ByteView passphrase)>;

// A data error for a mode that lanecrypt lacks. The header must outlive the result.
KeyMode key_mode_of(const Header& header);

} // namespace lanecrypt::mcrypt
