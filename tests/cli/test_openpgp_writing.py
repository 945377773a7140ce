"""gpg and rnp open what lanecrypt writes."""

from pathlib import Path

import pytest
from conftest import KEY, listing, noise, refusal, write
from foreign import decrypt, encrypt, facts, with_passphrase
from pgp_tools import CIPHERS, gnupg, rnp

OPENPGP = ("--format", "openpgp")
PART = 256 * 1024


@pytest.fixture(scope="module")
def gpg():
    with gnupg() as program:
        yield program


@pytest.mark.parametrize("cipher", CIPHERS)
def test_every_cipher_from_a_pipe(gpg, cipher):
    plain = noise(PART + 1001)
    data = encrypt(plain, *OPENPGP, "-c", cipher)
    assert gpg("--decrypt", given=data) == rnp("--decrypt", given=data) == plain
    assert facts(data)["cipher"] == cipher


def test_a_cipher_that_only_rnp_has():
    done = with_passphrase("encrypt", *OPENPGP, "-c", "sm4", given=b"text")
    assert rnp("--decrypt", given=done.stdout) == b"text" and "gpg doesn't" in done.messages


def test_files_that_end_around_each_kind_of_length(gpg):
    sizes = [0, 1, 142, 143, 185, 186, 8377, 8378, PART - 53, PART - 7, PART - 6, PART - 5, 2 * PART - 6, 5 * PART]
    names = [write(str(size), noise(size)) for size in sizes]
    with_passphrase("encrypt", *OPENPGP, "-j", 3, *names)
    for name in names:
        name.unlink()
    gpg("--decrypt-files", *listing())
    assert [name.read_bytes() for name in names] == [noise(size) for size in sizes]


@pytest.mark.parametrize("size", [0, 1, 300_002])
def test_armour(gpg, size):
    with_passphrase("encrypt", *OPENPGP, "-a", write("a", noise(size)))
    text = Path("a.asc").read_bytes()
    assert text.startswith(b"-----BEGIN PGP MESSAGE-----\n") and max(map(len, text.splitlines())) <= 64
    assert gpg("--decrypt", given=text) == rnp("--decrypt", given=text) == decrypt(text).stdout == noise(size)


def test_the_defaults_and_that_no_two_messages_are_alike():
    with_passphrase("encrypt", *OPENPGP, write("a", bytes(100)), write("b", bytes(100)))
    first, second = Path("a.gpg").read_bytes(), Path("b.gpg").read_bytes()
    assert first[-100:-84] != second[-100:-84]
    assert encrypt(bytes(100), *OPENPGP)[:15] != first[:15]
    found = facts(first)
    assert (found["cipher"], found["integrity"], found["kdf"]) == ("aes-256", "mdc", "s2k3-sha256:65011712")


@pytest.mark.parametrize("saved", [b"word\r\n", b"\xef\xbb\xbfword\n"])
def test_a_passphrase_file_that_gpg_would_read_otherwise(saved):
    assert "LF" in refusal("encrypt", *OPENPGP, "--passphrase-file", write("saved", saved), status=2)


@pytest.mark.parametrize(
    ("options", "words"),
    [(("-c", "rc5"), "camellia-256"), (("-m", "cbc"), "cfb"), (("-a", "--wrap", 10), "line length")],
)
def test_what_openpgp_cannot_say(options, words):
    assert words in with_passphrase("encrypt", *OPENPGP, *options, runner=refusal, status=2)


def test_only_a_passphrase_will_do():
    assert "passphrase" in refusal("encrypt", *OPENPGP, "-K", KEY, status=2)
    assert "only in the age format" in refusal("encrypt", *OPENPGP, "-i", write("key.pgp", b"\x95"), status=2)
