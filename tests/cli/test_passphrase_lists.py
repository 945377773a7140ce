"""openssl files under a list of passphrases."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from conftest import KEY, PROGRAM, listing, noise, run, write
from foreign import encrypt, needs, peer, prose

TEXT = prose(700)
STATED = ("-c", "aes-256-ctr", "--kdf", "evp-md5")


def listed(count, **placed):
    """Each passphrase that is named goes on the line of that number."""
    lines = [f"unused {number}" for number in range(count)]
    for passphrase, number in placed.items():
        lines[number - 1] = passphrase
    return "--passphrases", write("known.txt", "\n".join(lines) + "\n")


def made(plain, passphrase, *settings):
    return encrypt(plain, "--format", "openssl", "--salt", "0123456789abcdef", *settings, passphrase=passphrase)


def reported():
    return {row["input"]: row for row in map(json.loads, Path("report").read_text().splitlines())}


@pytest.mark.heavy
@needs("openssl")
def test_each_file_of_a_tree_finds_its_line_and_settings():
    eras = {"-des3 -md md5": "evp-md5", "-aes-128-ofb": "evp-sha256", "-aes256 -iter 1000 -md sha1": "pbkdf2-sha1:1000"}
    lines = {"alder": 1, "birch": 12, "cedar": 20}
    Path("old").mkdir()
    wanted = {}
    for era, kdf in eras.items():
        for passphrase, line in lines.items():
            name = f"old/{len(wanted)}.enc"
            write(name, peer("openssl", "enc", *era.split(), "-k", passphrase, given=TEXT))
            wanted[name] = (f"known.txt:{line}", kdf)
    done = run("decrypt", "--recursive", "old", *listed(20, **lines), "--report", "report")
    for name, (secret, kdf) in wanted.items():
        assert Path(name).with_suffix("").read_bytes() == TEXT
        assert reported()[name]["secret"] == secret and f"--kdf {kdf}" in str(reported()[name]["options"])
    assert not any(word in done.messages + Path("report").read_text() for word in (*lines, "unused"))


@pytest.mark.parametrize("settings", [(), STATED], ids=len)
@pytest.mark.parametrize("threads", [1, 3])
def test_the_last_line_of_a_long_list(settings, threads):
    data = made(TEXT, "alder", *STATED)
    assert run("decrypt", *listed(600, alder=600), "-j", threads, *settings, given=data).stdout == TEXT


SAVED = {
    "crlf": b"unused\r\n\r\nZo\xc3\xab\r\n",
    "cr": b"unused\r\rZo\xc3\xab",
    "byte-order mark": b"\xef\xbb\xbfunused\n\nZo\xc3\xab\n\n\n",
    "utf-16": "unused\r\n\r\nZo\u00eb\r\n".encode("utf-16"),
    "blanks": b"unused \n \n Zo\xc3\xab \t\n",
    "latin-1": b"unused\n\nZo\xeb\n",
    "decomposed": "unused\n\nZoe\u0308\n".encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_list_is_read_as_people_save_it(form):
    write("a.enc", made(TEXT, "Zo\u00eb", "--kdf", "evp-md5"))
    run("decrypt", "--passphrases", write("known.txt", SAVED[form]), "a.enc", "--report", "report")
    assert Path("a").read_bytes() == TEXT and reported()["a.enc"]["secret"] == "known.txt:3"


@pytest.mark.heavy
def test_a_long_list_says_what_it_costs_before_spending_it():
    write("a.enc", made(TEXT, "alder"))
    command = [PROGRAM, "decrypt", *listed(100_000), "--kdf", "pbkdf2-sha256:100000", "a.enc"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        told = running.stderr.readline()
        running.kill()
    assert re.search(r"all 100000 passphrases takes about \d+ (minute|hour)", told)


def test_a_line_is_also_tried_with_a_cr():
    done = run("decrypt", *listed(30, alder=17), given=made(TEXT, "alder", "--kdf", "evp-md5,cr"))
    assert done.stdout == TEXT and "with a CR" in done.messages


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("cipher", "size"), [("aes-256-ctr", 4), ("aes-256-ctr", 9), ("des-cbc", 8), ("aes-256-cbc", 48)]
)
def test_none_of_ten_thousand_wrong_passphrases_fits(cipher, size):
    """Dozens of them give text, or valid padding."""
    write("a.enc", b"Salted__" + noise(8 + size))
    for more in ((), ("--accept-doubtful",)):
        done = run("decrypt", *listed(10_000), "-c", cipher, "--kdf", "evp-md5", *more, "a.enc", status=1)
        assert "none of the 10000" in done.messages and listing() == ["a.enc", "known.txt"]


def test_a_longer_list_needs_more_evidence():
    data = made(b"q~Z}8^x{`|J;w%Vk", "alder", *STATED)
    assert run("decrypt", *listed(1, alder=1), *STATED, given=data).stdout == b"q~Z}8^x{`|J;w%Vk"
    run("decrypt", *listed(1000, alder=1), *STATED, given=data, status=1)


def test_passphrases_are_used_although_a_key_is_given_too():
    options = ("-k", write("key", KEY), *listed(3, alder=2))
    assert run("decrypt", *options, given=made(TEXT, "alder")).stdout == TEXT


def test_the_key_that_fits_is_chosen_of_several():
    settings = ("-c", "aes-256-ctr", "--iv", "00" * 16)
    data = b"Salted__" + bytes(8) + run("encrypt", "--raw", *settings, "-K", KEY, given=TEXT).stdout
    wrong = [word for seed in (1, 2) for word in ("-k", write(f"wrong{seed}", noise(32, seed).hex()))]
    assert run("decrypt", *settings, *wrong, "-k", write("right", KEY), given=data).stdout == TEXT
    assert "none of them" in run("decrypt", *settings, *wrong, given=data, status=1).messages
