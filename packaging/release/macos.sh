#!/bin/sh
# usage: packaging/release/macos.sh BUILD_FOLDER
# Compiles the program and the library for both of Apple's CPUs, with warnings as errors. It links and runs nothing.
# Zig's package has the headers of macOS and libc++; those of our dependencies are this system's.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath -m "$1")
cd "$root"

if [ ! -x "$build/zig/bin/python-zig" ]; then
    python3 -m venv "$build/zig"
    "$build/zig/bin/pip" install --quiet 'ziglang~=0.17.1'
fi
export ZIG_GLOBAL_CACHE_DIR="$build/cache" ZIG_LOCAL_CACHE_DIR="$build/cache"
zig=$(echo "$build"/zig/lib/python*/site-packages/ziglang/zig)

# Only these are lent, so that a header of Linux can't stand in for one that macOS lacks.
rm -rf "$build/include"
mkdir "$build/include"
for name in CLI bzlib.h fmt gcrypt.h gpg-error.h isa-l nlohmann openssl rhash.h sodium sodium.h spdlog utf8proc.h \
    zconf.h zlib.h; do
    find /usr/include "/usr/include/$(gcc -dumpmachine)" -maxdepth 1 -name "$name" -exec cp -rs {} "$build/include" \;
done
cmake -S . -B "$build/generated" --log-level=WARNING -DBUILD_TESTING=OFF -DLANECRYPT_ASM=OFF \
    -DLANECRYPT_UNITY=ON >/dev/null
warnings=$(sed -n '/^set(cxx_flags/,/)/p' packaging/cmake/compiler.cmake | grep -o -e '-W[^ )]*')

# Zig names each object after its source, and puts it in the current folder.
cd "$build/generated"
jq --raw-output '.[].file | select(test("cmake_pch") | not)' compile_commands.json >sources
for cpu in aarch64 x86_64; do
    # shellcheck disable=SC2086 # a list
    xargs -a sources -d '\n' -n 1 -P "$(getconf _NPROCESSORS_ONLN)" "$zig" c++ -target $cpu-macos -std=c++20 -O0 -g0 \
        -fno-sanitize=all $warnings -Werror -DLANECRYPT_ASM=0 -DLANECRYPT_VERSION='"0"' -I"$root/app" -I"$root/core" \
        -I"$root/core/include" -Icore/ciphers -isystem "$build/include" -c
    echo "macOS on $cpu: every source compiled"
done
