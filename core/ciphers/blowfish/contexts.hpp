// The contexts of asm/blowfish/parallel.asm and two_passes.asm.
#pragma once

#include "ciphers/blowfish/reference.hpp"
#include "ciphers/common/split_s_boxes.hpp"
#include "ciphers/common/two_passes.hpp"

namespace lanecrypt::blowfish {

extern "C" BatchFunction lanecrypt_blowfish_avx512, lanecrypt_blowfish_compat_avx512;
extern "C" BatchFunction lanecrypt_blowfish_avx2, lanecrypt_blowfish_compat_avx2;

struct Avx512 {
    SplitSBoxes S;
    Subkeys subkeys; // the kernel reads only P

    void expand(const Key& key, Direction direction) {
        expand_key(key.bytes, subkeys, direction);
        S.fill(subkeys.S);
    }
};

struct TwoPasses {
    PassRoom room;
    Subkeys subkeys;

    void expand(const Key& key, Direction direction) { expand_key(key.bytes, subkeys, direction); }
};

} // namespace lanecrypt::blowfish
