#!/bin/sh
# usage: tests/cli/run.sh BUILD [PYTEST_OPTION...]
# Runs the command-line tests on the program in BUILD. Those marked slow need -m slow, or -m '' for all.
set -eu
LANECRYPT_BUILD=$(cd "$1" && pwd)
shift
export LANECRYPT_BUILD LANECRYPT="$LANECRYPT_BUILD/lanecrypt" PYTHONDONTWRITEBYTECODE=1
cd "$(dirname "$0")"

# The first python3 on the path may be one that can't see the system's packages.
for python in ${PYTHON:-/usr/bin/python3 python3}; do
    if "$python" -c 'import pytest' 2>/dev/null; then
        exec "$python" -m pytest -q -rfEs -p no:cacheprovider -m 'not slow' "$@"
    fi
done
echo 'No python3 has pytest: run packaging/install-deps.sh --tests' >&2
exit 1
