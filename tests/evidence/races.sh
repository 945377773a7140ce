#!/bin/sh
# usage: tests/evidence/races.sh [BUILD]
# Runs the threaded unit tests, and the program on work that takes threads, under ThreadSanitizer. It makes a build of
# its own beside BUILD, which has no assembly.
# shellcheck source=tests/evidence/common.sh
. "$(dirname "$0")/common.sh"
make_preset tsan "thread-tests lanecrypt_program"
export TSAN_OPTIONS=halt_on_error=1:exitcode=99

echo 'skipped: tests without "thread" in their names or tags'
$fixed_layout "$build-tsan/tests/thread-tests" '[threads],*thread*'
$fixed_layout "$root/tests/cli/run.sh" "$build-tsan" -m 'not slow and not heavy' -k 'thread or lanes or test_compare'

cd "$work"
lanecrypt() { $fixed_layout "$build-tsan/lanecrypt" "$@" -j 4 --progress; }
mkdir in sealed out
for size in 0 1000 3000000 5000001; do
    head -c $size /dev/urandom >in/$size
done
echo 'a passphrase' >passphrase
quietly lanecrypt encrypt -c idea -m cbc --passphrase-file passphrase --kdf-memory 1 --output-dir sealed in/*
quietly lanecrypt decrypt --passphrase-file passphrase --output-dir out sealed/*
quietly diff -r in out

# A chained mode takes turns at one cipher.
quietly lanecrypt keygen -c 3des -o key
quietly lanecrypt encrypt --raw -c 3des -m cbc --iv-prefix -k key in/5000001 -o raw.enc
quietly lanecrypt decrypt --raw -c 3des -m cbc --iv-prefix -k key raw.enc
quietly cmp in/5000001 raw

quietly lanecrypt compare --passphrase-file passphrase in sealed

# Each of the other formats has its own way with threads, and convert runs two at once.
for format in age openpgp openssl; do
    mkdir "$format"
    quietly lanecrypt convert --passphrase-file passphrase --new-passphrase-file passphrase --new-format $format \
        --recursive sealed --output-dir "$format" --report report
done

# Values go in batches, and salted ones through hash lanes.
seq 1000000000 1000060000 >column
quietly lanecrypt encrypt --raw -c 3des -m cbc --iv-prefix -k key --lines column -o column.enc
quietly lanecrypt decrypt --raw -c 3des -m cbc --iv-prefix -k key --lines column.enc -o column.back
quietly cmp column column.back

# A failure has to stop the other threads.
dd if=/dev/zero of=sealed/5000001.lnc bs=100 count=1 seek=30000 conv=notrunc status=none
status=0
lanecrypt verify --passphrase-file passphrase sealed/* 2>log || status=$?
[ $status -eq 1 ] || fail "a damaged file gave status $status: $(cat log)"
echo 'no race in many files, other formats, values, a chained mode or a damaged file, on four threads'
