#!/bin/sh
# usage: packaging/check-release.sh [STEP...]
# Makes a release in build-release/archives, and checks what docs/install.md says of it. The steps, all by default:
#   build again linux speed arm instructions windows macos gcc
# CONFORMANCE may name the runner of the conformance suites.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
cd "$root"
build=$root/build-release
conformance=${CONFORMANCE:-$root/../shared/conformance}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# unpack PLATFORM: checks the archive and its files against their sums, and sets `folder`.
unpack() {
    (cd "$build/archives" && grep -e "-$1\." SHA256SUMS | sha256sum --check --quiet)
    case $1 in
    windows-*) unzip -qo "$build/archives"/*-"$1".zip -d "$work" ;;
    *) tar -xzf "$build/archives"/*-"$1".tar.gz -C "$work" ;;
    esac
    folder=$(echo "$work"/*-"$1")
    (cd "$folder" && sha256sum --check --quiet SHA256SUMS)
}

needs_no_library() {
    readelf --wide --segments --dynamic "$1" >"$work/elf"
    if grep -E 'NEEDED|INTERP|TEXTREL| RWE ' "$work/elf" || ! grep -q GNU_RELRO "$work/elf"; then
        echo "FAILED: $1 isn't static and hardened" >&2
        exit 1
    fi
}

conforms() {
    if [ -x "$conformance" ]; then
        "$conformance" "$1" core aes foreign survey ciphers mistakes values others keys defaults inventory recipes pkcs \
            age age-pq
    else
        echo 'skipped: the conformance suites, which CONFORMANCE would name'
    fi
}

step_build() {
    rm -rf "$build/archives"
    LANECRYPT_RELEASE_BUILD=$build packaging/make-release.sh "$build/archives"
}

step_again() {
    CCACHE_DISABLE=1 LANECRYPT_RELEASE_BUILD='' packaging/make-release.sh "$work/again" linux-x86_64 linux-aarch64
    (cd "$build/archives" && sha256sum --check "$work/again/SHA256SUMS")
}

step_linux() {
    packaging/install-deps.sh --tests
    unpack linux-x86_64
    needs_no_library "$folder/lanecrypt"
    tests/release/bare-root.sh "$folder/lanecrypt"
    conforms "$folder/lanecrypt"
    # Those that lean on the bundled libraries. Others preload a library or look into the build.
    tests/cli/run.sh "$folder" test_age.py test_checksums.py test_cms.py test_csv.py test_format.py test_lines.py \
        test_mcrypt.py test_openpgp.py test_openssl.py test_pkcs.py
}

step_speed() {
    unpack linux-x86_64
    TARGETS=lanecrypt_program packaging/build.sh . build
    tests/release/speed.py "$folder/lanecrypt" build/lanecrypt
}

step_arm() {
    unpack linux-aarch64
    needs_no_library "$folder/lanecrypt"
    # A Graviton 2 or an Ampere Altra. qemu's default CPU signs pointers, which is very slow to emulate.
    printf '#!/bin/sh\nexec qemu-aarch64 -cpu neoverse-n1 "%s" "$@"\n' "$folder/lanecrypt" >"$work/on-arm"
    chmod +x "$work/on-arm"
    "$work/on-arm" selftest
    conforms "$work/on-arm"
}

step_instructions() {
    unpack linux-aarch64
    tests/release/arm_instructions.py "$folder/lanecrypt" "$build/linux-aarch64/sysroot"
}

step_windows() {
    unpack windows-x86_64
    tests/windows/run.sh --program "$folder/lanecrypt.exe"
}

step_macos() { packaging/release/macos.sh "$build/macos"; }

step_gcc() { packaging/release/newest-gcc.sh "$build/gcc"; }

# shellcheck disable=SC2046 # a list
[ $# -gt 0 ] || set -- $(sed -n '4s/^#//p' packaging/check-release.sh)
for step; do
    command -v "step_$step" >/dev/null || { sed -n '2,5s/^# //p' packaging/check-release.sh >&2 && exit 2; }
done
packaging/install-deps.sh --release
for step; do
    echo "=== $step"
    "step_$step"
done
echo "Passed: $*"
