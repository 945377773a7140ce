// Ownership and error checks for libcrypto's C interface.
#pragma once

#include <lanecrypt/error.hpp>

#include <memory>
#include <string>

namespace lanecrypt::libcrypto {

template <auto Free>
struct Deleter {
    template <typename Object>
    void operator()(Object* object) const {
        Free(object);
    }
};

template <typename Object, auto Free>
using Owned = std::unique_ptr<Object, Deleter<Free>>;

inline void require(bool succeeded, const char* what) {
    if (!succeeded) {
        throw Error(Failure::io, std::string("libcrypto failed in ") + what, "check the OpenSSL installation");
    }
}

} // namespace lanecrypt::libcrypto
