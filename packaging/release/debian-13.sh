#!/bin/sh
# usage: packaging/release/debian-13.sh APT_GET_ARGUMENT...
# Runs apt-get on Debian 13's archive, through the mirrors that this system uses, to download packages or their source
# into the current folder. Its lists are kept in ./apt, so the system's stay as they are. DEBIAN_CPU may be arm64.
set -eu
state=$PWD/apt

list_source() {
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Label: $1" | head -n 1)
    if [ -z "$mirror" ]; then
        echo "apt knows no archive called $1: run this on Debian, after apt-get update" >&2
        exit 1
    fi
    for kind in deb deb-src; do
        echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $2 main"
    done
}

private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/none" \
        -o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$state" \
        -o APT::Architecture="${DEBIAN_CPU:-amd64}" -o APT::Architectures="${DEBIAN_CPU:-amd64}" \
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none \
        -o Acquire::IndexTargets::deb::DEP-11::DefaultEnabled=false "$@"
}

if [ ! -d "$state" ]; then
    mkdir -p "$state/lists/partial" "$state/none"
    { list_source Debian trixie && list_source Debian-Security trixie-security; } >"$state/sources.list"
    private_apt update --error-on=any
fi
private_apt "$@"
