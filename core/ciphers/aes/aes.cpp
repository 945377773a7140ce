#include "ciphers/common/libcrypto_rows.hpp"
#include "ciphers/rijndael/reference.hpp"

namespace lanecrypt::aes {

extern "C" {
BatchFunction lanecrypt_aes_enc_avx512_x8, lanecrypt_aes_enc_avx2_x8, lanecrypt_aes_enc_sse2_x8,
    lanecrypt_aes_enc_sse2_x1;
BatchFunction lanecrypt_aes_dec_avx512_x8, lanecrypt_aes_dec_avx2_x8, lanecrypt_aes_dec_sse2_x8,
    lanecrypt_aes_dec_sse2_x1;
ChainFunction lanecrypt_aes_ctr_avx512, lanecrypt_aes_ctr_avx2, lanecrypt_aes_ctr_sse2, lanecrypt_aes_chain;
}

namespace {

#if LANECRYPT_ASM
// The context of asm/aes/parallel.asm.
struct Context {
    std::array<rijndael::Column, 4 * (rijndael::most_rounds + 1)> W;
    std::uint64_t last_key; // its offset
    rijndael::RoundKeys scratch;

    void expand(const Key& key, Direction direction) {
        scratch.expand(key.bytes, 4, rijndael::lanecrypt_rijndael_sub_byte);
        if (direction == Direction::decrypt) {
            scratch.invert(4);
        }
        std::copy_n(scratch.W.begin(), W.size(), W.begin());
        last_key = 16 * scratch.Nr;
    }
};

constexpr Kernel eight_sets(std::string_view name, Features needs, std::size_t lanes, BatchFunction* encrypt,
                            BatchFunction* decrypt, ChainFunction* counter) {
    return {.name = name,
            .needs = needs | Features::aes,
            .lanes = lanes,
            .sets = 8,
            .timing = Timing::constant,
            .cost = 90 + (15 * lanes),
            .schedule = &schedule_of<Context>,
            .encrypt = encrypt,
            .decrypt = decrypt,
            .counter = counter};
}
#endif

constexpr libcrypto::Algorithm algorithm{.name = "AES", .named_with_key_bits = true};

constexpr std::array kernels{
#if LANECRYPT_ASM
    eight_sets("aes-avx512", Features::avx512 | Features::vaes, 4, lanecrypt_aes_enc_avx512_x8,
               lanecrypt_aes_dec_avx512_x8, lanecrypt_aes_ctr_avx512),
    eight_sets("aes-vaes", Features::avx2 | Features::vaes, 2, lanecrypt_aes_enc_avx2_x8, lanecrypt_aes_dec_avx2_x8,
               lanecrypt_aes_ctr_avx2),
    eight_sets("aes-aesni-x8", Features::none, 1, lanecrypt_aes_enc_sse2_x8, lanecrypt_aes_dec_sse2_x8,
               lanecrypt_aes_ctr_sse2),
    Kernel{.name = "aes-aesni",
           .needs = Features::aes,
           .timing = Timing::constant,
           .cost = 50,
           .schedule = &schedule_of<Context>,
           .encrypt = lanecrypt_aes_enc_sse2_x1,
           .decrypt = lanecrypt_aes_dec_sse2_x1,
           .chain = lanecrypt_aes_chain},
#endif
    libcrypto::block_kernel<algorithm>("aes-libcrypto", Timing::library, 200),
};

constexpr std::string_view plain = "00112233445566778899aabbccddeeff";
constexpr std::string_view counting = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
constexpr std::array<KnownAnswer, 3> answers{{
    {"FIPS 197, C.1", counting.substr(0, 32), plain, "69c4e0d86a7b0430d8cdb78070b4c55a"},
    {"FIPS 197, C.2", counting.substr(0, 48), plain, "dda97ca4864cdfe06eaf70a0ec0d7191"},
    {"FIPS 197, C.3", counting, plain, "8ea2b7ca516745bfeafc49904b496089"},
}};

constexpr Cipher any_size{.name = "aes",
                          .remark = "the current standard",
                          .evidence = "one example of FIPS 197",
                          .answers = answers,
                          .reference = libcrypto::reference<algorithm>,
                          .kernels = kernels};

constexpr std::array family{libcrypto::sized(any_size, "aes-128", "aes128", 16),
                            libcrypto::sized(any_size, "aes-192", "aes192", 24),
                            libcrypto::sized(any_size, "aes-256", "aes256", 32)};

} // namespace

std::span<const Cipher> ciphers() { return family; }

} // namespace lanecrypt::aes
