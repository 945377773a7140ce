// The start of libgcrypt, and ownership and error checks for its C interface.
#pragma once

#include "base/libcrypto.hpp"

#define GCRYPT_NO_DEPRECATED
#define GCRYPT_NO_MPI_MACROS
#include <gcrypt.h>

namespace lanecrypt::gcrypt {

// Comes before any other call. The version check is all that libgcrypt needs, and all that its manual lets a library
// do: secure memory, FIPS mode and the end of initialisation belong to the process. So ask for no secure memory
// (GCRY_CIPHER_SECURE) and no random numbers, which would print warnings. Closing a handle wipes it all the same.
inline void start() {
    static const bool recent = gcry_check_version("1.10.0") != nullptr;
    if (!recent) {
        throw Error(Failure::io, "the installed libgcrypt is too old", "install version 1.10 or later");
    }
}

// False where this build or version lacks it, and in FIPS mode for all but AES.
[[nodiscard]] inline bool has_cipher(int algorithm) {
    start();
    return gcry_cipher_algo_info(algorithm, GCRYCTL_TEST_ALGO, nullptr, nullptr) == 0;
}

inline void require(gcry_error_t error, const char* what) {
    if (error != 0) {
        throw Error(Failure::io, std::string("libgcrypt failed in ") + what + ": " + gcry_strerror(error),
                    "check the libgcrypt installation");
    }
}

using CipherHandle = libcrypto::Owned<gcry_cipher_handle, gcry_cipher_close>;

[[nodiscard]] inline CipherHandle open_cipher(int algorithm, int mode) {
    start();
    gcry_cipher_hd_t handle = nullptr;
    require(gcry_cipher_open(&handle, algorithm, mode, 0), gcry_cipher_algo_name(algorithm));
    return CipherHandle(handle);
}

} // namespace lanecrypt::gcrypt
