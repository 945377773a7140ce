#!/bin/sh
# usage: tests/evidence/sanitizers.sh [BUILD]
# Runs the tests under AddressSanitizer and UBSan, in a build of its own beside BUILD.
# shellcheck source=tests/evidence/common.sh
. "$(dirname "$0")/common.sh"
make_targets "$build-asan" all -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-O1 -g1' -DLANECRYPT_SANITIZE=address,undefined

# The usual status of a finding, 1, is one that many tests expect. Some tests preload a library.
export ASAN_OPTIONS=exitcode=99:verify_asan_link_order=0:allocator_may_return_null=1
export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
echo 'skipped: the inside of the NASM kernels, which the guard pages of the unit tests cover'
"$root/tests/unit/run.sh" "$build-asan"
"$root/tests/cli/run.sh" "$build-asan"
