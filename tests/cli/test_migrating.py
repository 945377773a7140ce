"""Runs the commands of docs/migrating.md."""

import os
import re
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, listing, noise, run, write
from foreign import PASSPHRASE, decrypt, encrypt, needs, peer, prose
from shipped import code_blocks, tool

PAGE = (ROOT / "docs" / "migrating.md").read_text()
TEXT = prose(1024)


def block(marker):
    """Runs the one block that holds `marker`, with the passphrase from a file wherever it would be asked for."""
    (script,) = [text for text in code_blocks("migrating.md", "sh") if marker in text]
    write("pass.txt", PASSPHRASE + "\n")
    if "asks for the passphrase" in script:
        script = re.sub("lanecrypt (decrypt|convert)", r"\g<0> --passphrase-file pass.txt", script)
        script = script.replace("convert", "convert --new-passphrase-file pass.txt --kdf-memory 1")
    return tool("bash", "-ec", script, env={"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"})


@needs("gpg")
@needs("mcrypt")
def test_the_first_commands():
    write("backup.enc", encrypt(TEXT, "--format", "openssl"))
    gpg = ("gpg", "--homedir", ".", "--batch", "--no-autostart", "--s2k-count", 65536, "--passphrase", PASSPHRASE, "-c")
    write("letter.gpg", peer(*gpg, given=TEXT))
    write("db.nc", peer("mcrypt", "--quiet", "--force", "--key", PASSPHRASE, given=TEXT))
    assert "openssl" in block("what is it?")
    assert Path("backup").read_bytes() == TEXT
    for name in ("backup.lnc", "letter.lnc", "db.lnc"):
        assert decrypt(Path(name).read_bytes()).stdout == TEXT


@needs("openssl")
@pytest.mark.parametrize(
    ("theirs", "ours"), re.findall(r"^\| `openssl enc (-.*?)`.*\| (?:`(.*)`|nothing) \|$", PAGE, re.M)
)
def test_the_table_of_openssl(theirs, ours):
    providers = ("-provider", "default", "-provider", "legacy")
    data = peer("openssl", "enc", *providers, "-k", PASSPHRASE, *theirs.split(), given=TEXT)
    assert decrypt(data, "--strict", *ours.split()).stdout == TEXT


@needs("openssl")
def test_writing_for_openssl():
    write("report.txt", TEXT)
    assert block("-in report.txt.enc") == TEXT.decode()


def test_a_list_of_passphrases():
    Path("old").mkdir()
    write("old/a.enc", encrypt(TEXT, "--format", "openssl"))
    write("known.txt", f"one\ntwo\n{PASSPHRASE}\n")
    block("--passphrases")
    assert Path("old/a").read_bytes() == TEXT and "known.txt:3" in Path("opened.jsonl").read_text()


def test_salvage():
    write("cut.enc", encrypt(TEXT, "--format", "openssl")[:500])
    with pytest.raises(AssertionError, match="unverified"):
        block("cut.enc")
    assert Path("cut").read_bytes() == TEXT[:480] and listing() == ["cut", "cut.enc", "pass.txt"]


def test_a_jasypt_value():
    assert block("db-password") == "db-password"


def test_the_ecb_stealing_of_bouncy_castle():
    key = ("--raw", "-c", "idea", "-k", write("old.key", noise(16).hex()))
    start = run("encrypt", *key, "-m", "ecb", "-p", "none", given=TEXT[:88]).stdout
    end = run("encrypt", *key, "-m", "cbc", "-p", "cs3", "--iv", "00" * 8, given=TEXT[88:101]).stdout
    write("data.bin", start + end)
    block("head -c -$last")
    assert Path("data").read_bytes() == TEXT[:101]
