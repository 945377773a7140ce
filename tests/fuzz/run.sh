#!/bin/sh
# usage: tests/fuzz/run.sh [SECONDS] [TARGET...]
# Fuzzes each target (all by default) for SECONDS (120), with libFuzzer, AddressSanitizer and UBSan.
# New inputs collect in build-fuzz/corpus/TARGET, and one that fails is saved in build-fuzz/.
set -eu
cd "$(dirname "$0")/../.."

seconds=120
case ${1-} in
'' | *[!0-9]*) ;;
*) seconds=$1 && shift ;;
esac
if [ $# -eq 0 ]; then
    for source in tests/fuzz/*.cpp; do
        set -- "$@" "$(basename "$source" .cpp)"
    done
fi

build='build-fuzz'
compiler=${CXX:-$(command -v clang++-22 || echo clang++)}
cmake -S . -B $build -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-O1 -g1' \
    -DLANECRYPT_FUZZ=ON -DLANECRYPT_SANITIZE=address,undefined >/dev/null

for target; do
    cmake --build $build --target "fuzz-$target"
    mkdir -p "$build/corpus/$target"
    log=$build/$target.log
    if ! "$build/tests/fuzz/fuzz-$target" -max_total_time="$seconds" -timeout=20 -artifact_prefix="$build/$target-" \
        "$build/corpus/$target" "tests/fuzz/corpus/$target" >"$log" 2>&1; then
        tail -n 40 "$log"
        exit 1
    fi
    echo "$target: $(grep DONE "$log")"
done
