#!/bin/sh
# usage: tests/unit/run.sh BUILD [CTEST_OPTION...]
# Runs the unit tests and replays the fuzz corpus.
set -eu
build=$1
shift
if [ ! -x "$build/tests/unit-tests" ]; then
    echo "$build has no unit tests: they need Catch2 and -DBUILD_TESTING=ON" >&2
    exit 1
fi
exec ctest --test-dir "$build" --label-exclude cli --output-on-failure \
    --parallel "${CTEST_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" "$@"
