// Kernel rows over libcrypto's ciphers. Its ECB is the batch function; CBC and CTR go through whole, since they are
// faster there.
#pragma once

#include "base/libcrypto.hpp"
#include "base/text.hpp"
#include "ciphers/common/library_ecb.hpp"
#include "engine/cipher.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <array>

namespace lanecrypt::libcrypto {

enum Use : std::uint8_t { ecb_use, cbc_use, ctr_use, stream_use };

struct Algorithm {
    const char* name;
    bool named_with_key_bits = false;

    [[nodiscard]] Owned<EVP_CIPHER, EVP_CIPHER_free> find(std::size_t key_size, Use use) const {
        const std::string full_name = concat(name, named_with_key_bits ? concat("-", 8 * key_size) : "",
                                             std::array{"-ECB", "-CBC", "-CTR", ""}.at(use));
        ERR_set_mark();
        Owned<EVP_CIPHER, EVP_CIPHER_free> cipher(EVP_CIPHER_fetch(library(), full_name.c_str(), nullptr));
        ERR_pop_to_mark();
        return cipher;
    }

    [[nodiscard]] Owned<EVP_CIPHER, EVP_CIPHER_free> fetch(std::size_t key_size, Use use) const {
        auto cipher = find(key_size, use);
        require(cipher != nullptr, name);
        return cipher;
    }
};

// Keeps its libcrypto contexts from key to key, and keys each on first use.
struct Contexts {
    static constexpr std::size_t block = 16;

    const Algorithm* algorithm;
    std::array<EVP_CIPHER_CTX*, 4> handles;
    std::array<bool, 4> keyed;
    std::array<Byte, 32> key;
    std::size_t key_size;
    std::array<Byte, 16> stream_iv;
    bool encrypting;
    alignas(64) std::array<Byte, 4 * kibibyte> scratch;

    void expand(const Algorithm& chosen, const Key& new_key, Direction direction) {
        algorithm = &chosen;
        copy_bytes(new_key.bytes, key.data());
        key_size = new_key.bytes.size();
        copy_bytes(new_key.iv.first(std::min(new_key.iv.size(), stream_iv.size())), stream_iv.data());
        encrypting = direction == Direction::encrypt;
        keyed = {};
    }

    void release() {
        for (EVP_CIPHER_CTX* handle : handles) {
            EVP_CIPHER_CTX_free(handle);
        }
    }

    void run(Use use, const Byte* iv, const Byte* in, Byte* out, std::size_t size) {
        EVP_CIPHER_CTX*& handle = handles.at(use);
        if (!keyed.at(use) || iv != nullptr) {
            const auto first_time = handle == nullptr ? algorithm->fetch(key_size, use) : nullptr;
            handle = handle != nullptr ? handle : EVP_CIPHER_CTX_new();
            const Byte* const fresh_key = keyed.at(use) ? nullptr : key.data();
            require(handle != nullptr &&
                        EVP_CipherInit_ex2(handle, first_time.get(), fresh_key, iv, encrypting ? 1 : 0, nullptr) == 1,
                    algorithm->name);
            keyed.at(use) = true;
        }
        for (std::size_t at = 0; at < size; at += mebibyte) {
            require(EVP_Cipher(handle, out + at, in + at, static_cast<unsigned>(std::min(mebibyte, size - at))) > 0,
                    algorithm->name);
        }
    }

    void ecb(const Byte* in, Byte* out, std::size_t size) { run(ecb_use, nullptr, in, out, size); }

    static void chain(void* context, const Byte* in, Byte* out, std::size_t blocks, Byte* state) {
        static_cast<Contexts*>(context)->run(cbc_use, state, in, out, blocks * block);
        copy_bytes({out + ((blocks - 1) * block), block}, state);
    }

    static void counter(void* context, const Byte* in, Byte* out, std::size_t blocks, Byte* first) {
        static_cast<Contexts*>(context)->run(ctr_use, first, in, out, blocks * block);
    }

    // The IV is given once; from there libcrypto keeps the position.
    static void stream(void* context, const Byte* in, Byte* out, std::size_t size, const Byte* /*before*/,
                       const Byte* /*after*/) {
        auto& self = *static_cast<Contexts*>(context);
        self.run(stream_use, self.keyed[stream_use] ? nullptr : self.stream_iv.data(), in, out, size);
    }
};

template <const Algorithm& Chosen>
inline constexpr Schedule schedule{
    .size = sizeof(Contexts),
    .expand = [](void* context, const Key& key,
                 Direction direction) { static_cast<Contexts*>(context)->expand(Chosen, key, direction); },
    .release = [](void* context) { static_cast<Contexts*>(context)->release(); }};

template <const Algorithm& Chosen>
constexpr Kernel block_kernel(std::string_view name, Timing timing, std::size_t cost) {
    return {.name = name,
            .timing = timing,
            .cost = cost,
            .schedule = &schedule<Chosen>,
            .encrypt = batches_by_ecb<Contexts>,
            .decrypt = batches_by_ecb<Contexts>,
            .chain = Contexts::chain,
            .counter = Contexts::counter};
}

// Distributions leave ciphers out, as Fedora does SM4.
template <const Algorithm& Chosen, Use How = ecb_use>
inline constexpr Library library_of{"libcrypto", [] {
                                        // NOLINTNEXTLINE(*c-style-cast): there is none
                                        static const bool found = Chosen.find(16, How) != nullptr;
                                        return found;
                                    }};

// One of a family whose three answers are in order of key size.
constexpr Cipher sized(Cipher cipher, std::string_view name, std::string_view aliases, std::size_t key_size) {
    cipher.name = name;
    cipher.aliases = aliases;
    cipher.block_size = Contexts::block;
    cipher.key_sizes = Range::exactly(key_size);
    cipher.standing = Standing::sound;
    cipher.answers = cipher.answers.subspan((key_size - 16) / 8, 1);
    return cipher;
}

// libcrypto, called in the plainest way, is also what our own kernels of these ciphers are judged by.
template <const Algorithm& Chosen, Use How = ecb_use>
void reference(const Key& key, Direction direction, MutableBytes data) {
    const Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> handle(EVP_CIPHER_CTX_new());
    int written = 0;
    require(EVP_CipherInit_ex2(handle.get(), Chosen.fetch(key.bytes.size(), How).get(), key.bytes.data(),
                               How == stream_use ? key.iv.data() : nullptr, direction == Direction::encrypt ? 1 : 0,
                               nullptr) == 1 &&
                EVP_CIPHER_CTX_set_padding(handle.get(), 0) == 1 &&
                EVP_CipherUpdate(handle.get(), data.data(), &written, data.data(), static_cast<int>(data.size())) == 1,
            Chosen.name);
}

} // namespace lanecrypt::libcrypto
