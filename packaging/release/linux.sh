#!/bin/sh
# usage: packaging/release/linux.sh x86_64|aarch64 BUILD_FOLDER STAGE_FOLDER
# Builds the static program, and puts it in STAGE_FOLDER with its completions and its dependencies' licences.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
cpu=$1
build=$(realpath -m "$2")
stage=$3

"$root/packaging/release/sysroot.sh" "$cpu" "$build/sysroot"
# The caller's flags would make other bytes.
unset CFLAGS CXXFLAGS LDFLAGS
TARGETS='lanecrypt_program completions' "$root/packaging/build.sh" "$root" "$build" -G Ninja -DBUILD_TESTING=OFF \
    --toolchain "$root/packaging/cmake/static-linux.cmake" -DLANECRYPT_CPU="$cpu" -DCMAKE_SYSROOT="$build/sysroot" \
    -DCMAKE_BUILD_TYPE=Release -DLANECRYPT_UNITY=ON

mkdir -p "$stage/completions"
cp -r "$build/lanecrypt" "$build/sysroot/licences" "$stage"
cp "$build"/packaging/completions/lanecrypt.* "$stage/completions"
