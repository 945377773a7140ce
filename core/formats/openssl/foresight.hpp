// One file's derivation fills few lanes. While files come under one passphrase and KDF, those that come next take the
// others, and find their keys ready.
#pragma once

#include "formats/common/format.hpp"
#include "keys/kdf.hpp"

namespace lanecrypt::openssl {

// Any thread may use it.
class Foresight {
public:
    // `room` is how many derivations the lanes hold.
    Secret derive(const Kdf& kdf, const KdfInput& input, std::size_t size, std::size_t room, const Job& job);

private:
    struct Derived {
        Kdf kdf;
        Secret passphrase;
        Bytes salt;
        Secret bytes;
    };

    std::mutex mutex_;
    std::deque<Derived> kept_; // the latest last
    std::size_t alike_ = 0;    // requests in a row that differed only in their salts
};

} // namespace lanecrypt::openssl
