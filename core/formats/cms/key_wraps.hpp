// How a message's key is encrypted under another. Each way has a check, and gives nothing if that fails.
#pragma once

#include "formats/common/pkcs_algorithms.hpp"

namespace lanecrypt::cms {

// RFC 3394 and 5649 for ciphers with blocks of 16 bytes, and RFC 3217 for Triple DES and RC2.
struct KeyWrap {
    static constexpr double check_bits = 60;

    CipherSpec cipher;
    bool padded = false;

    static KeyWrap of(const asn1::Algorithm& algorithm);
    [[nodiscard]] Secret unwrap(ByteView key, ByteView wrapped, Cap cap) const;
};

// RFC 3211, for a key that is made of a passphrase.
inline constexpr double password_check_bits = 24;
Secret unwrap_for_password(const StoredCipher& cipher, ByteView key, ByteView wrapped, Cap cap);

} // namespace lanecrypt::cms
