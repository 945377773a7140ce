#!/bin/sh
# usage: tests/release/bare-root.sh PROGRAM
# Runs the x86-64 release in a root that holds nothing else: no library, no charset converter, no /proc and no /dev.
set -eu
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
cp "$1" "$root/lanecrypt"
cd "$root"
as_root=''
[ "$(id -u)" -eq 0 ] || as_root='unshare --map-root-user'
chroot=$(PATH=$PATH:/usr/sbin command -v chroot)
lanecrypt() { $as_root "$chroot" . /lanecrypt "$@"; }

lanecrypt selftest >log
tail -n 1 log
cp lanecrypt sample
echo 'pässphrase' >utf-8.txt
iconv -f UTF-8 -t UTF-16 utf-8.txt >utf-16.txt
lanecrypt encrypt -c idea --passphrase-file utf-16.txt sample
lanecrypt decrypt --passphrase-file utf-8.txt <sample.lnc | cmp - sample
echo 'A passphrase file in UTF-16 gives the same key.'

lanecrypt keygen --format age --pq -o me.txt >me.pub
lanecrypt encrypt -R me.pub sample
lanecrypt decrypt -i me.txt <sample.age | cmp - sample
echo 'Post-quantum age works.'

key=000102030405060708090a0b0c0d0e0f
for pair in utf-16le:Zoë utf-16:Zoë windows-1252:€5 iso-8859-2:Łódź koi8-r:Москва shift_jis:東京 gbk:北京 ibm037:Zoë; do
    charset=${pair%:*} text=${pair#*:}
    value=$(printf %s "$text" | iconv -f UTF-8 -t "$charset" | openssl enc -aes-128-ecb -K $key -a)
    set -- --raw -c aes-128 -m ecb -K $key --lines --charset "$charset" --quiet
    test "$(echo "$value" | lanecrypt decrypt "$@")" = "$text"
    test "$(echo "$text" | lanecrypt encrypt "$@")" = "$value"
    echo "--charset $charset agrees with glibc's iconv and openssl."
done
