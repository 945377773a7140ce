// Seals many short GCM messages under one key. A library spends most of such a message on starting and ending it.
#pragma once

#include "base/secret.hpp"
#include "modes/message_cipher.hpp"

namespace lanecrypt {

class ShortGcm {
public:
    static constexpr std::size_t nonce_size = 12;
    static constexpr std::size_t longest = 128;

    struct Item {
        const Byte* nonce;
        ByteView associated;
        ByteView plain; // at most `longest` bytes
        Byte* out;      // for as many, and the tag
    };

    // It needs the CPU's carry-less multiplication. Aead gives the same bytes anywhere.
    static bool runs_under(Cap cap);
    ShortGcm(CipherSpec cipher, ByteView key, Cap cap);

    void seal(std::span<const Item> items);

private:
    MessageCipher cipher_;
    Secret hash_key_;
    Bytes counters_;
    Secret stream_;
};

} // namespace lanecrypt
