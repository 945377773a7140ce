#!/bin/sh
# usage: packaging/make-release.sh FOLDER [PLATFORM...]
# Builds this tree on x86-64 Debian for linux-x86_64, linux-aarch64 and windows-x86_64, or for those named. FOLDER gets
# an archive for each, and SHA256SUMS. It installs the Debian packages that it needs, and needs micromamba besides.
# Each run starts afresh, unless LANECRYPT_RELEASE_BUILD names a folder that keeps the dependencies and the objects.
set -eu
umask 022
export LC_ALL=C TZ=UTC
root=$(cd "$(dirname "$0")/.." && pwd)

usage() {
    sed -n '2,5s/^# //p' "$0" >&2
    exit 2
}

case ${1:--} in -*) usage ;; esac
out=$(realpath -m "$1")
shift
[ $# -gt 0 ] || set -- linux-x86_64 linux-aarch64 windows-x86_64
for platform; do
    case $platform in linux-x86_64 | linux-aarch64 | windows-x86_64) ;; *) usage ;; esac
done
if ! command -v micromamba >/dev/null; then
    echo "micromamba is missing: it installs conda-forge's packages" >&2
    exit 1
fi
"$root/packaging/install-deps.sh" --release
mkdir -p "$out"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
build=$(realpath -m "${LANECRYPT_RELEASE_BUILD:-$work/build}")
version=$(sed -n 's/^ *VERSION \([0-9.]*\)$/\1/p' "$root/CMakeLists.txt")
# Without git, the earliest date that a zip file holds.
: "${SOURCE_DATE_EPOCH:=$(git -C "$root" log -1 --format=%ct 2>/dev/null || echo 315532800)}"
export SOURCE_DATE_EPOCH

TARGETS=manual "$root/packaging/build.sh" "$root" "$build/manual" -DBUILD_TESTING=OFF >/dev/null

add_documents() {
    cp -r "$root/LICENSE" "$root/README.md" "$root/docs" "$1"
    mkdir "$1/man"
    for page in lanecrypt.1 lanecrypt.5; do
        cp "$build/manual/man/$page" "$1/man"
        lowdown -s -Thtml --out-no-smarty --parse-no-super -M title=$page -o "$1/man/$page.html" "$build/manual/man/$page.md"
    done
}

# Nothing of this computer or this moment goes in: not the order of a folder, an owner, a mode or a time.
pack() (
    cd "$work/$1"
    find . -type f -printf '%P\0' | sort -z | xargs -0 sha256sum >../SHA256SUMS
    mv ../SHA256SUMS .
    cd ..
    chmod -R u=rwX,go=rX,a-s "$1"
    find "$1" -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
    case $1 in
    *-windows-*) find "$1" | sort | zip -q -9 -X -@ "$1.zip" ;;
    *) tar --format=ustar --sort=name --owner=0 --group=0 --numeric-owner -I 'gzip -9n' -cf "$1.tar.gz" "$1" ;;
    esac
    mv "$1".* "$out"
)

for platform; do
    name=lanecrypt-$version-$platform
    echo "== $name"
    case $platform in
    linux-*) "$root/packaging/release/linux.sh" "${platform#linux-}" "$build/$platform" "$work/$name" ;;
    windows-*) "$root/packaging/release/windows.sh" "$build/$platform" "$work/$name" ;;
    esac
    add_documents "$work/$name"
    pack "$name"
done

cd "$out"
find . -maxdepth 1 -type f -name "lanecrypt-$version-*" -printf '%P\0' | sort -z | xargs -0 sha256sum | tee SHA256SUMS
