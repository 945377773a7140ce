// The counter blocks of a group of messages go through the cipher together: for each, the one that masks its tag and
// then those of its text. GHASH is done as POLYVAL on reversed blocks (RFC 8452, appendix A), which needs no shifts.
// Branches and addresses depend only on lengths.
#include "modes/short_gcm.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#if LANECRYPT_ASM
#include <immintrin.h>
#endif

namespace lanecrypt {
namespace {

constexpr std::size_t gcm_block = 16;
// So many stay in the first-level cache.
constexpr std::size_t group_size = 64;
constexpr std::size_t group_bytes = group_size * (gcm_block + ShortGcm::longest);
// The top word of POLYVAL's polynomial, x^128 + x^127 + x^126 + x^121 + 1, without its first term.
constexpr std::uint64_t polynomial = 0xc2ULL << 56U;

#if LANECRYPT_ASM
#define WITH_CLMUL [[gnu::target("pclmul,ssse3")]]

// NOLINTBEGIN(portability-simd-intrinsics)
__m128i block_at(const Byte* bytes) {
    __m128i value;
    std::memcpy(&value, bytes, gcm_block);
    return value;
}

WITH_CLMUL __m128i reversed(__m128i value) {
    return _mm_shuffle_epi8(value, _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

// a * b / x^128, by two steps of Montgomery's reduction.
WITH_CLMUL __m128i dot(__m128i a, __m128i b) {
    const __m128i middle = _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10);
    __m128i low = _mm_clmulepi64_si128(a, b, 0x00) ^ _mm_slli_si128(middle, 8);
    for (int step = 0; step < 2; ++step) {
        low = _mm_shuffle_epi32(low, 0x4e) ^
              _mm_clmulepi64_si128(low, _mm_cvtsi64_si128(static_cast<std::int64_t>(polynomial)), 0x00);
    }
    return _mm_clmulepi64_si128(a, b, 0x11) ^ _mm_srli_si128(middle, 8) ^ low;
}

// Each item's `out` holds its plaintext. The tag's room lets the last block be handled whole.
WITH_CLMUL void finish(std::span<const ShortGcm::Item> items, const Byte* stream, const Byte* hash_key) {
    const __m128i key = block_at(hash_key);
    const __m128i places = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (const auto& [nonce, associated, plain, out] : items) {
        const __m128i tag_mask = block_at(std::exchange(stream, stream + gcm_block));
        __m128i sum = _mm_setzero_si128();
        for (std::size_t at = 0; at < associated.size(); at += gcm_block) {
            __m128i padded = _mm_setzero_si128();
            std::memcpy(&padded, &associated[at], std::min(gcm_block, associated.size() - at));
            sum = dot(sum ^ reversed(padded), key);
        }
        for (std::size_t at = 0; at < plain.size(); at += gcm_block, stream += gcm_block) {
            const __m128i size = _mm_set1_epi8(static_cast<char>(std::min(gcm_block, plain.size() - at)));
            const __m128i sealed = (block_at(out + at) ^ block_at(stream)) & _mm_cmplt_epi8(places, size);
            std::memcpy(out + at, &sealed, gcm_block);
            sum = dot(sum ^ reversed(sealed), key);
        }
        const __m128i lengths = _mm_set_epi64x(8 * std::ssize(associated), 8 * std::ssize(plain));
        const __m128i tag = reversed(dot(sum ^ lengths, key)) ^ tag_mask;
        std::memcpy(out + plain.size(), &tag, gcm_block);
    }
}
// NOLINTEND(portability-simd-intrinsics)

constexpr bool is_built = true;
#else
void finish(std::span<const ShortGcm::Item> /*items*/, const Byte* /*stream*/, const Byte* /*hash_key*/) {
    throw std::logic_error("this build has no carry-less multiplication");
}

constexpr bool is_built = false;
#endif

} // namespace

bool ShortGcm::runs_under(Cap cap) { return is_built && cap.permits(Features::aes) && has_aes_instructions(); }

ShortGcm::ShortGcm(CipherSpec cipher, ByteView key, Cap cap)
    : cipher_({cipher, ModeSpec{ModeKind::ecb}}, Direction::encrypt, cap), hash_key_(gcm_block), counters_(group_bytes),
      stream_(group_bytes) {
    cipher_.set_key(key);
    cipher_.start({});
    cipher_.update(ByteView(counters_).first(gcm_block), stream_.data());
    // POLYVAL's key is GHASH's, reversed and multiplied by x.
    const auto high = load_be<std::uint64_t>(stream_.data());
    const auto low = load_be<std::uint64_t>(stream_.data() + 8);
    const std::uint64_t carry = high >> 63U;
    store_le(hash_key_.data(), (low << 1U) | carry);
    store_le(hash_key_.data() + 8, ((high << 1U) | (low >> 63U)) ^ (polynomial & (0 - carry)));
}

void ShortGcm::seal(std::span<const Item> items) {
    for (std::size_t first = 0; first < items.size(); first += group_size) {
        const auto group = items.subspan(first, std::min(group_size, items.size() - first));
        Byte* counter = counters_.data();
        for (const Item& item : group) {
            copy_bytes(item.plain, item.out);
            const std::size_t blocks = 1 + (round_up(item.plain.size(), gcm_block) / gcm_block);
            for (std::uint32_t number = 1; number <= blocks; ++number, counter += gcm_block) {
                std::memcpy(counter, item.nonce, nonce_size);
                store_be(counter + nonce_size, number);
            }
        }
        cipher_.update({counters_.data(), counter}, stream_.data());
        finish(group, stream_.data(), hash_key_.data());
    }
}

} // namespace lanecrypt
