// Keys and passphrases from the options that name them.
#pragma once

#include "base/settings.hpp"
#include "keys/keyring.hpp"
#include "run/options.hpp"
#include "stream/output_target.hpp"

namespace lanecrypt::app {

enum class SecretUse : std::uint8_t {
    open,
    seal,    // there is just one, and a prompt asks twice
    examine, // a key may be in any encoding, and is kept as it was written too
};

// Reads each file now, and adds it to `protected_files`. Only a prompt waits until it is needed.
void fill_keyring(Keyring& keys, const Settings& given, SecretUse use, const RunOptions& options,
                  ProtectedFiles& protected_files);

} // namespace lanecrypt::app
