// The contexts of asm/cast5/parallel.asm and two_passes.asm.
#pragma once

#include "ciphers/cast5/reference.hpp"
#include "ciphers/common/split_s_boxes.hpp"
#include "ciphers/common/two_passes.hpp"

#include <algorithm>

namespace lanecrypt::cast5 {

extern "C" BatchFunction lanecrypt_cast5_avx512, lanecrypt_cast5_avx2;

struct RoundList {
    struct Round {
        std::uint32_t Km;
        std::int32_t Kr;
        std::uint32_t type; // 0 after the last round
    };

    std::array<Round, 17> in_order;
    Subkeys subkeys; // scratch, kept here to be wiped

    void expand(const Key& key, Direction direction) {
        expand_key(key.bytes, subkeys);
        in_order = {};
        for (std::size_t step = 0; step < subkeys.rounds; ++step) {
            const std::size_t i = direction == Direction::encrypt ? step : subkeys.rounds - 1 - step;
            in_order[step] = {subkeys.Km[i], subkeys.Kr[i], static_cast<std::uint32_t>((i % 3) + 1)};
        }
    }
};

struct Avx512 {
    SplitSBoxes S;
    RoundList rounds;

    void expand(const Key& key, Direction direction) {
        S.fill(std::span(s_boxes).first<4>());
        rounds.expand(key, direction);
    }
};

struct TwoPasses {
    PassRoom room;
    std::array<SBox, 4> S;
    RoundList rounds;

    void expand(const Key& key, Direction direction) {
        std::copy_n(s_boxes.begin(), S.size(), S.begin());
        rounds.expand(key, direction);
    }
};

} // namespace lanecrypt::cast5
