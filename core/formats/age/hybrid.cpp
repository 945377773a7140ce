#include "formats/age/hybrid.hpp"

#include "base/libcrypto.hpp"
#include "base/refusal.hpp"
#include "digest/digest.hpp"
#include "keys/hmac.hpp"

#include <openssl/evp.h>
#include <sodium.h>

#include <array>

namespace lanecrypt::age {
namespace {

using namespace std::string_view_literals;
using Key = libcrypto::Owned<EVP_PKEY, EVP_PKEY_free>;
using Context = libcrypto::Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

constexpr const char* mlkem = "ML-KEM-768";
constexpr std::size_t mlkem_seed_size = 64;
constexpr std::size_t point_size = crypto_scalarmult_curve25519_BYTES;
constexpr std::size_t shared_size = 32;

void require(bool succeeded) { libcrypto::require(succeeded, mlkem); }

// `part` is "seed" or "pub". Null if libcrypto refuses the bytes.
Key mlkem_key(const char* part, ByteView bytes) {
    const Context context(EVP_PKEY_CTX_new_from_name(libcrypto::library(), mlkem, nullptr));
    if (!context) {
        throw Refusal(Failure::usage,
                      {"post-quantum age keys need the ML-KEM of OpenSSL 3.5 or later, and this libcrypto, ",
                       OpenSSL_version(OPENSSL_VERSION_STRING), ", lacks it"},
                      "run lanecrypt with a newer libcrypto, or use age 1.3 or later", Cause::unavailable);
    }
    // libcrypto only reads the bytes.
    std::array parameters{OSSL_PARAM_construct_octet_string(part, const_cast<Byte*>(bytes.data()), bytes.size()),
                          OSSL_PARAM_construct_end()};
    EVP_PKEY* key = nullptr;
    require(EVP_PKEY_fromdata_init(context.get()) == 1);
    EVP_PKEY_fromdata(context.get(), &key, part == "pub"sv ? EVP_PKEY_PUBLIC_KEY : EVP_PKEY_KEYPAIR, parameters.data());
    return Key(key);
}

Context context_for(const Key& key) {
    Context context(EVP_PKEY_CTX_new_from_pkey(libcrypto::library(), key.get(), nullptr));
    require(context != nullptr);
    return context;
}

Secret expanded(ByteView seed) {
    const libcrypto::Owned<EVP_MD, EVP_MD_free> shake(EVP_MD_fetch(libcrypto::library(), "SHAKE256", nullptr));
    const libcrypto::Owned<EVP_MD_CTX, EVP_MD_CTX_free> state(EVP_MD_CTX_new());
    Secret bytes(mlkem_seed_size + point_size);
    require(shake && state && EVP_DigestInit_ex2(state.get(), shake.get(), nullptr) == 1 &&
            EVP_DigestUpdate(state.get(), seed.data(), seed.size()) == 1 &&
            EVP_DigestFinalXOF(state.get(), bytes.data(), bytes.size()) == 1);
    return bytes;
}

// RFC 9180, 5.1, in base mode. The suite's three numbers name this KEM, HKDF-SHA256 and ChaCha20-Poly1305.
Wrapping key_schedule(ByteView shared) {
    const auto labelled = [](std::string_view label, std::string_view text = {}) {
        return concat("HPKE-v1HPKE\x64\x7a\0\1\0\3"sv, label, text);
    };
    const auto hashed = [&](std::string_view label, std::string_view text) {
        return std::string(text_of(hmac_sha256(Bytes(32), bytes_of(labelled(label, text)))));
    };
    const std::string context =
        concat("\0"sv, hashed("psk_id_hash", ""), hashed("info_hash", "age-encryption.org/mlkem768x25519"));
    const auto derived = [&](std::string_view label, std::size_t size) {
        const std::string info = std::string{'\0', static_cast<char>(size)} + labelled(label, context);
        return hkdf_sha256(bytes_of(labelled("secret")), shared, bytes_of(info), size);
    };
    return {derived("key", 32), derived("base_nonce", 12)};
}

// Does X25519's half between `scalar` and the point that ends `other`, and joins it to ML-KEM's.
std::optional<Wrapping> combined(ByteView by_mlkem, ByteView scalar, ByteView other, ByteView share,
                                 ByteView public_key) {
    Secret shared(shared_size);
    if (crypto_scalarmult_curve25519(shared.data(), scalar.data(), other.last(point_size).data()) != 0) {
        return std::nullopt;
    }
    const auto hash = digest_named("sha3-256").start();
    for (const ByteView part :
         {by_mlkem, shared.view(), share.last(point_size), public_key.last(point_size), bytes_of(R"(\.//^\)")}) {
        hash->update(part);
    }
    hash->finish(shared.data());
    return key_schedule(shared.view());
}

} // namespace

struct HybridKey::Halves {
    Key mlkem;
    Secret scalar;
};

HybridKey::HybridKey(ByteView seed) : public_key_(hybrid_public_size) {
    const Secret bytes = expanded(seed);
    halves_ = std::make_unique<Halves>(
        Halves{mlkem_key("seed", bytes.view().first(mlkem_seed_size)), Secret(bytes.view().last(point_size))});
    std::size_t size = 0;
    require(halves_->mlkem && EVP_PKEY_get_octet_string_param(halves_->mlkem.get(), "pub", public_key_.data(),
                                                              hybrid_public_size - point_size, &size) == 1);
    crypto_scalarmult_curve25519_base(&public_key_[hybrid_public_size - point_size], halves_->scalar.data());
}

HybridKey::~HybridKey() = default;

std::optional<Wrapping> HybridKey::decapsulate(ByteView share) const {
    const Context context = context_for(halves_->mlkem);
    Secret shared(shared_size);
    std::size_t size = shared_size;
    require(EVP_PKEY_decapsulate_init(context.get(), nullptr) == 1 &&
            EVP_PKEY_decapsulate(context.get(), shared.data(), &size, share.data(), share.size() - point_size) == 1);
    return combined(shared.view(), halves_->scalar.view(), share, share, public_key_);
}

std::optional<Wrapping> encapsulate(ByteView public_key, Bytes& share) {
    const Key key = mlkem_key("pub", public_key.first(hybrid_public_size - point_size));
    if (!key) {
        return std::nullopt;
    }
    const Context context = context_for(key);
    share.resize(hybrid_share_size);
    Secret shared(shared_size);
    std::size_t share_size = hybrid_share_size - point_size;
    std::size_t size = shared_size;
    require(EVP_PKEY_encapsulate_init(context.get(), nullptr) == 1 &&
            EVP_PKEY_encapsulate(context.get(), share.data(), &share_size, shared.data(), &size) == 1);
    Secret scalar(point_size);
    fill_random(scalar.bytes());
    crypto_scalarmult_curve25519_base(&share[hybrid_share_size - point_size], scalar.data());
    return combined(shared.view(), scalar.view(), public_key, share, public_key);
}

} // namespace lanecrypt::age
