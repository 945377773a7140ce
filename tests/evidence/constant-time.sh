#!/bin/sh
# usage: tests/evidence/constant-time.sh [BUILD]
# Has Valgrind look for branches and addresses that depend on the key or the data, in every kernel that it can run.
# shellcheck source=tests/evidence/common.sh
. "$(dirname "$0")/common.sh"
need valgrind
make_targets "$build" secret-tracer
valgrind --quiet --error-limit=no --log-file="$build/constant-time.log" "$build/tests/evidence/secret-tracer" ||
    fail "Valgrind's reports, the expected ones included, are in $build/constant-time.log"
