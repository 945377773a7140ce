#include "ciphers/blowfish/contexts.hpp"
#include "ciphers/blowfish/portable.hpp"
#include "engine/cipher.hpp"

namespace lanecrypt::blowfish {
namespace {

using Standard = Portable<std::endian::big>;
using Compat = Portable<std::endian::little>;

constexpr std::array kernels{
#if LANECRYPT_ASM
    word_planes::kernel<Planes>("blowfish-vbmi", 2400, lanecrypt_blowfish_vbmi, lanecrypt_blowfish_vbmi),
    two_pass_kernel<TwoPasses>("blowfish-avx2", 8, 2800, lanecrypt_blowfish_avx2, lanecrypt_blowfish_avx2),
#endif
    portable_kernel<Standard, 8>("blowfish-portable-x8", Timing::variable, 400),
    portable_kernel<Standard, 1>("blowfish-portable", Timing::variable, 160),
};

constexpr std::array compat_kernels{
#if LANECRYPT_ASM
    word_planes::kernel<Planes>("blowfish-compat-vbmi", 2400, lanecrypt_blowfish_compat_vbmi,
                                lanecrypt_blowfish_compat_vbmi),
    two_pass_kernel<TwoPasses>("blowfish-compat-avx2", 8, 2800, lanecrypt_blowfish_compat_avx2,
                               lanecrypt_blowfish_compat_avx2),
#endif
    portable_kernel<Compat, 8>("blowfish-compat-portable-x8", Timing::variable, 400),
    portable_kernel<Compat, 1>("blowfish-compat-portable", Timing::variable, 160),
};

constexpr std::array<KnownAnswer, 3> answers{{
    {"Eric Young's 1-byte key", "f0", "fedcba9876543210", "f9ad597c49db005e"},
    {"Eric Young's 5-byte key", "f0e1d2c3b4", "fedcba9876543210", "b39e44481bdb1e6e"},
    {"Eric Young's 11-byte key", "f0e1d2c3b4a5968778695a", "fedcba9876543210", "3a833c9affc537f6"},
}};

constexpr std::array<KnownAnswer, 2> compat_answers{{
    {"libmcrypt 2.5.8's output", "000102030405060708090a0b0c0d0e0f", "0001020304050607", "7cbf306dc953226e"},
    {"Eric Young's 5-byte key, with the words reversed", "f0e1d2c3b4", "98badcfe10325476", "48449eb36e1edb1b"},
}};

// The paper stops at 56 bytes, but its schedule takes in 72, and OpenSSL allows them all.
constexpr Range key_sizes{.least = 1, .most = 72, .usual = 16};

constexpr std::array<Cipher, 2> family{{
    {.name = "blowfish",
     .aliases = "bf",
     .key_sizes = key_sizes,
     .remark = "64-bit blocks",
     .evidence = "three of Eric Young's vectors",
     .answers = answers,
     .reference = reference,
     .kernels = kernels},
    {.name = "blowfish-compat",
     .key_sizes = key_sizes,
     .remark = "64-bit blocks; mcrypt's Blowfish with little-endian words",
     .evidence = "no published vector: one output of libmcrypt, and a Blowfish vector with its words reversed",
     .answers = compat_answers,
     .reference = compat_reference,
     .kernels = compat_kernels},
}};

} // namespace

std::span<const Cipher> ciphers() { return family; }

} // namespace lanecrypt::blowfish
