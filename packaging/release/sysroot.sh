#!/bin/sh
# usage: packaging/release/sysroot.sh x86_64|aarch64 FOLDER
# Fills FOLDER with the headers, static libraries and licences that a Linux release is built from, and lists their
# versions in FOLDER/licences/VERSIONS.txt. It installs nothing on the system.
#
# They come from Debian 13, the first with libcrypto 3.5. There are two exceptions: Debian has ISA-L only as a shared
# library, so its source package is built, and glibc's iconv loads its converters at run time, so
# conda-forge's GNU libiconv takes its place.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
cpu=$1
sysroot=$2
case $cpu in
x86_64) DEBIAN_CPU=amd64 conda_platform=linux-64 ;;
aarch64) DEBIAN_CPU=arm64 conda_platform=linux-aarch64 ;;
esac
export DEBIAN_CPU
libraries=$sysroot/usr/lib/$cpu-linux-gnu
licences=$sysroot/licences

# The list of versions is written last, so a folder that has it is whole.
[ ! -f "$licences/VERSIONS.txt" ] || exit 0
rm -rf "$sysroot"
work=$sysroot/work
mkdir -p "$licences" "$work"
cd "$work"

"$here/debian-13.sh" download libc6-dev linux-libc-dev libssl-dev libzstd-dev libgcrypt20-dev libgpg-error-dev libsodium-dev \
    libisal-dev zlib1g-dev libbz2-dev librhash-dev libutf8proc-dev libcli11-dev libspdlog-dev libfmt-dev \
    nlohmann-json3-dev libbz2-1.0 # the last has the licence of its -dev package
for package in *.deb; do
    dpkg-deb --extract "$package" "$sysroot"
done
for package in *-dev_*.deb; do
    # shellcheck disable=SC2016 # dpkg-deb expands it
    dpkg-deb --show --showformat '${source:Package} ${source:Version}, from Debian\n' "$package" | tee -a versions >line
    cp "$sysroot/usr/share/doc/${package%%_*}/copyright" "$licences/$(cut -d ' ' -f 1 line).txt"
done
find "$libraries" \( -name '*.so' -o -name '*.so.*' \) -delete

"$here/debian-13.sh" source --download-only libisal
dpkg-source --extract libisal_*.dsc isal >/dev/null 2>&1
make --silent -C isal -f Makefile.unx -j "$(getconf _NPROCESSORS_ONLN)" lib units=igzip host_cpu="$cpu" \
    CC="$cpu-linux-gnu-gcc" AR="$cpu-linux-gnu-ar" DEBUG= DEBUG_nasm= >/dev/null
cp isal/bin/isa-l.a "$libraries/libisal.a"

# A static program that loads the system's libraries crashes, and librhash would try to load libcrypto.
echo 'void* __wrap_dlopen(const char* file, int mode) { return 0; }' >no_dlopen.c
"$cpu-linux-gnu-gcc" -O2 -c no_dlopen.c
"$cpu-linux-gnu-ar" rcD "$libraries/libno_dlopen.a" no_dlopen.o

micromamba create --yes --quiet --prefix "$work/conda" --platform "$conda_platform" --channel conda-forge --no-deps libiconv=1.18
cp conda/include/iconv.h "$sysroot/usr/include"
cp conda/lib/libiconv.a "$libraries"
echo "$(basename conda/conda-meta/libiconv-*.json .json | sed 's/-/ /'), from conda-forge" >>versions
cp /usr/share/common-licenses/LGPL-2.1 "$licences/libiconv.txt"

# The compiler's runtime is linked in too. Debian's notices refer to the common licences, and don't repeat them.
echo "gcc $("$cpu-linux-gnu-gcc" -dumpfullversion), from Debian" >>versions
cp "/usr/share/doc/gcc-$("$cpu-linux-gnu-gcc" -dumpversion)-base/copyright" "$licences/gcc.txt"
for name in Apache-2.0 CC0-1.0 GPL-2 GPL-3 LGPL-2.1; do
    cp "/usr/share/common-licenses/$name" "$licences/$name.txt"
done

mv versions "$licences/VERSIONS.txt"
rm -rf "$work"
