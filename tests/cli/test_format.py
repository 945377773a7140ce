"""The sealed format is forever: docs/format.md describes it, and the golden files hold it still."""

import re

import pytest
from conftest import CHEAP_KDF, KEY, ROOT, noise, refusal, run
from sealed_reader import CIPHERS, open_sealed
from shipped import listed

GOLDEN = ROOT / "tests" / "golden" / "v1"
GOLDEN_FILES = sorted(GOLDEN.glob("*.lnc"))
PASSPHRASE = "gru\u0308ne Wiese "  # decomposed, and ending in a space
ENV = {"PASSPHRASE": PASSPHRASE}


def golden_plaintext(path):
    return bytes(i * 7 % 251 for i in range(int(path.stem.split("_")[-1])))


@pytest.mark.heavy
@pytest.mark.parametrize("mode", ["ctr", "cbc", "icbc", "cfb", "ofb"])
@pytest.mark.parametrize("cipher", CIPHERS)
def test_the_independent_reader_opens_what_we_write(cipher, mode):
    for size in (0, 65536, 65536 + 1003):
        plain = noise(size)
        sealed = run("encrypt", "-K", KEY, "-c", cipher, "-m", mode, given=plain).stdout
        assert open_sealed(sealed, key=bytes.fromhex(KEY)) == plain


def test_the_independent_reader_opens_armour_under_a_passphrase():
    sealed = run("encrypt", "-a", "--passphrase-env", "PASSPHRASE", *CHEAP_KDF, given=b"text", env=ENV).stdout
    assert open_sealed(sealed, passphrase=PASSPHRASE) == b"text"
    with pytest.raises(ValueError, match="wrong secret"):
        open_sealed(sealed, passphrase=PASSPHRASE.strip())


@pytest.mark.parametrize("path", GOLDEN_FILES, ids=lambda path: path.stem)
def test_golden_files_open(path):
    secret = ("--passphrase-env", "PASSPHRASE") if "_passphrase_" in path.name else ("-K", KEY)
    assert run("decrypt", *secret, path, "-o", "-", env=ENV).stdout == golden_plaintext(path)
    if path.name.split("_")[0] in CIPHERS:
        assert open_sealed(path.read_bytes(), bytes.fromhex(KEY), PASSPHRASE) == golden_plaintext(path)


def ciphers_on_the_page():
    page = (ROOT / "docs" / "format.md").read_text()
    return {name: (int(b), int(k)) for name, b, k in re.findall(r"\| `([\w-]+)` \| (\d+) \| (\d+) \|", page)}


def test_every_other_cipher_is_refused_with_fixes_that_work():
    others = [cipher for cipher in listed()["ciphers"] if cipher["name"] not in ciphers_on_the_page()]
    assert {"rc2", "sm4", "chacha20", "rc4"} <= {cipher["name"] for cipher in others}
    for cipher in others:
        message = refusal("encrypt", "-K", KEY, "-c", cipher["name"], status=2)
        assert "leave out --cipher to seal" in message
        if cipher["block_bits"] >= 64 or cipher["name"] == "chacha20":
            options, size = re.search(r"add (.*) and give a key of (\d+) bytes", message).groups()
            assert run("encrypt", "-K", noise(int(size)).hex(), "-c", cipher["name"], *options.split()).stdout


def test_every_cipher_that_seals_has_golden_files_and_a_true_row_in_the_format_page():
    rows = ciphers_on_the_page()
    ciphers = [cipher for cipher in listed()["ciphers"] if cipher["name"] in rows]
    assert rows == {c["name"]: (c["block_bits"] // 8, min(32, c["key_bytes"]["max"])) for c in ciphers}
    for secret in ("key", "passphrase"):
        assert {path.name.split("_")[0] for path in GOLDEN_FILES if f"_{secret}_" in path.name} == set(rows)


def test_the_rounds_byte_is_as_the_format_page_says():
    page = (ROOT / "docs" / "format.md").read_text()
    rows = re.findall(r"\| `([\w-]+)` \| \d+ \| \d+ \| (\d+)", page)
    assert len(rows) >= 20
    for cipher, least_rounds in rows:
        assert run("encrypt", "-K", KEY, "-c", cipher).stdout[11] == int(least_rounds), cipher
