// The kernel rows. All variants share the code, and differ in their schedule.
#pragma once

#include "ciphers/des/bitsliced.hpp"
#include "ciphers/des/planes.hpp"
#include "ciphers/des/rotating.hpp"
#include "ciphers/des/table_kernel.hpp"
#include "engine/adapters.hpp"

namespace lanecrypt::des {

extern "C" {
BatchFunction lanecrypt_des_bitsliced_avx512, lanecrypt_des_bitsliced_avx512vl, lanecrypt_des_bitsliced_avx2;
BatchFunction lanecrypt_des_bitsliced_sse2, lanecrypt_des_bitsliced_mmx, lanecrypt_des_planes;
ChainFunction lanecrypt_des_rotating_chain, lanecrypt_des_table_chain;
}

template <const Variant& Kind>
struct Rows {
    static constexpr Kernel bitsliced(std::string_view name, Features needs, std::size_t lanes, std::size_t cost,
                                      BatchFunction* crypt) {
        return {.name = name,
                .needs = needs,
                .lanes = lanes,
                .timing = Timing::constant,
                .cost = Kind.stages * cost,
                .schedule = &schedule_for<BitslicedContext, Kind>,
                .encrypt = crypt,
                .decrypt = crypt};
    }

    template <ChainFunction* Chain>
    static constexpr Kernel table(std::string_view name, Features needs, std::size_t cost) {
        return chained_kernel<Chain>(
            {.name = name, .needs = needs, .cost = Kind.stages * cost, .schedule = &schedule_for<TableContext, Kind>});
    }
};

template <const Variant& Kind>
inline constexpr std::array kernels{
#if LANECRYPT_ASM
    Rows<Kind>::bitsliced("des-bitsliced-avx512", Features::avx512, 512, 2500, lanecrypt_des_bitsliced_avx512),
    Rows<Kind>::bitsliced("des-bitsliced-avx512vl", Features::avx512, 256, 1900, lanecrypt_des_bitsliced_avx512vl),
    Kernel{.name = "des-planes-vbmi",
           .needs = Features::avx512 | Features::vbmi | Features::gfni,
           .lanes = 64,
           .timing = Timing::constant,
           .cost = Kind.stages * 550,
           .schedule = &schedule_for<PlaneContext, Kind>,
           .encrypt = lanecrypt_des_planes,
           .decrypt = lanecrypt_des_planes},
    Rows<Kind>::bitsliced("des-bitsliced-avx2", Features::avx2, 256, 3200, lanecrypt_des_bitsliced_avx2),
    Rows<Kind>::bitsliced("des-bitsliced-sse2", Features::sse2, 128, 3600, lanecrypt_des_bitsliced_sse2),
    Rows<Kind>::bitsliced("des-bitsliced-mmx", Features::mmx, 64, 4500, lanecrypt_des_bitsliced_mmx),
    // Tables chain at least as fast as rotations on the CPUs measured, so the second is for those who ask for constant
    // time.
    Rows<Kind>::template table<lanecrypt_des_table_chain>("des-table", Features::mmx, 180),
    chained_kernel<lanecrypt_des_rotating_chain>({.name = "des-rotating-avx512",
                                                  .needs = Features::avx512,
                                                  .timing = Timing::constant,
                                                  .cost = Kind.stages * 190,
                                                  .schedule = &schedule_for<RotatingContext, Kind>}),
#endif
    Rows<Kind>::bitsliced("des-bitsliced-portable-128", Features::none, 128, 4000, bitsliced_128),
    Rows<Kind>::bitsliced("des-bitsliced-portable-64", Features::none, 64, 3300, bitsliced_64),
    Rows<Kind>::template table<chain_on_tables>("des-table-portable", Features::none, 200),
    for_comparison(Rows<Kind>::template table<chain_on_paired_tables>("des-table-12bit", Features::none, 250)),
};

} // namespace lanecrypt::des
