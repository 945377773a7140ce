#include "formats/age/chunk_cipher.hpp"

#include <sodium.h>

#include <array>

namespace lanecrypt::age {
namespace {

std::array<Byte, 12> nonce_of(std::uint64_t index, bool last) {
    std::array<Byte, 12> nonce{};
    store_be(&nonce[3], index);
    nonce.back() = last ? 1 : 0;
    return nonce;
}

} // namespace

ChunkCipher::ChunkCipher(ByteView key, Direction direction) : key_(key), aead_(Aead::chacha20_poly1305(direction)) {
    aead_.set_key(key);
}

std::size_t ChunkCipher::seal(std::uint64_t index, bool last, ByteView plain, Byte* out) {
    return aead_.seal(nonce_of(index, last), {}, plain, out);
}

bool ChunkCipher::open(std::uint64_t index, bool last, ByteView chunk, Byte* out) {
    return aead_.open(nonce_of(index, last), {}, chunk, out);
}

// Opening every start would take quadratic time, so this carries RFC 8439's MAC along and finishes a copy at each byte.
std::optional<std::size_t> ChunkCipher::find_end(std::uint64_t index, ByteView bytes) const {
    Secret tag_key(crypto_onetimeauth_poly1305_KEYBYTES);
    crypto_stream_chacha20_ietf(tag_key.data(), tag_key.size(), nonce_of(index, true).data(), key_.data());
    crypto_onetimeauth_poly1305_state so_far;
    crypto_onetimeauth_poly1305_init(&so_far, tag_key.data());
    std::optional<std::size_t> end;
    for (std::size_t size = 0; !end && size + tag_size <= bytes.size(); ++size) {
        // Zeros up to a multiple of 16, then the sizes of the associated data and of the ciphertext.
        std::array<Byte, 32> trailer{};
        const std::size_t fill = round_up(size, 16) - size;
        store_le(&trailer[fill + 8], std::uint64_t{size});
        crypto_onetimeauth_poly1305_state copy = so_far;
        std::array<Byte, tag_size> tag{};
        crypto_onetimeauth_poly1305_update(&copy, trailer.data(), fill + 16);
        crypto_onetimeauth_poly1305_final(&copy, tag.data());
        end = equal_in_constant_time(tag, bytes.subspan(size, tag_size)) ? std::optional(size + tag_size) : end;
        crypto_onetimeauth_poly1305_update(&so_far, &bytes[size], 1);
    }
    wipe(so_far);
    return end;
}

} // namespace lanecrypt::age
