#include "digest/digest.hpp"

#include "base/libcrypto.hpp"
#include "base/text.hpp"

#include <openssl/evp.h>

#include <array>

namespace lanecrypt {
namespace {

class LibcryptoDigest final : public Digest {
public:
    explicit LibcryptoDigest(const DigestAlgorithm& algorithm) : name_(algorithm.libcrypto_name) {
        const libcrypto::Owned<EVP_MD, EVP_MD_free> method(EVP_MD_fetch(nullptr, name_, nullptr));
        libcrypto::require(method && context_ && EVP_DigestInit_ex2(context_.get(), method.get(), nullptr) == 1, name_);
    }

    void update(ByteView bytes) override {
        libcrypto::require(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) == 1, name_);
    }

    void finish(Byte* out) override {
        libcrypto::require(EVP_DigestFinal_ex(context_.get(), out, nullptr) == 1 &&
                               EVP_DigestInit_ex2(context_.get(), nullptr, nullptr) == 1,
                           name_);
    }

private:
    const char* name_;
    libcrypto::Owned<EVP_MD_CTX, EVP_MD_CTX_free> context_{EVP_MD_CTX_new()};
};

std::unique_ptr<Digest> from_libcrypto(const DigestAlgorithm& algorithm) {
    return std::make_unique<LibcryptoDigest>(algorithm);
}

constexpr auto algorithms = std::to_array<DigestAlgorithm>({
    {"md5", 16, "MD5", from_libcrypto},
    {"sha1", 20, "SHA1", from_libcrypto},
    {"sha224", 28, "SHA224", from_libcrypto},
    {"sha256", 32, "SHA256", from_libcrypto},
    {"sha384", 48, "SHA384", from_libcrypto},
    {"sha512", 64, "SHA512", from_libcrypto},
    {"ripemd160", 20, "RIPEMD160", from_libcrypto},
});

} // namespace

Bytes DigestAlgorithm::of(ByteView bytes) const {
    Bytes hash(size);
    const auto digest = start();
    digest->update(bytes);
    digest->finish(hash.data());
    return hash;
}

std::span<const DigestAlgorithm> all_digests() { return algorithms; }

const DigestAlgorithm& digest_named(std::string_view name) { return find_named(algorithms, "digest", name); }

} // namespace lanecrypt
