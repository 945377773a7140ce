// Ours, since libgcrypt's takes no 192-bit key.
#include "ciphers/twofish/contexts.hpp"
#include "ciphers/twofish/portable.hpp"
#include "engine/cipher.hpp"

namespace lanecrypt::twofish {

namespace {

constexpr std::array kernels{
#if LANECRYPT_ASM
    word_planes::kernel<Planes>("twofish-vbmi", 4000, lanecrypt_twofish_enc_vbmi, lanecrypt_twofish_dec_vbmi,
                                Features::gfni),
    two_pass_kernel<TwoPasses>("twofish-avx2", 16, 2600, lanecrypt_twofish_enc_avx2, lanecrypt_twofish_dec_avx2),
#endif
    portable_kernel<Portable, 2>("twofish-portable-x2", Timing::variable, 360),
    portable_kernel<Portable, 1>("twofish-portable", Timing::variable, 240),
};

constexpr std::string_view zeros = "00000000000000000000000000000000";
constexpr std::string_view digits = "0123456789abcdeffedcba987654321000112233445566778899aabbccddeeff";
constexpr std::array<KnownAnswer, 3> answers{{
    {"the AES submission's 128-bit key", zeros, zeros, "9f589f5cf6122c32b6bfec2f2ae8c35a"},
    {"the AES submission's 192-bit key", digits.substr(0, 48), zeros, "cfd1d2e5a9be9cdf501f13b892bd2248"},
    {"the AES submission's 256-bit key", digits, zeros, "37527be0052334b89f0cfccae87cfa20"},
}};

constexpr Cipher cipher{.name = "twofish",
                        .block_size = 16,
                        .key_sizes = {.least = 16, .most = 32, .step = 8, .usual = 32},
                        .standing = Standing::sound,
                        .remark = "an AES finalist",
                        .evidence = "three answers of the AES submission, one for each key size",
                        .answers = answers,
                        .reference = reference,
                        .kernels = kernels};

} // namespace

std::span<const Cipher> ciphers() { return {&cipher, 1}; }

} // namespace lanecrypt::twofish
