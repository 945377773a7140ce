// Writes a key file again, under PBES2 and AES-256.
#pragma once

#include "formats/common/key_file.hpp"

namespace lanecrypt::pkcs {

// What the plaintext doesn't say of the file that it came from. The reader leaves it in its findings.
struct Container {
    KeyFile::Form form;
    std::vector<Bytes> attributes; // of each block
    std::string still_left_out;    // once they are kept
};

// The same key as PKCS #8. Empty if it isn't one already, and libcrypto can't read it.
Secret as_pkcs8(const KeyFile::Entry& key);

Encrypter make_encrypter(const Settings& settings, Keyring& keys);

} // namespace lanecrypt::pkcs
