// The kernel rows. All variants share the code, and differ in their schedule.
#pragma once

#include "cipher/adapters.hpp"
#include "ciphers/des/table_kernel.hpp"

namespace lanecrypt::des {

template <Variant Kind>
struct Rows {
    static constexpr std::size_t stages = Kind == Variant::triple ? 3 : 1;

    template <ChainFunction* Chain>
    static constexpr Kernel table(std::string_view name, Isa isa, std::size_t cost) {
        return chained_kernel<Chain>(
            {.name = name, .isa = isa, .cost = stages * cost, .schedule = &schedule_for<TableContext, Kind>});
    }
};

template <Variant Kind>
inline constexpr std::array kernels{
    Rows<Kind>::template table<chain_on_tables>("des-table-portable", Isa::portable, 200),
    for_comparison(Rows<Kind>::template table<chain_on_paired_tables>("des-table-12bit", Isa::portable, 250)),
};

} // namespace lanecrypt::des
