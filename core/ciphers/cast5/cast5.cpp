#include "ciphers/cast5/contexts.hpp"
#include "ciphers/cast5/portable.hpp"
#include "engine/cipher.hpp"

namespace lanecrypt::cast5 {
namespace {

constexpr std::array kernels{
#if LANECRYPT_ASM
    word_planes::kernel<Planes>("cast5-vbmi", 3000, lanecrypt_cast5_vbmi, lanecrypt_cast5_vbmi, Features::gfni),
    two_pass_kernel<TwoPasses>("cast5-avx2", 8, 2800, lanecrypt_cast5_avx2, lanecrypt_cast5_avx2),
#endif
    portable_kernel<Portable, 8>("cast5-portable-x8", Timing::variable, 500),
    portable_kernel<Portable, 1>("cast5-portable", Timing::variable, 200),
};

constexpr std::array<KnownAnswer, 3> answers{{
    {"RFC 2144's 128-bit key", "0123456712345678234567893456789a", "0123456789abcdef", "238b4fe5847e44b2"},
    {"RFC 2144's 80-bit key", "01234567123456782345", "0123456789abcdef", "eb6a711a2c02271b"},
    {"RFC 2144's 40-bit key", "0123456712", "0123456789abcdef", "7ac816d16e9b302e"},
}};

constexpr Cipher cipher{.name = "cast5",
                        .aliases = "cast cast-128 cast128",
                        .key_sizes = {.least = 5, .most = 16, .usual = 16},
                        .remark = "64-bit blocks; keys of up to 80 bits get only 12 rounds",
                        .evidence = "three examples of RFC 2144",
                        .answers = answers,
                        .reference = reference,
                        .kernels = kernels};

} // namespace

std::span<const Cipher> ciphers() { return {&cipher, 1}; }

} // namespace lanecrypt::cast5
