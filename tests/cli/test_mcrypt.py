"""The .nc files of the installed mcrypt, and one built here so that damage is tested without it."""

import json
import re
import shutil
from pathlib import Path

import pytest
from conftest import listing, noise, refusal, run, write
from foreign import (
    PASSPHRASE,
    converted,
    decrypt,
    decrypt_file,
    facts,
    flipped,
    mcrypt_file,
    needs,
    peer,
    prose,
    refused,
    with_passphrase,
)

PLAIN = noise(1001)


def mcrypt(plain, *args, passphrase=PASSPHRASE):
    return peer("mcrypt", "--quiet", "--force", *args, "--key", passphrase, given=plain)


def its_ciphers():
    listed = peer("mcrypt", "--list").decode() if shutil.which("mcrypt") else ""
    return re.findall(r"^(\S+) \(\d+\): (.*)$", listed, re.MULTILINE)


@pytest.mark.parametrize(("cipher", "its_modes"), its_ciphers())
def test_every_cipher_in_every_mode(cipher, its_modes):
    names = [write(f"{mode}.nc", mcrypt(PLAIN, "-a", cipher, "-m", mode)) for mode in its_modes.split()]
    with_passphrase("decrypt", *names)
    assert {name.with_suffix("").read_bytes() for name in names} == {PLAIN}


@needs("mcrypt")
@pytest.mark.parametrize(
    "options",
    [
        *(f"-a {cipher} -s 16" for cipher in ("rijndael-128", "rijndael-256", "twofish", "loki97", "saferplus", "rc2")),
        *(f"-a {cipher} -s 24" for cipher in ("rijndael-128", "rijndael-192", "serpent", "cast-256")),
        "-a blowfish -s 3",
        *(f"-h {name}" for name in ("tiger128", "tiger160", "whirlpool", "gost")),
        *(f"-h {name}" for name in ("crc32", "crc32b", "adler32", "md2", "md4", "md5")),
        *(f"-h sha{bits}" for bits in (224, 256, 384, 512)),
        *(f"-h {name}" for name in ("ripemd128", "ripemd160", "tiger", "snefru128", "snefru256")),
        *(f"-o {name}" for name in ("asis", "mcrypt-md5", "MCRYPT-SHA1", "pkdes", "scrypt")),
        *(
            f"-o s2k-{form}-{digest}"
            for form in ("simple", "salted", "isalted")
            for digest in ("md5", "sha1", "ripemd")
        ),
        "-a des -o asis",
        "--noiv",
    ],
)
def test_what_mcrypt_writes(options):
    assert decrypt(mcrypt(PLAIN, *options.split())).stdout == PLAIN


@needs("mcrypt")
@pytest.mark.parametrize("mode", ["cbc", "ncfb", "ctr", "nofb"])
@pytest.mark.parametrize("size", [0, 11, 12, 13, 1_500_001])
def test_sizes_from_files_and_pipes(size, mode):
    data = mcrypt(noise(size), "-m", mode)
    assert decrypt(data).stdout == decrypt_file(data).stdout == noise(size)


@needs("mcrypt")
@pytest.mark.parametrize("checksum", ["crc32", "sha1", "sha512"])
@pytest.mark.parametrize("cipher", ["des", "rijndael-128"])
def test_ncfb_with_a_checksum_that_starts_inside_a_block(cipher, checksum):
    for size in range(1, 17):
        data = mcrypt(noise(size), "-a", cipher, "-m", "ncfb", "-h", checksum)
        assert decrypt(data).stdout == noise(size)
    assert "checksum" in refused(flipped(data, -1))


@needs("mcrypt")
def test_a_key_in_hex():
    assert decrypt(mcrypt(PLAIN, "-o", "hex", passphrase="0123abcd"), passphrase="0123abcd").stdout == PLAIN


@needs("mcrypt")
def test_its_openpgp_form():
    assert decrypt(mcrypt(PLAIN, "--openpgp", "-a", "cast-128"), "--allow-unauthenticated").stdout == PLAIN


@needs("mcrypt")
@pytest.mark.parametrize("options", ["-h haval256", "-h ripemd320"])
def test_what_is_lacking_is_named(options):
    error = refused(mcrypt(PLAIN, *options.split()))
    assert options.split()[1] in error and "does not support" in error


def test_nothing_is_released_before_the_checksum_holds():
    data = mcrypt_file(noise(1_500_000))
    assert decrypt(data).stdout == noise(1_500_000)
    assert "checksum" in refused(flipped(data, -100))
    assert decrypt_file(flipped(data, -100), status=1).stdout == b""
    assert "wrong passphrase" in refused(data, passphrase="wrong")


@pytest.mark.heavy
def test_every_change_and_truncation_is_refused():
    data = mcrypt_file(b"pay 10")
    for index in range(len(data)):
        refused(data[:index])
        refused(flipped(data, index))


def test_names_that_are_not_text_stay_off_the_terminal():
    assert "\x1b" not in refused(mcrypt_file(PLAIN, b"\x1b[2J"))
    assert "unknown cipher" in refused(mcrypt_file(PLAIN, b"rc5/999"))


def test_verify_and_default_names():
    write("notes.txt.nc", mcrypt_file(PLAIN))
    assert "no proof against tampering" in with_passphrase("verify", "notes.txt.nc").messages
    assert with_passphrase("decrypt", "notes.txt.nc").messages == ""
    assert listing() == ["notes.txt", "notes.txt.nc"]


@needs("mcrypt")
@pytest.mark.parametrize(
    ("saved", "told"), [(b"secret\r\n", "with a CR"), (b"\xef\xbb\xbfsecret\n", "byte-order mark"), (b"x" * 600, "512")]
)
def test_a_key_file_is_read_as_mcrypt_reads_it(saved, told):
    write("pass", saved).chmod(0o600)
    data = peer("mcrypt", "--quiet", "--force", "--keyfile", "pass", given=PLAIN)
    done = run("decrypt", "--passphrase-file", "pass", given=data)
    assert done.stdout == PLAIN and told in done.messages


@pytest.mark.parametrize("lost", [320, 325])
def test_salvage_keeps_the_start_of_a_cut_file(lost):
    plain = prose(2000)
    data = mcrypt_file(plain)[:-lost]
    assert "--salvage" in refused(data)
    done = decrypt(data, "--salvage", status=1)
    assert "unverified" in done.messages and len(done.stdout) > 1600 and plain.startswith(done.stdout)


@pytest.mark.parametrize("plain", [PLAIN, prose(300_000), noise(300_000)], ids=["short", "long", "long and random"])
def test_a_list_of_passphrases(plain):
    listed = ("--passphrases", write("known", f"one\r\n\r\n{PASSPHRASE}\r\ntwo\r\n"))
    assert run("decrypt", *listed, given=mcrypt_file(plain)).stdout == plain
    assert run("decrypt", *listed, write("a.nc", mcrypt_file(plain)), "-o", "-").stdout == plain
    run("decrypt", *listed, "a.nc", "--report", "report")
    assert json.loads(Path("report").read_text())["secret"] == "known:3"
    assert "wrong passphrase" in refusal("verify", "--passphrases", write("known", "one\ntwo\n"), "a.nc", status=1)


@needs("mcrypt")
def test_a_list_may_hold_lines_that_are_no_key_in_hex():
    listed = ("--passphrases", write("known", "word\n0123abcd\nother\n"))
    assert run("decrypt", *listed, given=mcrypt(PLAIN, "-o", "hex", passphrase="0123abcd")).stdout == PLAIN


def test_inspect():
    found = facts(mcrypt_file(PLAIN))
    wanted = {"format": "mcrypt", "cipher": "aes-128", "mode": "cbc", "kdf": "mcrypt-sha1", "integrity": "sha1"}
    assert {name: found[name] for name in wanted} == wanted


def test_convert():
    assert converted("old.nc", mcrypt_file(PLAIN)) == PLAIN
