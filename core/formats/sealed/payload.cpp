#include "formats/sealed/payload.hpp"

#include "digest/poly1305.hpp"
#include "modes/message_cipher.hpp"
#include "modes/padding.hpp"

#include <sodium.h>

namespace lanecrypt::sealed {
namespace {

// The keys and the cipher are set up afresh for each chunk.
class PayloadCipher final : public ChunkCipher {
public:
    PayloadCipher(const Layout& layout, ByteView key, Direction direction, Cap cap, bool tags_only)
        : layout_(layout), block_size_(layout.scheme.cipher.block_size()), tags_only_(tags_only), key_(key),
          cipher_(layout.scheme, direction, cap), secrets_(64 + layout.scheme.usual_iv_size()) {}

    std::size_t seal(std::uint64_t index, bool last, ByteView plain, Byte* out) override {
        Bytes padded;
        if (last && layout_.padded()) {
            padded.resize(plain.size() + largest_block);
            copy_bytes(plain, padded.data());
            plain = {padded.data(), pad(Padding::pkcs5, block_size_, padded.data(), plain.size())};
        }
        derive_secrets(index, last);
        crypt(plain, out);
        poly1305_.sign(tag_key(), {out, plain.size()}, out + plain.size());
        return plain.size() + tag_size;
    }

    std::optional<std::size_t> open(std::uint64_t index, bool last, ByteView chunk, Byte* out) override {
        derive_secrets(index, last);
        if (!poly1305_.holds(tag_key(), chunk)) {
            return std::nullopt;
        }
        const std::size_t size = chunk.size() - tag_size;
        if (layout_.padded() && (size == 0 || size % block_size_ != 0)) {
            refuse_malformed_chunk();
        }
        if (!tags_only_ || last) {
            crypt(chunk.first(size), out);
        }
        if (!last || !layout_.padded()) {
            return size;
        }
        const std::size_t padding = pkcs5_length({out + size - block_size_, block_size_});
        if (padding == 0) {
            refuse_malformed_chunk();
        }
        return size - padding;
    }

    std::optional<std::size_t> find_end(std::uint64_t index, ByteView bytes) override {
        derive_secrets(index, true);
        return poly1305_.find_end(tag_key(), bytes);
    }

private:
    void derive_secrets(std::uint64_t index, bool last) {
        crypto_stream_chacha20_ietf(secrets_.data(), secrets_.size(), nonce_of(index, last).data(), key_.data());
    }

    [[nodiscard]] ByteView tag_key() const { return secrets_.view().first(32); }

    void crypt(ByteView in, Byte* out) {
        cipher_.set_key(secrets_.view().subspan(32, layout_.cipher_key_size));
        cipher_.start(secrets_.view().subspan(64));
        cipher_.finish(in, out);
    }

    Layout layout_;
    std::size_t block_size_;
    bool tags_only_;
    Secret key_;
    MessageCipher cipher_;
    Secret secrets_;
    Poly1305 poly1305_;
};

} // namespace

Chunking payload_chunks(const Layout& layout, ByteView payload_key, Cap cap, bool tags_only) {
    return {layout.chunk_size, layout.padded() ? layout.scheme.cipher.block_size() : 0,
            [layout, cap, tags_only, key = std::make_shared<Secret>(payload_key)](Direction direction) {
                return std::make_unique<PayloadCipher>(layout, key->view(), direction, cap, tags_only);
            }};
}

} // namespace lanecrypt::sealed
