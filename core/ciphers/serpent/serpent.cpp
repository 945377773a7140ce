#include "ciphers/serpent/portable.hpp"
#include "engine/cipher.hpp"

namespace lanecrypt::serpent {

extern "C" BatchFunction lanecrypt_serpent_enc_avx512, lanecrypt_serpent_dec_avx512;

namespace {

using Four = Portable<std::uint32_t __attribute__((vector_size(16)))>;

#if LANECRYPT_ASM
using Eight = Portable<std::uint32_t __attribute__((vector_size(32)))>;

template <Direction Way>
[[gnu::target("avx2"), gnu::flatten]] void batches_avx2(void* context, const Byte* in, Byte* out, std::size_t batches,
                                                        const Byte* before, const Byte* after) {
    crypt_batches<Eight, 24, Way>(context, in, out, batches, before, after);
    __builtin_ia32_vzeroall(); // as the assembly kernels do
}
#endif

constexpr auto kernels = std::to_array<Kernel>({
#if LANECRYPT_ASM
    {.name = "serpent-avx512",
     .needs = Features::avx512,
     .lanes = 16,
     .sets = 4,
     .timing = Timing::constant,
     .cost = 1600,
     .schedule = &schedule_of<Subkeys>,
     .encrypt = lanecrypt_serpent_enc_avx512,
     .decrypt = lanecrypt_serpent_dec_avx512},
    {.name = "serpent-avx2",
     .needs = Features::avx2,
     .lanes = 8,
     .sets = 3,
     .timing = Timing::constant,
     .cost = 1500,
     .schedule = &schedule_of<Eight>,
     .encrypt = batches_avx2<Direction::encrypt>,
     .decrypt = batches_avx2<Direction::decrypt>},
#endif
    portable_kernel<Four, 12>("serpent-portable-x12", Timing::constant, 1500),
    portable_kernel<Portable<std::uint32_t>, 1>("serpent-portable", Timing::constant, 400),
});

constexpr std::string_view zeros = "00000000000000000000000000000000";
constexpr std::string_view first_bit = "8000000000000000000000000000000000000000000000000000000000000000";
constexpr std::array<KnownAnswer, 3> answers{{
    {"NESSIE's first 128-bit key", first_bit.substr(0, 32), zeros, "264e5481eff42a4606abda06c0bfda3d"},
    {"NESSIE's first 192-bit key", first_bit.substr(0, 48), zeros, "9e274ead9b737bb21efcfca548602689"},
    {"NESSIE's first 256-bit key", first_bit, zeros, "a223aa1288463c0e2be38ebd825616c0"},
}};

constexpr Cipher cipher{.name = "serpent",
                        .block_size = 16,
                        .key_sizes = {.least = 16, .most = 32, .step = 8, .usual = 32},
                        .standing = Standing::sound,
                        .remark = "an AES finalist",
                        .evidence = "three answers of NESSIE, one for each key size",
                        .answers = answers,
                        .reference = reference,
                        .kernels = kernels};

} // namespace

std::span<const Cipher> ciphers() { return {&cipher, 1}; }

} // namespace lanecrypt::serpent
