#!/bin/sh
# usage: man/make-page.sh OUTPUT MARKDOWN...
# OUTPUT's suffix is its section.
set -eu
output=$1
shift
sed=$(command -v gsed || echo sed) # GNU's, which Homebrew calls gsed
# shellcheck disable=SC2016 # sed's own $
"$sed" -s '$G' "$@" >"$output.md"
lowdown -s -Tman --out-no-smarty --parse-no-super -M title=LANECRYPT -M section="${output##*.}" -M date=2026-12-25 \
    -o "$output.roff" "$output.md"
# lowdown 1.0 uses a font that terminals lack, and spacing that mandoc warns of or shows as blank lines.
"$sed" -zE 's/\\fC/\\fB/g; s/(\.S[HS])\n([^\n]*)\n(\.[LP]P\n)?/\1 \2\n/g
    s/(\.LP\n)?([^\n]*)\n\.if n \\\n\.sp -1v\n\.if t \\\n\.sp -0.25v\n\.IP "" 5n/.TP\n\2/g' "$output.roff" >"$output"
