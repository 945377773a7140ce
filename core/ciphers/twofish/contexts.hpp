// The contexts of asm/twofish/planes.asm and two_passes.asm.
#pragma once

#include "ciphers/common/two_passes.hpp"
#include "ciphers/common/word_planes.hpp"
#include "ciphers/twofish/reference.hpp"

#include <algorithm>

namespace lanecrypt::twofish {

extern "C" BatchFunction lanecrypt_twofish_enc_vbmi, lanecrypt_twofish_dec_vbmi;
extern "C" BatchFunction lanecrypt_twofish_enc_avx2, lanecrypt_twofish_dec_avx2;

// GFNI's matrix for a product in the field of MDS. Its last byte says which bits make the product's lowest.
constexpr std::uint64_t times(Byte factor) {
    std::uint64_t matrix = 0;
    for (std::size_t i = 0; i < 64; ++i) {
        const std::uint64_t product = mds_field.multiply(factor, static_cast<Byte>(1U << (i % 8)));
        matrix |= ((product >> (7 - (i / 8))) & 1U) << i;
    }
    return matrix;
}

struct Planes {
    word_planes::Room room;
    std::array<word_planes::Table, 4> s;
    std::array<std::uint64_t, 2> factors;
    std::array<word_planes::Rotation, 2> rotations;
    std::array<word_planes::Subkey, 8 + (2 * rounds)> K;
    Subkeys subkeys; // scratch, kept here to be wiped

    void expand(const Key& key, Direction /*both*/) {
        subkeys.expand(key.bytes);
        // Each column of MDS has a 1, where an entry shows the S-box's own result.
        for (std::size_t j = 0; j < s.size(); ++j) {
            s[j] = word_planes::table_of(subkeys.boxes[j], (4 - j) % 4);
        }
        constexpr std::array both{times(0x5b), times(0xef)};
        factors = both;
        rotations = {word_planes::Rotation::by(1), word_planes::Rotation::by(7)};
        std::ranges::transform(subkeys.K, K.begin(), word_planes::subkey_of);
    }
};

struct TwoPasses {
    PassRoom room;
    Subkeys subkeys;

    void expand(const Key& key, Direction /*both*/) { subkeys.expand(key.bytes); }
};

} // namespace lanecrypt::twofish
