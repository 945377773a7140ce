#include "formats/age/payload.hpp"

#include "formats/common/chunks.hpp"
#include "keys/hmac.hpp"
#include "modes/aead.hpp"
#include "stream/pipeline.hpp"

#include <sodium.h>

#include <algorithm>

namespace lanecrypt::age {
namespace {

constexpr std::size_t nonce_size = 16;
constexpr std::size_t chunk_size = 64 * kibibyte;

class AgeCipher final : public ChunkCipher {
public:
    AgeCipher(ByteView key, Direction direction) : key_(key), aead_(Aead::chacha20_poly1305(direction)) {
        aead_.set_key(key);
    }

    std::size_t seal(std::uint64_t index, bool last, ByteView plain, Byte* out) override {
        return aead_.seal(nonce_of(index, last), {}, plain, out);
    }

    std::optional<std::size_t> open(std::uint64_t index, bool last, ByteView chunk, Byte* out) override {
        return aead_.open(nonce_of(index, last), {}, chunk, out) ? std::optional(chunk.size() - tag_size)
                                                                 : std::nullopt;
    }

    // Opening every start would take quadratic time, so this carries RFC 8439's MAC along, and finishes a copy at
    // each byte.
    std::optional<std::size_t> find_end(std::uint64_t index, ByteView bytes) override {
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

private:
    Secret key_;
    Aead aead_;
};

Chunking chunks_under(ByteView file_key, ByteView nonce) {
    return {chunk_size, 0,
            [key = std::make_shared<Secret>(hkdf_sha256(file_key, nonce, bytes_of("payload"), 32))](
                Direction direction) { return std::make_unique<AgeCipher>(key->view(), direction); }};
}

} // namespace

std::unique_ptr<Stage> start_payload(std::string header, ByteView file_key, Sink& output, const Job& job) {
    const Bytes nonce = random_bytes(nonce_size);
    header += text_of(nonce);
    output.write(bytes_of(header));
    return std::make_unique<Pipeline>(chunks_under(file_key, nonce).sealing_plan(), output, job.threads);
}

void open_payload(ByteView file_key, ByteRange range, Reader& input, Sink& output, const Job& job) {
    chunks_under(file_key, input.take_exactly(nonce_size, "the nonce after its header"))
        .open(range, input, output, job);
}

Facts payload_facts(const Reader& input) {
    auto stored = input.remaining();
    if (stored) {
        *stored -= std::min<std::uint64_t>(*stored, nonce_size);
    }
    Facts facts = Chunking{chunk_size}.facts(stored);
    facts.insert(facts.begin(), {"cipher", std::string(cipher_name)});
    return facts;
}

} // namespace lanecrypt::age
