#include "ciphers/idea/contexts.hpp"
#include "ciphers/idea/diminished_one.hpp"
#include "ciphers/idea/portable.hpp"
#include "ciphers/idea/reference.hpp"
#include "engine/cipher.hpp"

namespace lanecrypt::idea {

extern "C" {
BatchFunction lanecrypt_idea_avx512_x4, lanecrypt_idea_avx512_x2, lanecrypt_idea_avx2_x16, lanecrypt_idea_avx2_x4;
BatchFunction lanecrypt_idea_sse2_x8, lanecrypt_idea_mmx_x8, lanecrypt_idea_mmx_one_way;
ChainFunction lanecrypt_idea_chain;
}

namespace {

#if LANECRYPT_ASM
constexpr Kernel vectored(std::string_view name, Features needs, std::size_t lanes, std::size_t sets, std::size_t cost,
                          BatchFunction* crypt) {
    return {.name = name,
            .needs = needs,
            .lanes = lanes,
            .sets = sets,
            .timing = Timing::constant,
            .cost = cost,
            .schedule = needs == Features::avx512 ? &schedule_of<MaskedContext> : &schedule_of<VectorContext>,
            .encrypt = crypt,
            .decrypt = crypt};
}
#endif

constexpr std::array kernels{
#if LANECRYPT_ASM
    vectored("idea-avx512", Features::avx512, 32, 4, 600, lanecrypt_idea_avx512_x4),
    vectored("idea-avx512-x2", Features::avx512, 32, 2, 400, lanecrypt_idea_avx512_x2),
    vectored("idea-avx2", Features::avx2, 16, 16, 2100, lanecrypt_idea_avx2_x16),
    vectored("idea-avx2-x4", Features::avx2, 16, 4, 650, lanecrypt_idea_avx2_x4),
    vectored("idea-sse2", Features::sse2, 8, 8, 1200, lanecrypt_idea_sse2_x8),
    vectored("idea-mmx", Features::mmx, 4, 8, 1400, lanecrypt_idea_mmx_x8),
    chained_kernel<lanecrypt_idea_chain>({.name = "idea-scalar",
                                          .needs = Features::mmx,
                                          .timing = Timing::constant,
                                          .cost = 170,
                                          .schedule = &schedule_of<Portable<FractionMultiplier>>}),
    for_comparison(vectored("idea-mmx-one-way", Features::mmx, 1, 1, 400, lanecrypt_idea_mmx_one_way)),
#endif
    portable_kernel<Portable<LaneMultiplier>, 32>("idea-portable-x32", Timing::constant, 1100),
    portable_kernel<Portable<FractionMultiplier>, 1>("idea-portable", Timing::constant, 200),
    for_comparison(
        portable_kernel<Portable<DiminishedOneMultiplier>, 1>("idea-diminished-one", Timing::constant, 2000)),
};

constexpr std::array<KnownAnswer, 2> answers{{
    {"Crypto++'s and Botan's tests", "00010002000300040005000600070008", "0000000100020003", "11fbed2b01986de5"},
    {"NESSIE, the all-zero key", "00000000000000000000000000000000", "0000000000000000", "0001000100000000"},
}};

constexpr std::array<Cipher, 1> family{{
    {.name = "idea",
     .key_sizes = Range::exactly(16),
     .remark = "64-bit blocks",
     .evidence = "one answer from the tests of Crypto++ and Botan, and NESSIE's for the all-zero key",
     .answers = answers,
     .reference = reference,
     .kernels = kernels},
}};

} // namespace

std::span<const Cipher> ciphers() { return family; }

} // namespace lanecrypt::idea
