#!/bin/sh
# usage: packaging/release/newest-gcc.sh BUILD_FOLDER
# Builds the program, the library and the unit tests with conda-forge's newest GCC and OpenSSL 4, with warnings as
# errors. Its other libraries are conda-forge's too, since that compiler doesn't see the system's.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath -m "$1")
prefix=$build/conda

[ -d "$prefix" ] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge gxx_impl_linux-64 \
    'sysroot_linux-64=2.28' 'openssl>=4' libgcrypt-devel libgpg-error libsodium libutf8proc isa-l rhash zlib bzip2 libiconv \
    cli11 spdlog nlohmann_json catch2
compiler=$prefix/bin/x86_64-conda-linux-gnu-g++
PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig TARGETS='lanecrypt_program lanecrypt unit-tests' "$root/packaging/build.sh" \
    "$root" "$build" -G Ninja -DLANECRYPT_WERROR=ON -DLANECRYPT_UNITY=ON -DCMAKE_CXX_COMPILER="$compiler" \
    -DCMAKE_PREFIX_PATH="$prefix" -DIconv_IS_BUILT_IN=OFF
echo "No warning from GCC $("$compiler" -dumpfullversion), with $("$prefix/bin/openssl" version)."
