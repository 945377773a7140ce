#include "kdf/hkdf.hpp"

#include "base/libcrypto.hpp"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>

#include <array>

namespace lanecrypt {
namespace {

OSSL_PARAM octets(const char* name, ByteView bytes) {
    // libcrypto only reads it, but has one pointer type for both ways.
    return OSSL_PARAM_construct_octet_string(name, const_cast<Byte*>(bytes.data()), bytes.size());
}

} // namespace

Secret hkdf_sha256(ByteView secret, ByteView salt, ByteView info, std::size_t size) {
    const libcrypto::Owned<EVP_KDF, EVP_KDF_free> method(EVP_KDF_fetch(nullptr, "HKDF", nullptr));
    const libcrypto::Owned<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(method.get()));
    std::string digest = "SHA256";
    const std::array parameters{OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest.data(), 0),
                                octets(OSSL_KDF_PARAM_KEY, secret), octets(OSSL_KDF_PARAM_INFO, info),
                                salt.empty() ? OSSL_PARAM_construct_end() : octets(OSSL_KDF_PARAM_SALT, salt),
                                OSSL_PARAM_construct_end()};
    Secret derived(size);
    libcrypto::require(context && EVP_KDF_derive(context.get(), derived.data(), size, parameters.data()) == 1, "HKDF");
    return derived;
}

Bytes hmac_sha256(ByteView key, ByteView message) {
    Bytes tag(32);
    libcrypto::require(EVP_Q_mac(nullptr, "HMAC", nullptr, "SHA256", nullptr, key.data(), key.size(), message.data(),
                                 message.size(), tag.data(), tag.size(), nullptr) != nullptr,
                       "HMAC");
    return tag;
}

} // namespace lanecrypt
