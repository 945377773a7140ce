#!/bin/sh
# Installs the packages that are missing, and says which. Uses sudo only if some are.
set -eu

usage() {
    cat <<END
usage: packaging/install-deps.sh [GROUP...]
With no group, installs what the build needs. The groups add what these need:
  --tests      tests/run.sh
  --peers      the tests against Java, PostgreSQL, PHP, Node and others, and on NTFS and exFAT
  --evidence   tests/evidence/*.sh (includes --tests)
  --fuzz       tests/fuzz/run.sh
  --lint       the formatter and the linters
  --benchmark  the benchmark against other libraries and tools
  --windows    packaging/release/windows.sh
  --wine       tests/windows/run.sh
  --package    packaging/make-packages.sh and check-install.sh
  --release    packaging/make-release.sh and check-release.sh
With dnf, pacman or brew, only the build and --tests are provided for.
END
}

# A|B is A where the release has it, and otherwise B. Distributions are dropping mcrypt, so it has no B.
wanted='g++ make cmake pkgconf|pkg-config libcli11-dev libspdlog-dev libssl-dev libsodium-dev libutf8proc-dev
    zlib1g-dev libbz2-dev librhash-dev libfmt-dev nlohmann-json3-dev lowdown libgcrypt20-dev libisal-dev'
[ "$(uname -m)" != x86_64 ] || wanted="$wanted nasm"
tests='libcatch2-dev|catch2 python3-pytest python3-cryptography python3-argon2 openssl gnupg rnp age mandoc zsh
    fish parallel time jq python3-yaml mcrypt| libmcrypt4| openssh-server openssh-client rsync'
# Large, or of use only to root. Without them some tests are skipped.
peers='default-jdk-headless postgresql php-cli nodejs zip p7zip-full qpdf ntfs-3g exfat-fuse exfatprogs'
for group; do
    case $group in
    --tests) wanted="$wanted $tests" ;;
    --peers) wanted="$wanted $peers" ;;
    --evidence) wanted="$wanted $tests qemu-user g++-aarch64-linux-gnu g++-s390x-linux-gnu valgrind
        bochs bochs-term bochsbios vgabios" ;;
    --fuzz) wanted="$wanted clang-22|clang libclang-rt-22-dev|libclang-rt-dev" ;;
    --lint) wanted="$wanted clang-format-22 clang-tidy-22 clang-22 ninja-build shellcheck git python3-venv valgrind jq" ;;
    --benchmark) wanted="$wanted libbotan-2-dev libcrypto++-dev libmcrypt-dev|
        mcrypt| age gnupg openssl python3-cryptography time" ;;
    --windows) wanted="$wanted g++-mingw-w64-x86-64-posix libgcrypt-mingw-w64-dev libz-mingw-w64-dev ninja-build
        dpkg-dev debian-archive-keyring jq" ;;
    --wine) wanted="$wanted wine wine64 python3-pytest strace" ;;
    --package) wanted="$wanted git dpkg-dev lintian" ;;
    --release) wanted="$wanted g++-aarch64-linux-gnu qemu-user ninja-build dpkg-dev debian-archive-keyring zip unzip
        python3-venv jq" ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && exit 2 ;;
    esac
done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    exec "$(dirname "$0")/install-deps-elsewhere.sh" "$@"
fi

# shellcheck disable=SC2016 # dpkg-query expands it
installed() { [ -n "$1" ] && dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed; }
available() { LC_ALL=C apt-cache policy "$1" 2>/dev/null | grep -q 'Candidate: [0-9]'; }

missing=''
for choice in $wanted; do
    installed "${choice%|*}" || installed "${choice#*|}" || missing="$missing $choice"
done
if [ -z "$missing" ]; then
    echo 'All the packages needed are installed.'
    exit
fi

echo "Installing the missing packages:$missing"
as_root=''
if [ "$(id -u)" -ne 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null; then
        echo "That needs root, and sudo isn't installed. As root, run: $0 $*" >&2
        exit 1
    fi
fi
$as_root apt-get update -q || echo 'Some package lists could not be updated; going on with the rest.' >&2
set --
for choice in $missing; do
    if [ "${choice%|*}" = "$choice" ] || available "${choice%|*}"; then
        set -- "$@" "${choice%|*}"
    elif [ -n "${choice#*|}" ]; then
        set -- "$@" "${choice#*|}"
    fi
done
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$@"
