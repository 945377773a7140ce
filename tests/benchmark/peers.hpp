// The other libraries, each behind one row.
#pragma once

#include "modes/mode_spec.hpp"

#include <functional>
#include <map>

namespace lanecrypt::benchmark {

// From our names of ciphers to a library's.
using Names = std::map<std::string_view, std::string_view>;

struct Operation {
    Scheme scheme;
    Direction direction;
    Bytes key;
    Bytes iv;

    [[nodiscard]] std::string_view cipher() const { return scheme.cipher.cipher->name; }
    [[nodiscard]] std::size_t block_size() const { return scheme.cipher.block_size(); }
    [[nodiscard]] bool encrypts() const { return direction == Direction::encrypt; }
    [[nodiscard]] std::string name_among(const Names& names) const {
        return std::string(names.contains(cipher()) ? names.at(cipher()) : cipher());
    }
};

// Works from `in` to `out`, or on `out` alone if the library prefers. Empty if it lacks the operation.
using Peer = std::function<void(const Byte* in, Byte* out, std::size_t size)>;

struct PeerLibrary {
    std::string_view name;
    std::string (*version)();
    Peer (*start)(const Operation& operation);
};

extern const PeerLibrary botan, cryptopp, gcrypt, mcrypt, openssl;

} // namespace lanecrypt::benchmark
