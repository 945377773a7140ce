#!/bin/sh
# usage: tests/evidence/foreign-cpus.sh [BUILD]
# Cross-compiles the portable ciphers, the modes and the hash kernels for aarch64 and big-endian s390x, and runs their
# known answers under qemu.
# shellcheck source=tests/evidence/common.sh
. "$(dirname "$0")/common.sh"
need qemu-aarch64 qemu-s390x aarch64-linux-gnu-g++ s390x-linux-gnu-g++
cd "$root"

in_libraries='aes aria camellia chacha20 seal sm4'
echo "skipped, as they need libcrypto or libgcrypt: $in_libraries, gcm, the MACs and the file formats"
find core/ciphers -name '*.cpp' | grep -Ev "/($(echo "$in_libraries" | tr ' ' '|'))/" | sort >"$work/sources"
cut -d / -f 3 "$work/sources" | uniq | sed 's/.*/LANECRYPT_CIPHER_FOLDER(&)/' >"$work/cipher_folders.inc"
{
    ls core/engine/*.cpp
    printf 'core/modes/%s.cpp\n' block_modes counter feedback message_cipher mode mode_spec padding stealing
    ls core/base/*.cpp core/os/cpu.cpp core/keys/lanes/kernels.cpp core/measure/kernel_check.cpp \
        core/measure/selftest.cpp tests/evidence/portable_answers.cpp tests/evidence/stand_in/sodium.cpp
} >>"$work/sources"
# The cross compilers don't look in /usr/include, and fmt needs only its headers.
ln -s "$(pkg-config --variable=includedir fmt)/fmt" "$work/fmt"

for cpu in aarch64 s390x; do
    mkdir "$work/$cpu"
    set -- "$cpu-linux-gnu-g++" -std=c++20 -O2 -Wall -Wextra -Werror -Wno-restrict -DLANECRYPT_ASM=0 \
        -DFMT_HEADER_ONLY -isystem "$work" -Itests/evidence/stand_in -Icore -Icore/include
    # Most of a small file's time would go on the standard headers.
    printf '#include <%s>\n' algorithm array bit functional memory optional span string vector >"$work/$cpu/common.hpp"
    quietly "$@" "$work/$cpu/common.hpp"
    awk -v folder="$work/$cpu" '{ print; print "-o" folder "/" NR ".o" }' "$work/sources" >"$work/arguments"
    quietly xargs -a "$work/arguments" -d '\n' -n 2 -P "$jobs" "$@" -include "$work/$cpu/common.hpp" -c
    quietly "$cpu-linux-gnu-g++" -static "$work/$cpu"/*.o -o "$work/$cpu/answers"
    quietly "qemu-$cpu" "$work/$cpu/answers"
    echo "$cpu: $(tail -n 2 "$work/log" | xargs -d '\n' printf '%s, %s')"
done
