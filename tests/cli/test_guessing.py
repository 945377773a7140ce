"""Finding the settings of an openssl file from its passphrase alone."""

import bz2
import gzip
import io
import json
import lzma
import re
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest
from conftest import listing, noise, write
from foreign import decrypt, encrypt, flipped, prose, with_passphrase

TEXT = prose(3000)
PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def made(plain, cipher, kdf="evp-md5", *more):
    return encrypt(plain, "--format", "openssl", "-c", cipher, "--kdf", kdf, "--salt", "0123456789abcdef", *more)


def fitted(done):
    return re.search(r"these options fit: (.*)", done.messages)[1]


def undecided(data, *args, **options):
    done = decrypt(data, *args, status=1, **options)
    assert done.stdout == b""
    return done.messages


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("photos/holiday.jpg"), content)
    return file.getvalue()


def tarred(content):
    file = io.BytesIO()
    member = tarfile.TarInfo("photos/holiday.jpg")
    member.size = len(content)
    with tarfile.open(fileobj=file, mode="w") as archive:
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


@pytest.mark.parametrize(
    ("cipher", "mode", "kdf"),
    [
        ("aes-256", "cbc", "evp-sha256"),
        ("aes-128", "ctr", "pbkdf2-sha256:10000"),
        ("aes-192", "ofb", "pbkdf2-sha1:1000"),
        ("aes-256", "cfb", "pbkdf2-sha512:100000"),
        ("3des", "cfb8", "evp-sha1"),
        ("2des", "cbc", "pbkdf2-md5:10000"),
        ("des", "cfb1", "evp-md5"),
        ("desx", "cbc", "evp-md5"),
        ("idea", "ecb", "evp-md5"),
        ("blowfish", "ofb", "pbkdf2-sha256:1000"),
        ("cast5", "cfb", "evp-md5"),
        ("rc5-32/12", "cbc", "evp-md5"),
        ("rc4", None, "evp-md5"),
    ],
)
def test_the_options_that_fit_are_found_and_told(cipher, mode, kdf):
    chosen = ("-m", mode) if mode else ()
    done = decrypt(made(TEXT, cipher, kdf, *chosen))
    assert done.stdout == TEXT
    assert fitted(done).split() == ["-c", cipher, *chosen, "--kdf", kdf]


PLAINTEXTS = {
    "gzip": gzip.compress(prose(600_000), mtime=1234567890),
    "gzip of noise": gzip.compress(noise(400_000), mtime=1234567890),
    "short gzip": gzip.compress(prose(100), mtime=1234567890),
    "zlib": zlib.compress(prose(5000)),
    "short zlib": zlib.compress(prose(60)),
    "chinese utf-16": "港口的账本保存在冬天的仓库里，每一张发票都记着日期和金额。".encode("utf-16-le") * 2,
    "bzip2": bz2.compress(prose(50_000)),
    "xz": lzma.compress(noise(300_000)),
    "zip": zipped(noise(300_000)),
    "tar": tarred(noise(300_000)),
    "utf-16": TEXT.decode().encode("utf-16"),
    "cyrillic": ("Съешь же ещё этих мягких французских булок, да выпей чаю. " * 3).encode(),
    "counters": b"".join(number.to_bytes(4, "little") for number in range(100_000)),
    "zeros, then text": bytes(40_000) + prose(300_000),
}


@pytest.mark.parametrize("cipher", ["des-ede3-cbc", "aes-256-ofb", "aes-128-cfb"])
@pytest.mark.parametrize("kind", PLAINTEXTS)
def test_kinds_of_plaintext(kind, cipher):
    assert decrypt(made(PLAINTEXTS[kind], cipher)).stdout == PLAINTEXTS[kind]


@pytest.mark.parametrize("secret", [b"x", b"hunter2\n", b"Tr0ub4dor&3", b"correcthorse123"])
def test_a_short_secret_is_enough_with_its_padding(secret):
    assert decrypt(made(secret, "aes-256-cbc")).stdout == secret


@pytest.mark.parametrize(
    ("cipher", "kdf", "key_size"),
    [("rc4", "evp-md5", 32), ("blowfish", "evp-md5", 56), ("blowfish", "pbkdf2-sha256", 56)],
)
def test_the_longer_keys_of_cryptojs_and_perl(cipher, kdf, key_size):
    data = made(TEXT, cipher, kdf, "--key-size", key_size)
    done = decrypt(data)
    assert done.stdout == TEXT and f"--key-size {key_size}" in done.messages
    assert decrypt(data, "-c", cipher).stdout == decrypt(data, *fitted(done).split()).stdout == TEXT


def test_ciphers_with_no_constant_time_kernel_are_passed_over():
    options = ("--constant-time", "--kdf", "evp-md5")
    assert decrypt(made(TEXT, "chacha20"), *options).stdout == TEXT
    assert "--constant-time rules out" in undecided(made(TEXT, "blowfish"), *options)


def test_modes_that_give_the_same_plaintext_are_not_rivals():
    assert decrypt(made(bytes(4096), "aes-256-ofb")).stdout == bytes(4096)


def test_the_cr_suffix_of_a_kdf():
    data = made(TEXT, "aes-256-cbc", "evp-md5,cr")
    assert "with a CR" in decrypt(data).messages
    assert decrypt(data, "-c", "aes-256-cbc", "--kdf", "evp-md5,cr").stdout == TEXT


def test_a_hint_narrows_the_search_and_may_be_unusual():
    assert decrypt(made(TEXT, "idea-cfb", "pbkdf2-sha384:77"), "--kdf", "pbkdf2-sha384:77").stdout == TEXT
    assert decrypt(made(TEXT, "rc5-32/16"), "-c", "rc5-32/16").stdout == TEXT
    assert "clearly fits" in undecided(made(TEXT, "idea"), "--kdf", "evp-sha1")


def test_a_wrong_mode_that_shares_the_first_block_does_not_win():
    plain = PNG_START + TEXT
    assert decrypt(made(plain, "aes-256-ctr"), "-c", "aes-256-cfb").stdout == plain


@pytest.mark.heavy
def test_a_wrong_passphrase_writes_nothing():
    write("a.enc", made(TEXT, "aes-256-cbc"))
    assert "wrong passphrase" in with_passphrase("decrypt", "a.enc", passphrase="wrong", status=1).messages
    assert listing() == ["a.enc"]


@pytest.mark.parametrize("seed", range(12))
def test_lucky_padding_is_neither_a_fit_nor_a_lead(seed):
    data = b"Salted__" + noise(8 + 16 * (1 + seed % 3), seed)
    assert "still possible" not in undecided(data, "--kdf", "evp-md5")


def test_repeated_blocks_are_not_taken_for_low_entropy():
    data = made(bytes(4000) + noise(15), "aes-128-ecb")
    undecided(data, "--kdf", "evp-md5", passphrase="wrong")
    assert decrypt(data).stdout == bytes(4000) + noise(15)


def test_random_plaintext_lists_what_remains_possible():
    assert "still possible: -c idea -m cbc --kdf evp-md5\n" in undecided(made(noise(1005), "idea"), "--kdf", "evp-md5")


@pytest.mark.parametrize("plain", [PNG_START + noise(2000), bytes(300_000) + TEXT], ids=["one block", "zeros"])
def test_modes_that_the_start_cannot_tell_apart_are_listed(plain):
    messages = undecided(made(plain, "aes-256-ofb"))
    assert "-m ofb" in messages and "-m cfb" in messages and "passphrase is right" in messages


def test_a_first_block_of_noise_is_not_passed_off_as_plaintext():
    key_with_another_iv = made(noise(16) + TEXT, "aes-256-cbc")
    assert "first block" in undecided(key_with_another_iv)


def test_damage_is_reported_once_the_settings_are_found():
    data = made(TEXT, "aes-256-cbc")
    assert "truncated" in decrypt(data[:-5], "-o", "out", status=1).messages
    assert "bad padding" in decrypt(flipped(data, -1), "-o", "out", status=1).messages
    assert "no ciphertext" in undecided(data[:16])
    assert listing() == []


def test_the_report_keeps_the_options_found_for_each_file():
    write("a.enc", made(TEXT, "idea-cfb"))
    write("b.enc", made(TEXT, "aes-128-ctr", "evp-sha256"))
    write("c.enc", b"ENC(%s)" % encrypt(TEXT, "--format", "jasypt", "-c", "3des", "-a").strip())
    with_passphrase("decrypt", "a.enc", "b.enc", "c.enc", "--report", "report")
    rows = map(json.loads, Path("report").read_text().splitlines())
    assert {row["input"]: row["options"] for row in rows} == {
        "a.enc": "-c idea --key-size 16 --kdf evp-md5 -m cfb -p none",
        "b.enc": "-c aes-128 --key-size 16 --kdf evp-sha256 -m ctr -p none",
        "c.enc": "--kdf PBEWithMD5AndTripleDES:1000",
    }
