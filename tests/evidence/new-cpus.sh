#!/bin/sh
# usage: tests/evidence/new-cpus.sh [BUILD]
# Runs the unit tests of the kernels that need AVX-512, VAES or SHA under Bochs as a Tiger Lake, with boot.asm for
# a system.
# shellcheck source=tests/evidence/common.sh
. "$(dirname "$0")/common.sh"
need bochs nasm
make_targets "$build" unit-tests
cd "$work"
echo 'skipped: the kernels that need GFNI or the SHA-1 instructions, which Bochs 2.7 gets wrong; only a real CPU tests those'

for name in assembly kernels known_answers transpose; do
    set -- "$@" "$build/tests/CMakeFiles/unit-tests.dir/unit/${name}_test.cpp.o"
done
shift $(($# - 4))
catch=$(pkg-config --libs catch2)
# shellcheck disable=SC2046,SC2086 # lists
quietly "${CXX:-c++}" -static -s -o program "$@" "$build/tests/libcatch-main.a" "$build/core/liblanecrypt_core.a" \
    $catch $(pkg-config --static --libs libcrypto libsodium libgcrypt libutf8proc) -lrhash
printf '[kernels]' >argument
quietly nasm -o disk.img "$root/tests/evidence/boot.asm"
truncate -s %$((16 * 63 * 512)) disk.img # whole cylinders

cat >bochsrc <<END
cpu: model=tigerlake, reset_on_triple_fault=0, ips=500000000
megs: 1024
ata0-master: type=disk, mode=flat, path=disk.img
boot: disk
display_library: term
port_e9_hack: enabled=1
sound: driver=dummy
speaker: enabled=0
panic: action=fatal
log: bochs.log
END
# Debian's Bochs starts in its debugger, and its status says nothing.
printf 'continue\nquit\n' >commands
TERM=dumb timeout 600 bochs -q -f bochsrc -rc commands </dev/null >output 2>&1 || true
grep -a '^All tests passed' output || fail "$(tail -n 40 output bochs.log)"
! grep -a skipped output || fail 'the emulated CPU lacks something'
