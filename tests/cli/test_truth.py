"""Doubts, limits and messages that hold for every format."""

import base64
import json
import os
import shlex
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, listing, noise, refusal, run, write

K = ("-K", KEY)
STRANGERS = {
    "AES Crypt": b"AES\x02\x00\x00\x18CREATED_BY",
    "Vim": b"VimCrypt~03!",
    "PowerShell": "76492d1116743f0423413b16050a5345MgB8AG".encode("utf-16"),
    "Crypt::CBC": b"RandomIV12345678",
    "Ansible Vault": b"$ANSIBLE_VAULT;1.1;AES256\n",
    "LUKS": b"LUKS\xba\xbe\x00\x02",
    "zip": b"PK\x03\x04\x14\x00\x01\x00",
    "7z": b"7z\xbc\xaf\x27\x1c\x00\x04",
}


@pytest.mark.parametrize("name", STRANGERS)
def test_a_format_that_we_lack_is_named(name):
    write("file", STRANGERS[name] + bytes(64))
    assert name in refusal("decrypt", *K, "file", "-o", "out", status=1)
    done = run("inspect", "file", status=None)
    assert name in done.stdout.decode() + done.messages


def test_inspect_lists_what_it_doesnt_recognise():
    write("a.lnc", run("encrypt", *K).stdout)
    rows = json.loads(run("inspect", "--json", write("notes", "text"), "a.lnc", "missing", status=1).stdout)
    assert [(row["file"], "error" in row) for row in rows] == [("notes", True), ("a.lnc", False), ("missing", True)]


def test_json_keeps_a_names_invalid_bytes():
    name = write(os.fsdecode(b"caf\xe9.lnc"), run("encrypt", *K).stdout)
    [row] = json.loads(run("inspect", "--json", name).stdout)
    assert base64.b64decode(row["file_base64"]) == b"caf\xe9.lnc"


@pytest.mark.parametrize(("name", "format"), [("x.gpg", "openpgp"), ("x.AGE", "age"), ("x.pgp", "openpgp")])
def test_an_output_named_for_another_format_is_refused(name, format):
    assert f"its name says {format}" in refusal("encrypt", *K, "-o", name, status=2)
    assert listing() == []
    run("encrypt", *K, "-o", name, "--format", "sealed")


def test_an_output_named_as_armour_gets_it():
    run("encrypt", *K, "-o", "x.asc", given=b"data")
    assert Path("x.asc").read_bytes().isascii() and run("decrypt", *K, "x.asc", "-o", "-").stdout == b"data"


@pytest.mark.parametrize("text", ["pässwörd\n".encode("latin-1"), "密码\n\n".encode(), "a\tb\r\n".encode("utf-16")])
def test_a_line_of_text_is_a_passphrase_in_any_charset(text):
    assert run("encrypt", "--passphrase-file", write("word", text), *CHEAP_KDF, "--strict").messages == ""


@pytest.mark.parametrize("saved", ["word \r\n", "word\t\n", "word "])
def test_a_blank_at_the_end_of_a_passphrase_file_counts_and_is_named(saved):
    sealed = run("encrypt", "--passphrase-file", write("clean", "word\n"), *CHEAP_KDF, given=b"data").stdout
    blank = ("--passphrase-file", write("blank", saved))
    assert "blank: the line ends in a space or tab" in run("decrypt", *blank, given=sealed, status=4).messages
    sealed = run("encrypt", *blank, *CHEAP_KDF, "--strict", given=b"data").stdout
    opened = run("decrypt", "--passphrase-env", "WORD", env={"WORD": saved.rstrip("\r\n")}, given=sealed)
    assert (opened.stdout, opened.messages) == (b"data", "")


@pytest.mark.parametrize("command", ["encrypt", "decrypt", "convert", "verify"])
def test_max_output_is_exact_and_leaves_no_file(command):
    plain = noise(300_000)
    write("in", plain if command == "encrypt" else run("encrypt", *K, given=plain).stdout)
    rest = {"verify": (), "convert": ("--new-key", KEY, "-o", "out")}.get(command, ("-o", "out"))
    assert "--max-output" in refusal(command, *K, "in", *rest, "--max-output", 299_999, status=1)
    assert listing() == ["in"]
    run(command, *K, "in", *rest, "--max-output", 300_000)


def test_converting_a_sealed_file_onto_itself_gives_a_fix_that_works():
    before = run("encrypt", *K, given=b"data").stdout
    convert = ("convert", *K, "--new-key", KEY[::-1], write("x.lnc", before))
    (fix,) = [word for word in shlex.split(refusal(*convert, status=2)) if word.startswith("--")]
    run(*convert, fix)
    assert run("decrypt", "-K", KEY[::-1], "x.lnc", "-o", "-").stdout == b"data"
    assert Path("x.lnc").read_bytes()[160:] != before[160:]


def test_the_hosts_openssl_configuration_changes_nothing():
    write("openssl.cnf", "openssl_conf = a\n[a]\nalg_section = b\n[b]\ndefault_properties = fips=yes\n")
    env = {"OPENSSL_CONF": "openssl.cnf", "OPENSSL_MODULES": "nowhere"}
    assert run("decrypt", *K, given=run("encrypt", *K, given=b"data", env=env).stdout, env=env).stdout == b"data"
    assert run("digest", "--algorithm", "md5", env=env).stdout.startswith(b"d41d8cd98f00b204e9800998ecf8427e")
