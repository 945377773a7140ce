// Data in CFB mode: with an MDC, which is a SHA-1 of the plaintext at its end, or with no check at all.
#pragma once

#include "formats/common/format.hpp"
#include "formats/openpgp/algorithms.hpp"
#include "formats/openpgp/ciphertext.hpp"

#include <array>

namespace lanecrypt::openpgp {

inline constexpr std::array<Byte, 2> mdc_header{0xd3, 0x14};
inline constexpr std::size_t mdc_size = 20;

struct SessionKey {
    const NumberedCipher* cipher;
    Secret key;
};

// Whether the prefix repeats its last two bytes. One wrong key in 65,536 passes.
bool fits_prefix(const SessionKey& key, Reader& ciphertext, Cap cap);
// Whether packets follow the prefix, as a key that passed by luck would hardly give.
bool fits_packets(const SessionKey& key, Reader& ciphertext, bool has_mdc, Cap cap);

// pgcrypto, on a libcrypto that lacks its cipher, writes the prefix, the packets and the MDC unencrypted.
struct Unencrypted {
    std::size_t prefix_size;
    bool is_proven; // by its MDC; ciphertext passes the other tests about once in 30 million times

    static std::optional<Unencrypted> of(Reader& data, bool has_mdc);
    void copy_packets(Reader& data, bool has_mdc, Sink& packets) const;
};

void decipher_without_mdc(const SessionKey& key, Reader& ciphertext, Sink& packets, const Job& job);
// Writes everything, and then says whether the MDC held. If it is `known_good`, nothing is hashed.
bool decipher_with_mdc(const SessionKey& key, Ciphertext& ciphertext, Sink& packets, const Job& job, bool known_good);

} // namespace lanecrypt::openpgp
