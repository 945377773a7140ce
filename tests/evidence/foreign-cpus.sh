#!/bin/sh
# usage: tests/evidence/foreign-cpus.sh [BUILD]
# Cross-compiles the portable ciphers and the modes for aarch64 and big-endian s390x, and runs their known answers
# under qemu.
# shellcheck source=tests/evidence/common.sh
. "$(dirname "$0")/common.sh"
need qemu-aarch64 qemu-s390x aarch64-linux-gnu-g++ s390x-linux-gnu-g++
cd "$root"

echo 'skipped: the ciphers of libcrypto and Nettle, and seal, gcm and the file formats, which need libcrypto'
find core/ciphers -name '*.cpp' | grep -v -e /libcrypto/ -e /nettle/ -e /seal/ | sort >"$work/ciphers"
cut -d / -f 3 "$work/ciphers" | uniq | sed 's/.*/LANECRYPT_CIPHER_FOLDER(&)/' >"$work/cipher_folders.inc"
{
    ls core/engine/*.cpp core/measure/kernel_check.cpp core/measure/selftest.cpp
    find core/modes -name '*.cpp' ! -name mac.cpp ! -name gcm.cpp ! -name lane_streams.cpp | sort
} >"$work/engine"
ls core/os/cpu.cpp core/base/hex.cpp core/base/refusal.cpp core/base/secret.cpp core/base/text.cpp \
    tests/evidence/portable_answers.cpp tests/evidence/stand_in/sodium.cpp >"$work/support"
# The cross compilers don't look in /usr/include, and fmt needs only its headers.
ln -s "$(pkg-config --variable=includedir fmt)/fmt" "$work/fmt"

# arguments PART LEVEL: to compile the part's sources as one.
arguments() {
    sed "s|.*|#include \"$root/&\"|" "$work/$1" >"$work/unity_$1.cpp"
    printf '%s\n' "$2" -c "$work/unity_$1.cpp" -o "$work/$cpu/$1.o"
}

for cpu in aarch64 s390x; do
    mkdir "$work/$cpu"
    { arguments ciphers -O2 && arguments engine -O1 && arguments support -O0; } >"$work/arguments"
    quietly xargs -a "$work/arguments" -d '\n' -n 5 -P "$jobs" .ci/batch/compile.py "$cpu-linux-gnu-g++" -std=c++20 \
        -Wall -Wextra -Werror -Wno-restrict -DLANECRYPT_ASM=0 -DFMT_HEADER_ONLY -isystem "$work" \
        -Itests/evidence/stand_in -Icore -Icore/include
    quietly "$cpu-linux-gnu-g++" -static "$work/$cpu"/*.o -o "$work/$cpu/answers"
    quietly "qemu-$cpu" "$work/$cpu/answers"
    echo "$cpu: $(tail -n 2 "$work/log" | xargs -d '\n' printf '%s, %s')"
done
