#!/bin/sh
# The part of install-deps.sh for Fedora, Arch and macOS. It prints the command that it runs.
set -eu

if command -v dnf >/dev/null; then
    install='dnf install -y' query='rpm -q --whatprovides'
    wanted='gcc-c++ libstdc++-static make cmake pkgconf-pkg-config nasm lowdown cli11-devel spdlog-devel fmt-devel json-devel
        openssl-devel libgcrypt-devel libsodium-devel utf8proc-devel rhash-devel isa-l-devel zlib-devel bzip2-devel'
    tests='catch2-devel python3-pytest python3-cryptography python3-argon2-cffi python3-pyyaml openssl gnupg2 age time jq'
elif command -v pacman >/dev/null; then
    install='pacman -S --needed --noconfirm' query='pacman -T'
    wanted='gcc make cmake pkgconf nasm lowdown cli11 spdlog fmt nlohmann-json openssl libgcrypt libsodium libutf8proc rhash
        isa-l zlib bzip2'
    tests='catch2 python-pytest python-cryptography python-argon2-cffi python-yaml gnupg age time jq'
elif command -v brew >/dev/null; then
    install='brew install' query='brew list --versions'
    wanted='cmake pkgconf gnu-sed nasm lowdown cli11 spdlog fmt nlohmann-json openssl@3 libgcrypt libsodium utf8proc rhash isa-l'
    tests='catch2 pytest gnupg age jq'
else
    echo "There is no apt-get, dnf, pacman or brew here, so nothing was installed. docs/install.md lists what is needed."
    exit
fi

for group; do
    case $group in
    --tests) wanted="$wanted $tests" ;;
    *) echo "Only Debian's packages are listed for $group, so it is passed over." >&2 ;;
    esac
done

missing=''
for package in $wanted; do
    $query "$package" >/dev/null 2>&1 || missing="$missing $package"
done
if [ -z "$missing" ]; then
    echo 'All the packages needed are installed.'
    exit
fi

# Homebrew refuses to run as root.
if [ "$install" != 'brew install' ] && [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing, and sudo isn't installed. As root, run: $install$missing" >&2
        exit 1
    fi
    install="sudo $install"
fi
echo "Installing the missing packages: $install$missing"
# shellcheck disable=SC2086 # lists
$install $missing
