#!/bin/sh
# usage: packaging/try.sh /PATH/TO/lanecrypt
# In a temporary folder, encrypts and decrypts a copy of the program itself with IDEA, showing each step.
set -eu
program=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp "$program" sample

lanecrypt() { "$program" "$@"; }
show() {
    echo "\$ $*"
    "$@"
}

show lanecrypt keygen -o my.key
show lanecrypt encrypt -v -c idea -k my.key sample
show lanecrypt inspect sample.lnc
show lanecrypt decrypt -k my.key sample.lnc -o restored
show cmp sample restored
echo "All $(wc -c <restored) bytes came back."
