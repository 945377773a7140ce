#!/bin/sh
# usage: tests/evidence/sanitizers.sh [BUILD]
# Runs the unit tests, the fuzz corpus and the program's tests under AddressSanitizer and UBSan, in a build of its own
# beside BUILD.
# shellcheck source=tests/evidence/common.sh
. "$(dirname "$0")/common.sh"
make_preset asan all

# The usual status of a finding, 1, is one that many tests expect. Some tests preload a library.
export ASAN_OPTIONS=exitcode=99:verify_asan_link_order=0:allocator_may_return_null=1
export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
echo 'skipped: the inside of the NASM kernels, which the guard pages of the unit tests cover, and of the hash kernels'
$fixed_layout "$root/tests/unit/run.sh" "$build-asan"
echo 'skipped: tests of the program that are marked heavy'
$fixed_layout "$root/tests/cli/run.sh" "$build-asan" -m 'not slow and not heavy'
