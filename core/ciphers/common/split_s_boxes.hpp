// Four S-boxes of 256 words, as asm/sbox_feistel.inc reads them, and the row of a kernel built on it.
#pragma once

#include "engine/kernel.hpp"

#include <array>

namespace lanecrypt {

struct SplitSBoxes {
    using Whole = std::array<std::uint32_t, 256>;

    struct Halves {
        std::array<std::uint16_t, 256> low;
        std::array<std::uint16_t, 256> high;
    };

    std::array<Halves, 4> boxes;

    void fill(std::span<const Whole, 4> whole) {
        for (std::size_t box = 0; box < boxes.size(); ++box) {
            for (std::size_t x = 0; x < 256; ++x) {
                boxes[box].low[x] = static_cast<std::uint16_t>(whole[box][x]);
                boxes[box].high[x] = static_cast<std::uint16_t>(whole[box][x] >> 16);
            }
        }
    }
};

// The rounds use no secret address, but both ciphers' key schedules do, so the timing is variable.
template <typename Context>
constexpr Kernel split_s_box_kernel(std::string_view name, BatchFunction* both_directions) {
    return {.name = name,
            .needs = Features::avx512,
            .lanes = 32,
            .sets = 2,
            .timing = Timing::variable,
            .cost = 1400,
            .schedule = &schedule_of<Context>,
            .encrypt = both_directions,
            .decrypt = both_directions};
}

} // namespace lanecrypt
