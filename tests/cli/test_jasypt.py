"""Jasypt and Java PBE, against the same derivations written with hashlib and python3-cryptography."""

import base64
import hashlib

import pytest
from conftest import noise, refusal
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from foreign import PASSPHRASE, converted, decrypt, encrypt, facts, prose, refused, with_passphrase

FORMAT = ("--format", "jasypt")
SALT = bytes(range(8))
SECRET = b"jdbc-password-2009"


def des_key(salt, count):
    state = PASSPHRASE.encode() + salt
    for _ in range(count):
        state = hashlib.md5(state).digest()
    return state


def triple_des_key(salt, count):
    halves = [salt[3::-1] if salt[:4] == salt[4:] else salt[:4], salt[4:]]
    for _ in range(count):
        halves = [hashlib.md5(half + PASSPHRASE.encode()).digest() for half in halves]
    return b"".join(halves)


def java(plain, derive=des_key, salt=SALT, count=1000):
    derived = derive(salt, count)
    fill = 8 - len(plain) % 8
    cipher = Cipher(algorithms.TripleDES((derived[:-8] * 3)[:24]), modes.CBC(derived[-8:]))
    return cipher.encryptor().update(plain + bytes([fill] * fill))


@pytest.mark.parametrize("size", [0, 7, 8, 600_001])
@pytest.mark.parametrize(
    ("options", "derive", "count"),
    [
        ((), des_key, 1000),
        (("--kdf", "pbkdf1-md5:20"), des_key, 20),
        (("-c", "3des"), triple_des_key, 1000),
        (("--kdf", "sunjce-3des-md5:19"), triple_des_key, 19),
    ],
)
def test_both_ways(options, derive, count, size):
    plain = noise(size)
    assert decrypt(SALT + java(plain, derive, count=count), *FORMAT, *options).stdout == plain
    ours = encrypt(plain, *FORMAT, *options)
    assert ours[8:] == java(plain, derive, ours[:8], count)


def test_a_salt_with_equal_halves():
    salt = b"abcdabcd"
    assert decrypt(salt + java(SECRET, triple_des_key, salt), *FORMAT, "-c", "3des").stdout == SECRET


@pytest.mark.parametrize("plain", [b"", SECRET, prose(10_000)], ids=len)
@pytest.mark.parametrize("layout", [b"%s", b"%s\r\n", b"ENC(%s)", b"  ENC(%s)\n"])
def test_text_forms_are_recognised(layout, plain):
    text = layout % base64.b64encode(SALT + java(plain))
    assert decrypt(text, *FORMAT).stdout == plain
    assert decrypt(text, *FORMAT, "-a").stdout == plain


def test_enc_is_a_signature():
    text = b"ENC(%s)" % base64.b64encode(SALT + java(SECRET))
    done = decrypt(text)
    assert done.stdout == SECRET and done.messages.count("no integrity check") == 1
    found = facts(text)
    assert (found["format"], found["armored"], found["salt"]) == ("jasypt", True, SALT.hex())


def test_base64_is_written_on_one_line():
    plain = prose(500)
    assert encrypt(plain, *FORMAT, "-a", "--salt", SALT.hex()) == base64.b64encode(SALT + java(plain)) + b"\n"


def test_a_fixed_salt_that_is_not_stored():
    assert encrypt(SECRET, *FORMAT, "--salt", SALT.hex(), "--no-header") == java(SECRET)
    for data in (java(SECRET), SALT + java(SECRET), base64.b64encode(java(SECRET))):
        assert decrypt(data, *FORMAT, "--salt", SALT.hex()).stdout == SECRET
    assert decrypt(base64.b64encode(java(b"pin")), *FORMAT, "--salt", SALT.hex()).stdout == b"pin"


def test_the_layout_of_the_random_iv_generator():
    data = SALT + noise(8) + java(SECRET)
    assert decrypt(data, *FORMAT, "--jasypt-iv").stdout == SECRET
    assert "add --jasypt-iv" in decrypt(data, *FORMAT).messages
    assert "--jasypt-iv" not in decrypt(SALT + java(SECRET), *FORMAT).messages
    assert encrypt(SECRET, *FORMAT, "--jasypt-iv", "--salt", SALT.hex())[16:] == java(SECRET)


def test_bad_data():
    data = SALT + java(SECRET)
    text = base64.b64encode(data)
    assert "wrong passphrase" in refused(data, *FORMAT, passphrase="wrong")
    assert "truncated" in refused(data[:-1], *FORMAT)
    assert "truncated" in refused(data[:5], *FORMAT)
    assert "closing bracket" in refused(b"ENC(" + text)
    assert "trailing data" in refused(b"ENC(%s) ENC(%s)" % (text, text))
    assert "base64" in refused(b"ENC(%s*%s)" % (text[:30], text[30:]))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-c idea", "PBEWithMD5AndDES"),
        ("-c des --kdf sunjce-3des-md5", "3des"),
        ("-m ecb", "cbc"),
        ("--kdf evp-md5", "pbkdf1-md5"),
        ("--salt 0011", "16 hex digits"),
        ("--no-header", "--salt"),
    ],
)
def test_usage_errors(options, words):
    assert words in with_passphrase("encrypt", *FORMAT, *options.split(), status=2, runner=refusal)


def test_convert():
    assert converted("old.enc", SALT + java(SECRET), *FORMAT) == SECRET
