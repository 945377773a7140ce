#include "kdf/pbkdf2.hpp"

#include "base/libcrypto.hpp"

#include <openssl/evp.h>

namespace lanecrypt {

Secret pbkdf2(const DigestAlgorithm& digest, ByteView passphrase, ByteView salt, std::uint32_t count,
              std::size_t size) {
    const libcrypto::Owned<EVP_MD, EVP_MD_free> method(EVP_MD_fetch(nullptr, digest.libcrypto_name, nullptr));
    const auto* const letters = reinterpret_cast<const char*>(passphrase.data());
    Secret derived(size);
    libcrypto::require(method && PKCS5_PBKDF2_HMAC(letters, static_cast<int>(passphrase.size()), salt.data(),
                                                   static_cast<int>(salt.size()), static_cast<int>(count), method.get(),
                                                   static_cast<int>(size), derived.data()) == 1,
                       "PBKDF2");
    return derived;
}

} // namespace lanecrypt
