#!/bin/bash
# usage: tests/windows/run.sh [--quick] [--program lanecrypt.exe] [PYTEST_OPTION...]
# Builds the Windows program in build-windows, unless one is given, and tests it under Wine. It installs what it needs.
# --quick runs only the tests in this folder, and not the conformance suites.
set -euo pipefail
quick='' program=''
while [ $# -gt 0 ]; do
    case $1 in
    --quick) quick=yes && shift ;;
    --program) program=$(realpath -e "$2") && shift 2 ;;
    *) break ;;
    esac
done
cd "$(dirname "$0")/../.."

packaging/install-deps.sh --wine
if [ -z "$program" ]; then
    packaging/release/windows.sh build-windows build-windows/stage -DLANECRYPT_WERROR=ON
    program=$PWD/build-windows/stage/lanecrypt.exe
fi

work=$(mktemp -d)
export WINEPREFIX=$work/prefix WINEDEBUG=-all LC_ALL=C.UTF-8 LANECRYPT_EXE=$program
trap 'wineserver --kill && wineserver --wait; rm -rf "$work"' EXIT
mkdir "$WINEPREFIX"
wineserver --persistent
# Wine's own services outlive the command that starts them, and would hold its pipes open.
WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' setarch -R wineboot --init </dev/null >"$work/log" 2>&1
# The tests take this for the program. Wine's own C runtime mustn't stand in for the one that is shipped.
cat >"$work/lanecrypt" <<'END'
#!/bin/sh
WINEDLLOVERRIDES=vcruntime140=n exec wine "$LANECRYPT_EXE" "$@"
END
chmod +x "$work/lanecrypt"

# Linux may put Wine's heap at an address that Windows reserves, and Wine then ends with no message.
export PYTHONPATH=$PWD/tests/cli
setarch -R tests/cli/run.sh "$work" ../windows "$@"
[ -z "$quick" ] || exit 0

if [ -x ../shared/conformance ]; then
    setarch -R ../shared/conformance "$work/lanecrypt" core aes foreign survey mistakes values age age-pq keys others \
        ciphers defaults inventory recipes pkcs
fi
