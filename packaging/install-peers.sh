#!/bin/sh
# usage: packaging/install-peers.sh PREFIX
# Installs newer GnuPG, age, libgcrypt and OpenSSL than Debian's from conda-forge, for the tests and the benchmark.
# They find them by LANECRYPT_PEERS=PREFIX.
set -eu
[ ! -x "$1/bin/age" ] || exit 0
if ! command -v micromamba >/dev/null; then
    echo "micromamba is missing: it installs conda-forge's packages" >&2
    exit 1
fi
micromamba create --yes --quiet --prefix "$1" --channel conda-forge 'gnupg>=2.5' 'age>=1.3' 'libgcrypt>=1.12' 'openssl>=3.5,<4'
