#!/bin/sh
# usage: packaging/make-packages.sh [FOLDER]
# Makes a source tarball of the last commit, builds Debian packages from that tarball, and checks them with lintian.
# They land in FOLDER, by default build-packages. For the tools: packaging/install-deps.sh --package
set -eu
umask 022
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/build-packages}"
out=$(cd "${1:-$root/build-packages}" && pwd)

version=$(git -C "$root" show HEAD:CMakeLists.txt | sed -n 's/^ *VERSION \([0-9.]*\)$/\1/p')
SOURCE_DATE_EPOCH=$(git -C "$root" log -1 --format=%ct)
export SOURCE_DATE_EPOCH
tarball=$out/lanecrypt-$version.tar.gz
git -C "$root" diff --quiet HEAD || echo 'Uncommitted changes are left out.' >&2
git -C "$root" archive --prefix="lanecrypt-$version/" -o "$tarball" HEAD

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xzf "$tarball" -C "$work" --strip-components=1
cd "$work"
libdir=lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
packaging/build.sh . build -DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX=/usr -DCMAKE_INSTALL_LIBDIR="$libdir" \
    -DLANECRYPT_ZSH_COMPLETIONS=share/zsh/vendor-completions
DESTDIR=$work/debian/lanecrypt cmake --install build >/dev/null

# move PACKAGE FOLDER FILE...: from the program's package to another.
move() {
    target=debian/$1/$2
    shift 2
    mkdir -p "$target"
    mv "$@" "$target"
}
usr=debian/lanecrypt/usr
strip --strip-unneeded -R .comment $usr/bin/lanecrypt "$usr/$libdir/liblanecrypt.so.$version"
chmod 644 "$usr/$libdir/liblanecrypt.so.$version"
gzip -9n $usr/share/man/*/*
move liblanecrypt1 "usr/$libdir" "$usr/$libdir"/liblanecrypt.so.*
move liblanecrypt-dev usr $usr/lib $usr/include

cp packaging/debian/control debian/
cat >debian/changelog <<END
lanecrypt ($version) unstable; urgency=medium

  * Version $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -Ru -d "@$SOURCE_DATE_EPOCH")
END
mkdir debian/liblanecrypt1/DEBIAN
echo "liblanecrypt 1 liblanecrypt1 (>= $version)" >debian/liblanecrypt1/DEBIAN/shlibs
echo 'activate-noawait ldconfig' >debian/liblanecrypt1/DEBIAN/triggers

for package in lanecrypt liblanecrypt1 liblanecrypt-dev; do
    tree=debian/$package
    mkdir -p "$tree/DEBIAN" "$tree/usr/share/doc/$package"
    install -m 644 LICENSE "$tree/usr/share/doc/$package/copyright"
    gzip -9n <debian/changelog >"$tree/usr/share/doc/$package/changelog.gz"
    find "$tree" -type f \( -path '*/bin/*' -o -name '*.so.*' \) -exec dpkg-shlibdeps -T"$tree.substvars" {} +
    dpkg-gencontrol -p"$package" -P"$tree" -T"$tree.substvars"
    (cd "$tree" && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)
    dpkg-deb --root-owner-group --build "$tree" "$out"
done
lintian --fail-on error "$out"/*_"$version"_*.deb
ls "$tarball" "$out"/*_"$version"_*.deb
