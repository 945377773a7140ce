#!/bin/sh
# usage: tests/run.sh [--slow]
# Installs missing packages, builds in build/, and runs the tests. --slow adds those that take minutes.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
case $* in
'') selection='not slow' ;;
--slow) selection='' ;;
*) echo 'usage: tests/run.sh [--slow]' >&2 && exit 2 ;;
esac

"$root/packaging/install-deps.sh" --tests
"$root/packaging/build.sh" "$root" "$root/build" -DBUILD_TESTING=ON

status=0
"$root/tests/unit/run.sh" "$root/build" || status=1
"$root/tests/cli/run.sh" "$root/build" -m "$selection" || status=1
[ $status -eq 0 ] && echo 'All tests passed.' || echo 'Some tests FAILED.'
exit $status
