"""openssl enc files with their settings given, both ways against the installed openssl."""

import base64

import pytest
from conftest import KEY, listing, noise, refusal, write
from foreign import PASSPHRASE, converted, decrypt, encrypt, facts, needs, peer, prose, refused, with_passphrase

FORMAT = ("--format", "openssl")
USUAL = ("-c", "aes-256-cbc", "--kdf", "pbkdf2-sha256:10000")
SALT = "0011223344556677"
PLAIN = noise(1001)


def openssl(*args, given):
    providers = ("-provider", "default", "-provider", "legacy")
    return peer("openssl", "enc", *providers, "-pass", f"pass:{PASSPHRASE}", *args, given=given)


@needs("openssl")
@pytest.mark.parametrize(
    "cipher",
    [
        *("aes-128-ecb", "aes-192-cfb8", "aes-256-ctr", "aes-256-ofb", "aes-128-cfb1"),
        *("des-cbc", "des-ede-cbc", "des-ede3-cbc", "des-ede3-cfb", "des-ede3", "desx-cbc"),
        *("bf-cbc", "bf-ofb", "cast5-cfb", "rc4"),
    ],
)
def test_ciphers_go_both_ways(cipher):
    ours = ("-c", cipher, "--kdf", "evp-md5")
    assert decrypt(openssl(f"-{cipher}", "-md", "md5", given=PLAIN), *ours).stdout == PLAIN
    assert openssl("-d", f"-{cipher}", "-md", "md5", given=encrypt(PLAIN, *FORMAT, *ours)) == PLAIN


@needs("openssl")
@pytest.mark.parametrize(
    ("kdf", "theirs"),
    [
        ("evp-sha256", ""),
        ("evp-sha1", "-md sha1"),
        ("evp-sha512", "-md sha512"),
        ("evp-ripemd160", "-md ripemd160"),
        ("pbkdf2-sha256", "-pbkdf2"),
        ("pbkdf2-md5:7", "-md md5 -iter 7"),
        ("pbkdf2-sha384:1234", "-md sha384 -iter 1234"),
    ],
)
def test_kdfs_go_both_ways(kdf, theirs):
    ours, theirs = ("-c", "aes-256", "--kdf", kdf), ("-aes-256-cbc", *theirs.split())
    assert decrypt(openssl(*theirs, given=PLAIN), *ours).stdout == PLAIN
    assert openssl("-d", *theirs, given=encrypt(PLAIN, *FORMAT, *ours)) == PLAIN


@needs("openssl")
@pytest.mark.parametrize("size", [0, 15, 16, 1_500_001])
def test_the_default_is_aes_256_cbc_with_pbkdf2(size):
    plain = noise(size)
    assert openssl("-d", "-aes-256-cbc", "-pbkdf2", given=encrypt(plain, *FORMAT)) == plain
    assert decrypt(openssl("-aes-256-cbc", "-pbkdf2", given=plain), *USUAL).stdout == plain


@needs("openssl")
def test_unsalted_data_is_byte_for_byte_the_same():
    theirs = openssl("-aes-256-cbc", "-pbkdf2", "-nosalt", "-a", given=PLAIN)
    assert encrypt(PLAIN, *FORMAT, "--no-salt", "-a") == theirs
    assert decrypt(theirs, *FORMAT, *USUAL, "--no-salt", "-a").stdout == PLAIN


@needs("openssl")
def test_a_given_salt_works_with_and_without_the_header():
    bare = openssl("-aes-256-cbc", "-pbkdf2", "-S", SALT, given=PLAIN)
    headed = b"Salted__" + bytes.fromhex(SALT) + bare
    assert encrypt(PLAIN, *FORMAT, "--salt", SALT, "--no-header") == bare
    assert encrypt(PLAIN, *FORMAT, "--salt", SALT) == headed
    for data in (bare, headed):
        assert decrypt(data, *FORMAT, *USUAL, "--salt", SALT).stdout == PLAIN
    assert SALT in refused(headed, *USUAL, "--salt", "ff" * 8, status=2)
    assert "--no-salt" in refused(bare, *FORMAT, *USUAL)


def test_other_salt_sizes():
    data = encrypt(PLAIN, *FORMAT, "--salt-size", 16)
    assert decrypt(data, *USUAL, "--salt-size", 16).stdout == PLAIN
    assert decrypt(data[24:], *FORMAT, *USUAL, "--salt", data[8:24].hex()).stdout == PLAIN


def test_each_file_gets_its_own_salt():
    assert encrypt(PLAIN, *FORMAT)[8:16] != encrypt(PLAIN, *FORMAT)[8:16]


@pytest.mark.parametrize(("width", "ending"), [(64, b"\r\n"), (76, b"\n"), (5, b"\n"), (10**6, b"")])
def test_base64_in_any_layout(width, ending):
    text = base64.b64encode(encrypt(PLAIN, *FORMAT))
    lines = ending.join(text[at : at + width] for at in range(0, len(text), width))
    assert decrypt(lines, *USUAL).stdout == PLAIN


def test_reading_says_once_that_nothing_is_checked():
    for name in ("a.enc", "b.enc"):
        write(name, encrypt(PLAIN, *FORMAT))
    assert with_passphrase("decrypt", *USUAL, "a.enc", "b.enc").messages.count("no integrity check") == 1
    assert "no integrity check" in with_passphrase("verify", "a.enc", status=1, runner=refusal)


def test_a_wrong_passphrase_or_truncation_leaves_no_file():
    data = encrypt(PLAIN, *FORMAT, "--salt", SALT)
    assert "wrong passphrase" in refused(data, *USUAL, "-o", "out", passphrase="wrong")
    assert "truncated" in refused(data[:-3], *USUAL, "-o", "out")
    assert "bad padding" in refused(data[:-16], *USUAL, "-o", "out")
    assert "truncated" in refused(data[:12], *USUAL, "-o", "out")
    assert listing() == []


def test_a_range():
    assert decrypt(encrypt(PLAIN, *FORMAT), *USUAL, "--offset", 500, "--length", 33).stdout == PLAIN[500:533]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--kdf scrypt", "pbkdf2-DIGEST:COUNT"),
        ("--kdf evp-md5:3", "pbkdf2-DIGEST:COUNT"),
        ("--kdf evp-sha265", "sha256"),
        ("--kdf pbkdf2-sha1:0", "iterations"),
        ("--kdf pbkdf2-md2:1", "isn't available"),
        ("--no-header", "--salt"),
        ("--no-salt --salt 00", "excludes"),
        ("--salt 0011 --salt-size 8", "--salt-size"),
        ("--salt-size 65", "1 to 64"),
        ("-c camellia-128-cbc", "does not support"),
    ],
)
def test_usage_errors(options, words):
    assert words in with_passphrase("encrypt", *FORMAT, *options.split(), status=2, runner=refusal)


def test_a_key_is_sent_to_raw():
    assert "--raw" in refusal("decrypt", "-K", KEY, given=encrypt(PLAIN, *FORMAT), status=2)


def test_inspect():
    found = facts(encrypt(PLAIN, *FORMAT, "--salt", SALT, "-a"))
    assert (found["format"], found["armored"], found["salt"], found["authenticated"]) == ("openssl", True, SALT, False)


def test_convert():
    assert converted("old.enc", encrypt(prose(700_000), *FORMAT, "-c", "idea", "--kdf", "evp-md5")) == prose(700_000)
    assert listing() == ["old.enc", "old.lnc"]
