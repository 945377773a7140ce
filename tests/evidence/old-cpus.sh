#!/bin/sh
# usage: tests/evidence/old-cpus.sh [BUILD]
# Runs the program under qemu as older x86-64 CPUs, where an instruction from a newer set would kill it.
# shellcheck source=tests/evidence/common.sh
. "$(dirname "$0")/common.sh"
need qemu-x86_64
make_targets "$build" lanecrypt_program
unset LANECRYPT_ISA
cd "$work"
head -c 700001 /dev/urandom >plain
"$build/lanecrypt" keygen -o key

for pair in core2duo:sse2 Nehalem:sse2 Haswell:avx2; do
    cpu=${pair%:*}
    emulated() { qemu-x86_64 -cpu "$cpu" "$build/lanecrypt" "$@"; }
    quietly emulated list --json
    [ "$(grep -o '"isa": *"[^"]*"' log | head -n 1 | cut -d '"' -f 4)" = "${pair#*:}" ] ||
        fail "a $cpu should get the ${pair#*:} kernels"
    quietly emulated selftest
    echo "$cpu: selftest: $(tail -n 1 log)"
    echo "  skipped: $(awk '$1 == "skipped" { print $4 }' log | tr -d : | sort -u | xargs)"

    # Each side opens what the other sealed.
    for scheme in aes-256:ctr camellia-256:ctr serpent:ctr twofish:cbc blowfish:cfb idea:cbc 3des:ctr des:icbc rc5:cfb; do
        set -- encrypt -f -k key -c "${scheme%:*}" -m "${scheme#*:}" plain -o
        quietly emulated "$@" old.lnc
        quietly "$build/lanecrypt" "$@" new.lnc
        quietly "$build/lanecrypt" decrypt -f -k key old.lnc
        quietly emulated decrypt -f -k key new.lnc
        quietly cmp plain old
        quietly cmp plain new
    done
    echo '  sealed files go both ways between it and this CPU'
done
