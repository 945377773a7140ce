// The start of a context for asm/two_passes.inc, and the row of a kernel built on it.
#pragma once

#include "engine/kernel.hpp"

#include <array>

namespace lanecrypt {

// The two halves of a batch, and the input and output of its look-ups.
struct PassRoom {
    static constexpr std::size_t half_size = 256;

    alignas(64) std::array<Byte, 4 * half_size> bytes;
};

template <typename Context>
constexpr Kernel two_pass_kernel(std::string_view name, std::size_t block_size, std::size_t cost,
                                 BatchFunction* encrypt, BatchFunction* decrypt) {
    return {.name = name,
            .needs = Features::avx2,
            .lanes = 8,
            .sets = 2 * PassRoom::half_size / (8 * block_size),
            .timing = Timing::variable,
            .cost = cost,
            .schedule = &schedule_of<Context>,
            .encrypt = encrypt,
            .decrypt = decrypt};
}

} // namespace lanecrypt
