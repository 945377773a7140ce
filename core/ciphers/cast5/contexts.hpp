// The contexts of asm/cast5/planes.asm and two_passes.asm.
#pragma once

#include "ciphers/cast5/reference.hpp"
#include "ciphers/common/two_passes.hpp"
#include "ciphers/common/word_planes.hpp"

#include <algorithm>

namespace lanecrypt::cast5 {

extern "C" BatchFunction lanecrypt_cast5_vbmi, lanecrypt_cast5_avx2;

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

struct Planes {
    struct Round {
        word_planes::Subkey Km;
        word_planes::Rotation bits;
        std::array<Byte, 4> places;
        std::uint32_t type;
    };

    word_planes::Room room;
    word_planes::FourBoxes S;
    std::array<Round, 17> in_order;
    RoundList rounds; // scratch

    void expand(const Key& key, Direction direction) {
        S.fill(std::span(s_boxes).first<4>());
        rounds.expand(key, direction);
        std::ranges::transform(rounds.in_order, in_order.begin(), [](const RoundList::Round& round) {
            const auto place = [&](int byte) { return static_cast<Byte>(64 * ((byte + (round.Kr / 8)) % 4)); };
            return Round{word_planes::subkey_of(round.Km),
                         word_planes::Rotation::by(round.Kr % 8),
                         {place(0), place(1), place(2), place(3)},
                         round.type};
        });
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
