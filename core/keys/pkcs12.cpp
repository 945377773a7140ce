#include "keys/pkcs12.hpp"

#include "base/libcrypto.hpp"
#include "keys/hash_lanes.hpp"

#include <openssl/evp.h>
#include <openssl/pkcs12.h>

#include <algorithm>

namespace lanecrypt {
namespace {

// libcrypto takes a null pointer for no passphrase at all.
const char* never_null(ByteView passphrase) { return passphrase.empty() ? "" : text_of(passphrase).data(); }

// One key or IV in the making.
struct Request {
    const KdfInput* input;
    Pkcs12Use use;
    MutableBytes wanted; // what is still to be derived
    Secret text{};       // the standard's I
};

// The salt, and then the passphrase in UTF-16 with a zero at its end, each repeated to fill whole blocks.
Secret first_text(const KdfInput& input, std::size_t block) {
    Byte* wide = nullptr;
    int length = 0;
    libcrypto::require(OPENSSL_utf82uni(never_null(input.passphrase), static_cast<int>(input.passphrase.size()), &wide,
                                        &length) != nullptr,
                       "the PKCS #12 derivation");
    const auto size = static_cast<std::size_t>(length);
    // OPENSSL_clear_free would put the path of this file into the program.
    const auto release = [size](Byte* bytes) { CRYPTO_clear_free(bytes, size, "", 0); };
    const std::unique_ptr<Byte, decltype(release)> owner(wide, release);
    const std::size_t salted = round_up(input.salt.size(), block);
    Secret text(salted + round_up(size, block));
    for (std::size_t at = 0; at < text.size(); ++at) {
        text.data()[at] = at < salted ? input.salt[at % input.salt.size()] : wide[(at - salted) % size];
    }
    return text;
}

// Adds one, and the hash repeated, to each block as a big-endian number.
void advance(MutableBytes text, ByteView hash, std::size_t block) {
    for (std::size_t start = 0; start < text.size(); start += block) {
        unsigned carry = 1;
        for (std::size_t at = block; at-- > 0; carry >>= 8U) {
            carry += unsigned{text[start + at]} + hash[at % hash.size()];
            text[start + at] = static_cast<Byte>(carry);
        }
    }
}

// Gives each request its next digest.
void serve(const Kdf& kdf, const HashLanes& lanes, std::span<Request> requests) {
    const std::size_t step = kdf.digest->size;
    const auto hash = kdf.digest->start();
    Secret hashes(requests.size() * step);
    for (std::size_t i = 0; i < requests.size(); ++i) {
        if (requests[i].text.empty()) {
            requests[i].text = first_text(*requests[i].input, lanes.block_size());
        }
        const Bytes use(lanes.block_size(), static_cast<Byte>(requests[i].use));
        hash->hash_into(hashes.data() + (i * step), {use, requests[i].text.view()});
    }
    lanes.rehash(hashes.bytes(), kdf.count - 1);
    for (std::size_t i = 0; i < requests.size(); ++i) {
        const ByteView result = hashes.view().subspan(i * step, step);
        const std::size_t taken = std::min(step, requests[i].wanted.size());
        copy_bytes(result.first(taken), requests[i].wanted.data());
        requests[i].wanted = requests[i].wanted.subspan(taken);
        advance(requests[i].text.bytes(), result, lanes.block_size());
    }
}

} // namespace

Secret pkcs12_kdf(const DigestAlgorithm& digest, std::optional<ByteView> passphrase, ByteView salt, std::uint32_t count,
                  Pkcs12Use use, std::size_t size) {
    const libcrypto::Owned<EVP_MD, EVP_MD_free> method(
        EVP_MD_fetch(libcrypto::library(), digest.libcrypto_name, nullptr));
    Bytes salt_copy(salt.begin(), salt.end());
    Secret derived(size);
    const int done = PKCS12_key_gen_utf8_ex(
        passphrase ? never_null(*passphrase) : nullptr, passphrase ? static_cast<int>(passphrase->size()) : 0,
        salt_copy.data(), static_cast<int>(salt.size()), static_cast<int>(use), static_cast<int>(count),
        static_cast<int>(size), derived.data(), method.get(), libcrypto::library(), nullptr);
    libcrypto::require(done == 1, "the PKCS #12 derivation");
    return derived;
}

Secret pkcs12_many(const Kdf& kdf, std::span<const KdfInput> inputs, std::size_t key_size, std::size_t iv_size,
                   Cap cap) {
    const HashLanes lanes(*kdf.digest, cap);
    Secret derived(inputs.size() * (key_size + iv_size));
    std::vector<Request> requests;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const MutableBytes both = derived.bytes().subspan(i * (key_size + iv_size), key_size + iv_size);
        requests.push_back({&inputs[i], Pkcs12Use::key, both.first(key_size)});
        requests.push_back({&inputs[i], Pkcs12Use::iv, both.last(iv_size)});
    }
    const auto any_left = [&] {
        std::erase_if(requests, [](const Request& request) { return request.wanted.empty(); });
        return !requests.empty();
    };
    while (any_left() && lanes.block_size() > 0) {
        serve(kdf, lanes, requests);
    }
    for (const auto& [input, use, wanted, text] : requests) {
        copy_bytes(pkcs12_kdf(*kdf.digest, input->passphrase, input->salt, kdf.count, use, wanted.size()).view(),
                   wanted.data());
    }
    return derived;
}

} // namespace lanecrypt
