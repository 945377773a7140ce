"""Each shell, with the installed completion, offers what the program takes."""

from pathlib import Path

import pytest
from conftest import write
from shipped import algorithms, ciphers, commands, installed, listed, options, tool

# Each script prints the offers for every line that it is given, and "@" after each.
BASH = r"""
source "$1"; shift
compopt() { case $2 in default) compgen -f -- "${COMP_WORDS[-1]}";; dirnames) compgen -d;; esac; }
for line; do
    read -r -a COMP_WORDS <<<"${line//=/ = }"
    [[ $line == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _lanecrypt
    printf '%s\n' "${COMPREPLY[@]}" @
done
"""

FISH = r"""
source $argv[1]
function lanecrypt; end
for line in $argv[2..]
    complete -C "$line" | string replace -r '\t.*' '' | string replace -r '.*=' ''
    echo @
end
"""

# zsh completes only in its line editor, so this types into a second zsh on a pseudo-terminal.
ZSH = r"""
cat >$HOME/.zshrc <<END
fpath=(${(q)1:h} \$fpath)
autoload -U compinit && compinit -u -D
compadd() {
    local -a matches
    (( \${@[(I)-[OAD]]} )) || { builtin compadd -O matches "\$@"; print -rl -- \$matches >>$HOME/offers }
    builtin compadd "\$@"
}
offer() { zle complete-word; print @ >>$HOME/offers; BUFFER=; print -n finished }
unsetopt auto_list
zle -N offer && bindkey -e && bindkey '^I' offer
PS1=ready
END
shift
zmodload zsh/zpty
zpty typist zsh -d -i
zpty -r typist seen '*ready*'
for line; do
    zpty -n -w typist "$line"$'\t'
    zpty -r typist seen '*finished*'
done
zpty -d typist
cat $HOME/offers
"""

SHELLS = {
    "bash": (["--norc", "-c", BASH, "bash"], "**/completions/lanecrypt"),
    "zsh": (["-f", "-c", ZSH, "zsh"], "**/_lanecrypt"),
    "fish": (["--no-config", "-c", FISH], "**/lanecrypt.fish"),
}


@pytest.fixture(params=SHELLS)
def offers(request, tmp_path_factory):
    arguments, pattern = SHELLS[request.param]

    def after(*lines):
        home = str(tmp_path_factory.mktemp("home"))
        env = {"HOME": home, "ZDOTDIR": home, "TERM": "xterm"}
        typed = [f"lanecrypt {line}" for line in lines]
        answers = tool(request.param, *arguments, installed(pattern), *typed, env=env).split("@\n")
        return [{word.rstrip("/") for word in answer.split()} for answer in answers[:-1]]

    return after


def test_commands_and_their_options(offers):
    names = sorted(commands())
    assert offers("", *(f"{name} -" for name in names)) == [commands(), *map(options, names)]


def test_values(offers):
    cipher, mode, padding, mac, digest, joined = offers(
        "encrypt -c ", "decrypt --mode ", "encrypt -p ", "mac --algorithm ", "digest --algorithm ", "list --isa=av"
    )
    assert cipher >= ciphers()
    assert mode >= set(listed()["modes"])
    assert padding == set(listed()["paddings"])
    assert (mac, digest) == (algorithms("mac"), algorithms("digest"))
    assert joined == {"avx2", "avx512"}


def test_files(offers):
    write("report.pdf", "")
    Path("restored").mkdir()
    both = {"report.pdf", "restored"}
    assert offers("encrypt re", "keygen -o re", "decrypt --output-dir ", "encrypt --iv re") == [
        both,
        both,
        {"restored"},
        set(),
    ]
