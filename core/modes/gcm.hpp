// AES-GCM (NIST SP 800-38D).
#pragma once

#include "modes/aead.hpp"

namespace lanecrypt {

class Gcm : public Aead {
public:
    Gcm(CipherSpec cipher, Direction direction, Cap cap = {}) : Aead(AeadKind::gcm, cipher, direction, cap) {}
};

} // namespace lanecrypt
