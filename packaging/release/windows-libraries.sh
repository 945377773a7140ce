#!/bin/bash
# usage: packaging/release/windows-libraries.sh PREFIX
# Installs MinGW, and gathers in PREFIX the libraries that the Windows program needs: their headers, their DLLs in bin/
# and their licences in licences/. Does nothing more if this script has filled PREFIX before.
set -euo pipefail
script=$(realpath "$0")
"$(dirname "$script")/../install-deps.sh" --windows
prefix=$(realpath -m "$1")
! cmp -s "$script" "$prefix/made-by" || exit 0
if ! command -v micromamba >/dev/null; then
    echo "micromamba is missing: it installs conda-forge's packages" >&2
    exit 1
fi

target=x86_64-w64-mingw32
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$prefix"/{bin,include/isa-l,lib/pkgconfig,lib/cmake,licences}
cd "$prefix"

# describe PACKAGE LIBRARY VERSION: for pkg-config.
describe() {
    printf '%s\n' "Name: $1" "Description: $1" "Version: $3" "Cflags: -I\"$prefix/include\"" "Libs: -L\"$prefix/lib\" -l$2" \
        >"lib/pkgconfig/$1.pc"
}

# Debian builds these three for Windows. The licence of the first two asks that they stay replaceable, as DLLs.
from_debian() {
    cp /usr/$target/bin/{libgcrypt-20,libgpg-error-0}.dll bin
    cp /usr/$target/lib/{libgcrypt.dll.a,libz.a} lib
    describe libgcrypt gcrypt "$(sed -n 's/^Version: //p' /usr/$target/lib/pkgconfig/libgcrypt.pc)"
    cp /usr/$target/include/{zlib,zconf}.h include
    for name in libgcrypt libgpg-error libz; do
        cp "/usr/share/doc/$name-mingw-w64-dev/copyright" "licences/$name.txt"
    done
    cp /usr/share/doc/mingw-w64-common/copyright licences/mingw-w64.txt
    cp /usr/share/doc/gcc-mingw-w64-base/copyright licences/gcc.txt
    for name in LGPL-2.1 GPL-3; do
        cp "/usr/share/common-licenses/$name" "licences/$name.txt"
    done
}

# header_only FOLDER PACKAGE NAME TARGET [DEFINITION]: Debian's own CMake files would bring in the headers of Linux.
header_only() {
    cp -rL "/usr/include/$1" include
    cp "/usr/share/doc/$2/copyright" "licences/$3.txt"
    mkdir -p "lib/cmake/$3"
    cat >"lib/cmake/$3/$3Config.cmake" <<END
if(TARGET $3::$4)
  return()
endif()
add_library($3::$4 INTERFACE IMPORTED)
target_include_directories($3::$4 INTERFACE "$prefix/include")
target_compile_definitions($3::$4 INTERFACE ${5:-})
END
}

# These are built by Microsoft's compiler, so its runtime goes with them.
from_conda() {
    micromamba create --yes --quiet --prefix "$work/conda" --platform win-64 --channel conda-forge --no-deps \
        'openssl>=3.5,<4' libsodium libiconv bzip2 vc14_runtime
    local library=$work/conda/Library
    cp "$library"/bin/{libcrypto-3-x64,libsodium,iconv,charset,libbz2,vcruntime140}.dll bin
    cp -r "$library"/include/{openssl,sodium,sodium.h,iconv.h,bzlib.h} include
    for name in libcrypto libsodium iconv libbz2; do
        cp "$library/lib/$name.lib" "lib/lib${name#lib}.dll.a"
    done
    describe libsodium sodium "$(sed -n 's/.*SODIUM_VERSION_STRING "\(.*\)".*/\1/p' include/sodium/version.h)"
    for record in "$work"/conda/conda-meta/*.json; do
        find "$(jq -r .extracted_package_dir "$record")/info/licenses" -type f ! -iname '*.rtf' -print0 | sort -z |
            xargs -0 cat >"licences/$(jq -r .name "$record").txt"
    done
}

# archive LIBRARY COMPILER_ARGUMENT...
archive() {
    mkdir "$work/$1"
    (cd "$work/$1" && $target-gcc-posix -c -O2 -DNDEBUG -ffile-prefix-map="$work"=. "${@:2}")
    $target-ar rcsD "lib/lib$1.a" "$work/$1"/*.o
}

# Nobody packages these for MinGW.
from_source() {
    (cd "$work" && "$(dirname "$script")/debian-13.sh" source libisal rhash utf8proc >/dev/null)
    local isal rhash utf8proc
    isal=$(echo "$work"/libisal-*) rhash=$(echo "$work"/rhash-*) utf8proc=$(echo "$work"/utf8proc-*)

    # The portable C, in which inflating and deflating refer to each other.
    archive isal -I"$isal/include" "$isal"/crc/crc{_base,64_base,_base_aliases}.c \
        "$isal"/igzip/{igzip{,_inflate,_base,_base_aliases,_icf_base,_icf_body},hufftables_c,huff_codes}.c \
        "$isal"/igzip/{adler32_base,flatten_ll,encode_df,proc_heap_base}.c
    cp "$isal"/include/*.h include/isa-l
    describe libisal isal "${isal##*-}"
    cp "$isal/LICENSE" licences/isa-l.txt

    rm "$rhash"/librhash/test_*.c
    archive rhash -DRHASH_XVERSION=0 "$rhash"/librhash/*.c
    cp "$rhash/librhash/rhash.h" include
    cp "$rhash/COPYING" licences/rhash.txt

    archive utf8proc -DUTF8PROC_STATIC "$utf8proc/utf8proc.c"
    cp "$utf8proc/utf8proc.h" include
    describe libutf8proc utf8proc "${utf8proc##*-}"
    sed -i 's/^Cflags:/& -DUTF8PROC_STATIC/' lib/pkgconfig/libutf8proc.pc
    cp "$utf8proc/LICENSE.md" licences/utf8proc.txt
}

from_debian
header_only CLI libcli11-dev CLI11 CLI11
header_only fmt libfmt-dev fmt fmt-header-only FMT_HEADER_ONLY
header_only spdlog libspdlog-dev spdlog spdlog_header_only SPDLOG_FMT_EXTERNAL
header_only nlohmann nlohmann-json3-dev nlohmann_json nlohmann_json
from_conda
from_source
cp "$script" made-by
