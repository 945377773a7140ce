#!/bin/bash
# usage: packaging/release/windows.sh BUILD_FOLDER STAGE_FOLDER [CMAKE_OPTION...]
# Builds the Windows program and library on Debian, and puts them in STAGE_FOLDER with their DLLs and licences.
set -euo pipefail
if [ $# -lt 2 ]; then
    sed -n '2s/^# //p' "$0" >&2
    exit 2
fi
build=$(realpath -m "$1") stage=$(realpath -m "$2")
shift 2
cd "$(dirname "$0")/../.."

libraries=$build/libraries
packaging/release/windows-libraries.sh "$libraries"
cmake -S . -B "$build" -G Ninja --log-level=WARNING --toolchain "$PWD/packaging/cmake/mingw.cmake" \
    -DCMAKE_FIND_ROOT_PATH="$libraries" -DCMAKE_BUILD_TYPE=Release -DLANECRYPT_UNITY=ON "$@"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

mkdir -p "$stage/include/lanecrypt"
x86_64-w64-mingw32-strip -o "$stage/lanecrypt.exe" "$build/lanecrypt.exe"
x86_64-w64-mingw32-strip -o "$stage/liblanecrypt.dll" "$build/core/api/liblanecrypt.dll"
cp core/include/lanecrypt/lanecrypt.h "$stage/include/lanecrypt"
cp -r "$libraries"/bin/*.dll "$libraries/licences" "$stage"
