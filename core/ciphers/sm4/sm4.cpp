#include "ciphers/common/libcrypto_rows.hpp"
#if LANECRYPT_ASM
#include "ciphers/sm4/planes.hpp"
#endif

namespace lanecrypt::sm4 {

extern "C" BatchFunction lanecrypt_sm4_avx512, lanecrypt_sm4_gfni, lanecrypt_sm4_vaes, lanecrypt_sm4_aesni;

namespace {

constexpr libcrypto::Algorithm algorithm{.name = "SM4"};

constexpr std::array kernels{
#if LANECRYPT_ASM
    plane_kernel<Planes>("sm4-avx512", PlaneUnit::avx512, lanecrypt_sm4_avx512, 2),
    plane_kernel<Planes>("sm4-gfni", PlaneUnit::gfni, lanecrypt_sm4_gfni),
    plane_kernel<Planes>("sm4-vaes", PlaneUnit::vaes, lanecrypt_sm4_vaes),
    plane_kernel<Planes>("sm4-aesni", PlaneUnit::aesni, lanecrypt_sm4_aesni),
#endif
    libcrypto::block_kernel<algorithm>("sm4-libcrypto", Timing::variable, 450),
};

constexpr std::string_view digits = "0123456789abcdeffedcba9876543210";
constexpr std::array<KnownAnswer, 2> answers{{
    {"the SM4 standard", digits, digits, "681edf34d206965e86b3e94f536e4246"},
    {"draft-ribose-cfrg-sm4", digits, "aaaaaaaabbbbbbbbccccccccdddddddd", "5ec8143de509cff7b5179f8f474b8619"},
}};

constexpr Cipher cipher{.name = "sm4",
                        .block_size = 16,
                        .key_sizes = Range::exactly(16),
                        .standing = Standing::sound,
                        .remark = "a Chinese standard",
                        .evidence = "one example of the standard, and one of draft-ribose-cfrg-sm4",
                        .answers = answers,
                        .reference = libcrypto::reference<algorithm>,
                        .kernels = kernels,
                        .library = &libcrypto::library_of<algorithm>};

} // namespace

std::span<const Cipher> ciphers() { return {&cipher, 1}; }

} // namespace lanecrypt::sm4
