#!/bin/sh
# usage: packaging/check-install.sh
# Installs the last commit from the Debian packages, from the tarball and from a clone, each in a temporary folder,
# and has each copy encrypt and decrypt a file. It needs no root and changes nothing on the system: the packages are
# unpacked, and apt only says whether it could meet their dependencies.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The source and the build go before the trial, so that the copy can't lean on them.
install_and_try() {
    source/packaging/build.sh source source/build -DBUILD_TESTING=OFF >/dev/null
    cmake --install source/build --prefix "$work/$1" >/dev/null
    rm -rf source
    "$root/packaging/try.sh" "$work/$1/bin/lanecrypt"
}

echo '== From the Debian packages'
"$root/packaging/make-packages.sh" packages
apt-get install --simulate ./packages/*.deb >/dev/null
for package in packages/*.deb; do
    dpkg-deb --extract "$package" from-deb
done
"$root/packaging/try.sh" "$work/from-deb/usr/bin/lanecrypt"

echo '== From the tarball'
mkdir source
tar -xzf packages/*.tar.gz -C source --strip-components=1
install_and_try from-tarball

echo '== From a clone'
git clone --quiet "file://$root" source
install_and_try from-clone
