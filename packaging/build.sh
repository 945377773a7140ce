#!/bin/sh
# usage: packaging/build.sh SOURCE BUILD [CMAKE_OPTION...]
# Configures and builds on all cores, or on CMAKE_BUILD_PARALLEL_LEVEL. TARGETS may name what to build.
set -eu
source=$1
build=$2
shift 2
cmake -S "$source" -B "$build" --log-level=WARNING "$@"
# shellcheck disable=SC2086 # a list
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" --target ${TARGETS:-all}
