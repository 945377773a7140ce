// The contexts of asm/blowfish/planes.asm and two_passes.asm.
#pragma once

#include "ciphers/blowfish/reference.hpp"
#include "ciphers/common/two_passes.hpp"
#include "ciphers/common/word_planes.hpp"

#include <algorithm>

namespace lanecrypt::blowfish {

extern "C" BatchFunction lanecrypt_blowfish_vbmi, lanecrypt_blowfish_compat_vbmi;
extern "C" BatchFunction lanecrypt_blowfish_avx2, lanecrypt_blowfish_compat_avx2;

struct Planes {
    word_planes::Room room;
    word_planes::FourBoxes S;
    std::array<word_planes::Subkey, rounds + 2> P;
    Subkeys subkeys; // scratch, kept here to be wiped

    void expand(const Key& key, Direction direction) {
        expand_key(key.bytes, subkeys, direction);
        S.fill(subkeys.S);
        std::ranges::transform(subkeys.P, P.begin(), word_planes::subkey_of);
    }
};

struct TwoPasses {
    PassRoom room;
    Subkeys subkeys;

    void expand(const Key& key, Direction direction) { expand_key(key.bytes, subkeys, direction); }
};

} // namespace lanecrypt::blowfish
