#include "digest/digest.hpp"

#include "base/libcrypto.hpp"
#include "base/text.hpp"
#include "digest/block_digest.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <rhash.h>

#include <array>
#include <mutex>

namespace lanecrypt {
namespace {

class LibcryptoDigest final : public Digest {
public:
    explicit LibcryptoDigest(const DigestAlgorithm& algorithm) : name_(algorithm.libcrypto_name) {
        const libcrypto::Owned<EVP_MD, EVP_MD_free> method(EVP_MD_fetch(libcrypto::library(), name_, nullptr));
        if (!method) {
            throw Error(Failure::usage, concat(algorithm.name, " is unavailable: this system's libcrypto lacks it"),
                        "use a system whose OpenSSL has it");
        }
        libcrypto::require(context_ && EVP_DigestInit_ex2(context_.get(), method.get(), nullptr) == 1, name_);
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

class RhashDigest final : public Digest {
public:
    explicit RhashDigest(unsigned id) {
        static std::once_flag started;
        std::call_once(started, rhash_library_init);
        context_.reset(rhash_init(id));
        require(context_ != nullptr);
    }

    void update(ByteView bytes) override {
        require(bytes.empty() || rhash_update(context_.get(), bytes.data(), bytes.size()) == 0);
    }

    void finish(Byte* out) override {
        require(rhash_final(context_.get(), out) == 0);
        rhash_reset(context_.get());
    }

private:
    static void require(bool succeeded) {
        if (!succeeded) {
            throw Error(Failure::io, "librhash failed to make a digest", "check the RHash installation");
        }
    }

    std::unique_ptr<rhash_context, decltype(&rhash_free)> context_{nullptr, rhash_free};
};

template <unsigned Id>
std::unique_ptr<Digest> from_rhash(const DigestAlgorithm& /*algorithm*/) {
    return std::make_unique<RhashDigest>(Id);
}

constexpr auto algorithms = std::to_array<DigestAlgorithm>({
    {"md2", 16, nullptr, make_md2},
    {"md4", 16, nullptr, from_rhash<RHASH_MD4>},
    {"md5", 16, "MD5", from_libcrypto},
    {"sha1", 20, "SHA1", from_libcrypto},
    {"sha224", 28, "SHA224", from_libcrypto},
    {"sha256", 32, "SHA256", from_libcrypto},
    {"sha384", 48, "SHA384", from_libcrypto},
    {"sha512", 64, "SHA512", from_libcrypto},
    {"sha512-224", 28, "SHA512-224", from_libcrypto},
    {"sha512-256", 32, "SHA512-256", from_libcrypto},
    {"sha3-224", 28, "SHA3-224", from_libcrypto},
    {"sha3-256", 32, "SHA3-256", from_libcrypto},
    {"sha3-384", 48, "SHA3-384", from_libcrypto},
    {"sha3-512", 64, "SHA3-512", from_libcrypto},
    {"blake2b512", 64, "BLAKE2B-512", from_libcrypto},
    {"blake2s256", 32, "BLAKE2S-256", from_libcrypto},
    {"sm3", 32, "SM3", from_libcrypto},
    {"ripemd128", 16, nullptr, make_ripemd128},
    // libcrypto's default provider has had this only since 3.0.7.
    {"ripemd160", 20, "RIPEMD160", from_rhash<RHASH_RIPEMD160>},
    {"tiger", 24, nullptr, from_rhash<RHASH_TIGER>},
    {"whirlpool", 64, nullptr, from_rhash<RHASH_WHIRLPOOL>},
    {"snefru128", 16, nullptr, from_rhash<RHASH_SNEFRU128>},
    {"snefru256", 32, nullptr, from_rhash<RHASH_SNEFRU256>},
});

} // namespace

Bytes DigestAlgorithm::of(ByteView bytes) const {
    Bytes hash(size);
    const auto digest = start();
    digest->update(bytes);
    digest->finish(hash.data());
    return hash;
}

bool DigestAlgorithm::in_libcrypto() const {
    if (libcrypto_name == nullptr) {
        return false;
    }
    ERR_set_mark();
    const libcrypto::Owned<EVP_MD, EVP_MD_free> method(EVP_MD_fetch(libcrypto::library(), libcrypto_name, nullptr));
    ERR_pop_to_mark();
    return method != nullptr;
}

bool DigestAlgorithm::available() const { return create != from_libcrypto || in_libcrypto(); }

std::span<const DigestAlgorithm> all_digests() { return algorithms; }

std::vector<std::string> digest_names() { return names_in(algorithms); }

const DigestAlgorithm& digest_named(std::string_view name) {
    // OpenSSL lists this one by its short name.
    return find_named(algorithms, "digest", name == "rmd160" ? "ripemd160" : name);
}

} // namespace lanecrypt
