"""Jasypt, against values that Jasypt wrote, and its derivations written with hashlib and cryptography."""

import base64
import hashlib
import json
import re

import pytest
from conftest import ROOT, listing, noise, refusal, run, write
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from foreign import PASSPHRASE, converted, decrypt, encrypt, facts, prose, refused, with_passphrase

FORMAT = ("--format", "jasypt")
DES = ("--kdf", "PBEWithMD5AndDES")
BOUNCY = ("--kdf", "PBEWithSHA256And256BitAES-CBC-BC")
SALT = bytes(range(8))
SECRET = b"jdbc-password-2009"
LINES = (ROOT / "tests" / "cli" / "jasypt_values.tsv").read_text(encoding="utf-8").splitlines()
VALUES = [line.split("\t") for line in LINES if not line.startswith("#")]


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
        (DES, des_key, 1000),
        (("--kdf", "pbkdf1-md5:20"), des_key, 20),
        (("-c", "3des"), triple_des_key, 1000),
        (("--kdf", "sunjce-3des-md5:19"), triple_des_key, 19),
    ],
)
def test_both_ways(options, derive, count, size):
    plain = prose(size)
    assert decrypt(SALT + java(plain, derive, count=count), *FORMAT, *options).stdout == plain
    ours = encrypt(plain, *FORMAT, *options)
    assert ours[8:] == java(plain, derive, ours[:8], count)


@pytest.mark.parametrize(("algorithm", "generator", "passphrase", "value"), VALUES, ids=lambda text: text[:32])
def test_what_jasypt_wrote_opens_from_the_passphrase_alone(algorithm, generator, passphrase, value):
    done = decrypt(f"ENC({value})".encode(), "--strict", passphrase=passphrase)
    assert done.stdout == SECRET
    assert algorithm == "PBEWithMD5AndDES" or f"--kdf {algorithm}:1000" in done.messages
    told = re.search("these options fit: (.*)|$", done.messages)[1] or ""
    assert ("--jasypt-iv" in told) == (generator == "RandomIvGenerator" and "HMAC" not in algorithm)
    assert decrypt(value.encode(), *FORMAT, *told.split(), passphrase=passphrase).stdout == SECRET


@pytest.mark.parametrize(
    ("algorithm", "value"),
    [(name, value) for name, iv, key, value in VALUES if key == PASSPHRASE and ("HMAC" in name or iv[:2] == "No")],
    ids=lambda text: text[:32],
)
def test_writing_gives_the_bytes_of_jasypt(algorithm, value):
    theirs = base64.b64decode(value)
    salt = theirs[: 16 if "AES" in algorithm else 8]
    iv = theirs[16:32] if "HMAC" in algorithm else b""
    options = ("--kdf", algorithm, "--salt", salt.hex(), *(("--iv", iv.hex()) if iv else ()))
    assert encrypt(SECRET, *FORMAT, *options) == salt + theirs[len(salt + iv) :]


def test_an_aes_value_carries_a_fresh_iv():
    values = [encrypt(SECRET, *FORMAT, "--kdf", "PBEWithHMACSHA512AndAES_256") for _ in range(2)]
    assert values[0][16:32] != values[1][16:32]
    assert decrypt(values[0], *FORMAT).stdout == SECRET


def test_lucky_padding_does_not_pass_for_a_value():
    # Under this key it is noise that ends in valid padding, as one wrong passphrase in 256 gives.
    data = SALT + java(noise(15))
    write("value.enc", b"ENC(%s)" % base64.b64encode(data))
    assert "wrong passphrase" in with_passphrase("decrypt", "value.enc", status=1, runner=refusal)
    assert listing() == ["value.enc"]
    assert "looks random" in refused(data, *FORMAT)
    assert decrypt(data, *FORMAT, "--accept-doubtful").stdout == noise(15)


def test_the_passphrase_is_normalised_as_jasypt_does():
    options = (*FORMAT, "--kdf", "PBEWithSHA1AndDESede", "--salt", SALT.hex())
    data = encrypt(SECRET, *options, passphrase="p\u00e4ss")
    assert encrypt(SECRET, *options, passphrase="pa\u0308ss") == data
    assert "isn't ASCII" in with_passphrase("encrypt", *options, passphrase="p\u00e4ss").messages
    done = decrypt(data, *FORMAT, passphrase="pa\u0308ss")
    assert done.stdout == SECRET and "NFC" in done.messages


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
    assert done.stdout == SECRET and done.messages == ""
    found = facts(text)
    assert (found["format"], found["armored"], found["salt"]) == ("jasypt", True, SALT.hex())


def test_base64_is_written_on_one_line():
    plain = prose(500)
    assert encrypt(plain, *FORMAT, *DES, "-a", "--salt", SALT.hex()) == base64.b64encode(SALT + java(plain)) + b"\n"


def test_a_fixed_salt_that_is_not_stored():
    assert encrypt(SECRET, *FORMAT, *DES, "--salt", SALT.hex(), "--no-header") == java(SECRET)
    for data in (java(SECRET), SALT + java(SECRET), base64.b64encode(java(SECRET))):
        assert decrypt(data, *FORMAT, "--salt", SALT.hex()).stdout == SECRET
    assert decrypt(base64.b64encode(java(b"pin")), *FORMAT, "--salt", SALT.hex()).stdout == b"pin"


def test_the_layout_of_the_random_iv_generator():
    data = SALT + noise(8) + java(SECRET)
    assert decrypt(data, *FORMAT, "--jasypt-iv").stdout == SECRET
    assert "--jasypt-iv" not in decrypt(SALT + java(SECRET), *FORMAT).messages
    assert encrypt(SECRET, *FORMAT, *DES, "--jasypt-iv", "--salt", SALT.hex())[16:] == java(SECRET)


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
        ("", "--kdf PBEWithMD5AndDES"),
        ("-c idea", "PBEWithMD5AndDES"),
        ("-c des --kdf sunjce-3des-md5", "3des"),
        ("-c PBEWithMD5AndDES", "--kdf"),
        ("--kdf PBEWithMD5AndIDEA", "PBEWithSHA1AndDESede"),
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


def bouncy_castle(plain, stored_iv=b"", is_used=False):
    """RFC 7292's derivation gives the key and an IV. From version 1.80 a stored IV takes that one's place."""
    salt = noise(16)
    password = (PASSPHRASE + "\0").encode("utf-16-be")

    def derived(purpose):
        state = bytes([purpose]) * 64 + salt * 4 + (password * 3)[:64]
        for _ in range(1000):
            state = hashlib.sha256(state).digest()
        return state

    fill = 16 - len(plain) % 16
    cipher = Cipher(algorithms.AES(derived(1)), modes.CBC(stored_iv if is_used else derived(2)[:16]))
    return base64.b64encode(salt + stored_iv + cipher.encryptor().update(plain + bytes([fill] * fill)))


FORMS = [((), b"", False), (("--jasypt-iv",), noise(16, 1), False), (("--jasypt-iv-used",), noise(16, 1), True)]


@pytest.mark.parametrize(("option", "iv", "is_used"), FORMS, ids=["none", "skipped", "used"])
def test_each_form_of_bouncy_castle_is_read_kept_and_written(option, iv, is_used):
    secrets = [b"pin", SECRET, b"exactly 16 bytes", b"a secret of more than two whole blocks", b"sa"]
    config = b"".join(b"key=ENC(%b)\n" % bouncy_castle(secret, iv, is_used) for secret in secrets)
    for stated in ((), BOUNCY, (*BOUNCY, *option)):
        assert decrypt(config, "--embedded", *stated).stdout == b"".join(b"key=%b\n" % secret for secret in secrets)
    assert decrypt(bouncy_castle(SECRET, iv, is_used), *FORMAT).stdout == SECRET

    def is_of_that_form(value, secret):
        return value == bouncy_castle(secret, base64.b64decode(value)[16:32] if iv else b"", is_used)

    assert is_of_that_form(encrypt(SECRET, *FORMAT, *BOUNCY, *option, "-a", "--salt", noise(16).hex()).strip(), SECRET)
    renewal = ("--embedded", "--new-passphrase-env", "PASS", "--new-salt", noise(16).hex())
    values = re.findall(rb"ENC\((.*)\)", with_passphrase("convert", *renewal, given=config).stdout)
    assert len(values) == len(secrets) and all(map(is_of_that_form, values, secrets))


@pytest.mark.parametrize("stated", [(), DES])
def test_a_record_may_start_with_binary_data(stated):
    record = noise(8) + prose(100)
    assert decrypt(SALT + java(record), *FORMAT, *stated).stdout == record


def test_a_file_that_only_starts_as_text_keeps_its_first_block():
    table = b"GOBJ\nMETADATA\r\n\x1a" + b"".join(b"%c\0\0\0" % at for at in range(256))
    assert decrypt(SALT + java(table), *FORMAT, *DES).stdout == table


def test_no_binary_value_of_a_column_loses_a_block_by_luck():
    rows = [noise(16, row).replace(b"\0", b"\1") + b"account holder %d" % row for row in range(4000)]
    salts = [noise(8, len(rows) + row) for row in range(len(rows))]
    values = b"\n".join(base64.b64encode(salt + java(row, salt=salt, count=1)) for salt, row in zip(salts, rows))
    done = decrypt(values, "--lines", "-0", *FORMAT, "--kdf", "PBEWithMD5AndDES:1", "--accept-doubtful")
    assert done.stdout.split(b"\0")[:-1] == rows and done.messages.count("disagree") == 1


@pytest.mark.parametrize("algorithm", ["PBEWithMD5AndDES:9", "PBEWithHMACSHA512AndAES_256:9", "PBEWithSHA1AndDESede:9"])
def test_a_column_in_lanes_is_the_same_as_its_values_alone(algorithm):
    rows = [b"customer %d" % row for row in range(300)]
    options = (*FORMAT, "--kdf", algorithm)
    values = encrypt(b"\n".join(rows), "--lines", *options, "-j", "3")
    assert len(set(value[:10] for value in values.split())) == len(rows)
    for way in (("-j", "1", "--isa", "portable"), ("-j", "3")):
        assert decrypt(values, "--lines", *options, *way).stdout.splitlines() == rows
    assert decrypt(values.split()[-1], *options).stdout == rows[-1]
    assert "values all failed" in refused(values, "--lines", *options, passphrase="wrong")


def test_list_names_every_algorithm():
    names = json.loads(run("list", "--json").stdout)["jasypt_algorithms"]
    assert {name for name, *_ in VALUES} <= set(names) <= set(run("list").stdout.decode().split())
