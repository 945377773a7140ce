#include "keys/hmac.hpp"

#include "base/libcrypto.hpp"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>

namespace lanecrypt {
namespace {

OSSL_PARAM octets(const char* name, ByteView bytes) {
    // libcrypto only reads it, but has one pointer type for both ways, and takes null for a missing value.
    return OSSL_PARAM_construct_octet_string(
        name, const_cast<Byte*>(bytes.empty() ? bytes_of("").data() : bytes.data()), bytes.size());
}

Secret derive(const char* kdf, std::string digest, std::vector<OSSL_PARAM> parameters, std::size_t size) {
    const libcrypto::Owned<EVP_KDF, EVP_KDF_free> method(EVP_KDF_fetch(libcrypto::library(), kdf, nullptr));
    const libcrypto::Owned<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(method.get()));
    parameters.push_back(OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest.data(), 0));
    parameters.push_back(OSSL_PARAM_construct_end());
    Secret derived(size);
    libcrypto::require(context && EVP_KDF_derive(context.get(), derived.data(), size, parameters.data()) == 1, kdf);
    return derived;
}

} // namespace

Secret hkdf(const DigestAlgorithm& digest, ByteView secret, ByteView salt, ByteView info, std::size_t size) {
    return derive(
        "HKDF", digest.libcrypto_name,
        {octets(OSSL_KDF_PARAM_KEY, secret), octets(OSSL_KDF_PARAM_INFO, info), octets(OSSL_KDF_PARAM_SALT, salt)},
        size);
}

Secret hkdf_sha256(ByteView secret, ByteView salt, ByteView info, std::size_t size) {
    return hkdf(digest_named("sha256"), secret, salt, info, size);
}

Secret libcrypto_pbkdf2(const DigestAlgorithm& digest, ByteView passphrase, ByteView salt, std::uint32_t count,
                        std::size_t size) {
    int without_minimum_sizes = 1;
    return derive("PBKDF2", digest.libcrypto_name,
                  {octets(OSSL_KDF_PARAM_PASSWORD, passphrase), octets(OSSL_KDF_PARAM_SALT, salt),
                   OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_ITER, &count),
                   OSSL_PARAM_construct_int(OSSL_KDF_PARAM_PKCS5, &without_minimum_sizes)},
                  size);
}

Bytes hmac_sha256(ByteView key, ByteView message) {
    Bytes tag(32);
    libcrypto::require(EVP_Q_mac(libcrypto::library(), "HMAC", nullptr, "SHA256", nullptr, key.data(), key.size(),
                                 message.data(), message.size(), tag.data(), tag.size(), nullptr) != nullptr,
                       "HMAC");
    return tag;
}

} // namespace lanecrypt
