"""The presets that only read: Laravel, CodeIgniter, SQL Server, DCPcrypt and the des command."""

import base64
import ctypes
import ctypes.util
import hashlib
import hmac
import json
from pathlib import Path

import pytest
from conftest import listing, noise, refusal, run, write
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from test_applications import LETTERS, PLAIN, aes, mcrypt_encrypt, padded

pytestmark = pytest.mark.filterwarnings("ignore:.*TripleDES")
NEW = ("--new-cipher", "aes-256-gcm", "--new-iv-prefix", "--new-key", "ab" * 32)


def b64(data):
    return base64.b64encode(data).decode()


def using(preset, *options):
    return ("--preset", preset, "--passphrase-env", "S", *options)


def opened(secret, options, message, command="decrypt"):
    given = message.encode() if isinstance(message, str) else message
    return run(command, *options, given=given, env={"S": secret}).stdout


def refused(secret, options, message, status, command="decrypt"):
    output = ("-o", "out") if command == "decrypt" else ()
    return refusal(command, *options, write("in", message), *output, env={"S": secret}, status=status)


def check_everywhere(secret, options, value, plain):
    """As one message, in a column, through convert, and from a list of passphrases."""
    assert opened(secret, options, value + "\n") == plain
    assert opened(secret, (*options, "--lines"), f"{value}\n\n{value}\n") == b"%b\n\n%b\n" % (plain, plain)
    new = opened(secret, (*options, "--column", "a", *NEW, "--new-encoding", "base64"), f"a\n{value}\n", "convert")
    new = base64.b64decode(new.split()[1])
    assert AESGCM(b"\xab" * 32).decrypt(new[:12], new[12:], None) == plain
    listed = (*options[:2], "--passphrases", write("known", f"one\n{secret}\nthree\n"), *options[4:])
    assert opened("", listed, value) == plain
    assert run("decrypt", *options, "--lines", given=value.encode(), env={"S": "wrong"}, status=None).returncode in (
        1,
        4,
    )


def laravel(key, iv, ciphertext, tag=b""):
    fields = {"iv": b64(iv), "value": b64(ciphertext)}
    mac = "" if tag else hmac.new(key, "".join(fields.values()).encode(), "sha256").hexdigest()
    return b64(json.dumps({**fields, "mac": mac, "tag": b64(tag)}).replace("/", "\\/").encode())


@pytest.mark.parametrize("size", [16, 32])
@pytest.mark.parametrize("mode", ["cbc", "gcm"])
def test_laravel(size, mode):
    key = noise(size)

    def value(plain, damage=b""):
        if mode == "cbc":
            return laravel(key + damage, noise(16), aes(key, modes.CBC(noise(16)), padded(plain)))
        sealed = AESGCM(key).encrypt(noise(12), plain, damage)
        return laravel(key, noise(12), sealed[:-16], sealed[-16:])

    secret, options = "base64:" + b64(key), using("laravel")
    check_everywhere(secret, options, value(PLAIN), PLAIN)
    assert opened(secret, options, value(b's:7:"a";\xc3\xa9"x";')) == b'a";\xc3\xa9"x'
    for kept in (b's:2:"abc";', b'a:1:{i:0;s:1:"x";}', b"i:5;", b's:";', b"s", noise(40)):
        assert opened(secret, options, value(kept)) == kept
    opened(secret, options, value(PLAIN), "verify")
    assert "fails" in refused(secret, options, value(PLAIN, b"x"), 4, "verify")
    assert "Laravel's JSON" in refused(secret, options, b64(b'{"iv": 5, "value": null}'), 1)


@pytest.mark.parametrize(
    ("cipher", "pad_to", "key"),
    [("rijndael-256", 32, LETTERS[:32]), ("rijndael-256", 16, LETTERS[:16]), ("rijndael-128", 16, LETTERS[:20])],
)
def test_laravel_with_mcrypt(cipher, pad_to, key):
    value = laravel(key.encode(), *mcrypt_encrypt(cipher, "cbc", key, padded(b's:5:"hello";', pad_to)))
    assert opened(key, using("laravel"), value) == b"hello"


def test_the_first_laravel_left_the_iv_out_of_its_mac():
    key = LETTERS[:32]
    iv, value = map(b64, mcrypt_encrypt("rijndael-256", "cbc", key, padded(b's:5:"hello";', 32)))
    mac = hmac.new(key.encode(), value.encode(), "sha256").hexdigest()
    message = b64(json.dumps({"iv": iv, "value": value, "mac": mac}).encode())
    assert opened(key, using("laravel"), message) == b"hello"
    assert "the IV of this early" in refused(key, using("laravel"), message, 1, "verify")


def hex_digest(name, data):
    return hashlib.new(name, data).hexdigest().encode()


@pytest.mark.parametrize(
    ("cipher", "mode", "block", "digest"),
    [
        ("rijndael-256", "cbc", 32, "sha1"),
        ("rijndael-256", "ecb", 32, "sha1"),
        ("rijndael-128", "cbc", 16, "md5"),
        ("blowfish", "cfb", 8, "sha1"),
        ("tripledes", "nofb", 8, "sha1"),
        ("cast-128", "ncfb", 8, "sha1"),
        ("arcfour", "stream", 0, "sha1"),
    ],
)
def test_codeigniter(cipher, mode, block, digest):
    key = hex_digest("md5", b"the secret")
    message = noise(block) + mcrypt_encrypt(cipher, mode, key.decode())[1]
    value = b64(bytes((a + b) % 256 for a, b in zip(message, hex_digest(digest, key) * 9)))
    given = () if (cipher, mode) == ("rijndael-256", "cbc") else ("-c", cipher, "-m", mode, "--kdf", digest)
    check_everywhere("the secret", using("codeigniter2", *given), value, PLAIN)


def test_codeigniter_without_mcrypt():
    pairs = bytes(byte for a, b in zip(hex_digest("sha1", b"x") * 2, PLAIN) for byte in (a, a ^ b))
    mask = hex_digest("sha1", hex_digest("md5", b"the secret")) * 9
    check_everywhere("the secret", using("codeigniter2"), b64(bytes(a ^ b for a, b in zip(pairs, mask))), PLAIN)


# What real servers gave. The first two are from stackoverflow.com/questions/21684733, and the others, the last with an
# authenticator, from the README of github.com/MTRnD-org/SQLServerCrypto.
SQL_SERVER = [
    ("hello", "01000000AA959FFB3A8E4B06B734051437E198C8B72000A058ACE91D617123DA102287EB", "world".encode("utf-16le")),
    (
        "Radames",
        "02000000266AD4F387FA9474E825B013B0232E73A398A5F72B79BC90D63BD1E45AE3AA5518828D187125BECC285D55FA7CAFED61",
        b"LetTheSunShining",
    ),
    ("password1234", "010000003296649D6782CFD72B8145A07F2C7D7FE3D8B80CF48DA419E94FABC90EEB928D", b"Hello World."),
    (
        "test1234",
        "0100000038C94F7223E0BA2F772B611857F9D45DAF781607CC77F4A856CF08CC"
        "2DB9DF14A0593259CB3A4A2BFEDB485C002CA04B6A98BEB1B47EB107",
        b"Hello world.",
    ),
]


@pytest.mark.parametrize(("secret", "digits", "plain"), SQL_SERVER)
def test_sql_server(secret, digits, plain):
    options, message = using("sqlserver"), bytes.fromhex(digits)
    assert opened(secret, options, message) == opened(secret, options, b64(message)) == plain
    if b"\0" in plain:
        assert opened(secret, (*options, "--lines", "--charset", "utf-16le"), "0x" + digits) == b"world\n"
    else:
        check_everywhere(secret, options, "0x" + digits, plain)
    assert "wrong passphrase" in refused("other", options, message, 4)
    assert "limited its length" in refused(secret, options, message[:-16], 1)
    assert "EncryptByKey" in refused(secret, options, noise(52), 1)
    assert "check" in refused(secret, options, message, 1, "verify")


def dcpcrypt_answers():
    lines = (Path(__file__).parent / "dcpcrypt_answers.txt").read_text().splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


@pytest.mark.parametrize(("cipher", "digest", "mode", "digits"), dcpcrypt_answers())
def test_dcpcrypt_as_it_answered(cipher, digest, mode, digits):
    options = using("dcpcrypt", "-c", cipher, "--kdf", digest, *(("-m", mode) if cipher != "rc4" else ()))
    assert opened("canal fjord", options, bytes.fromhex(digits)) == b"Invoice 1042 is due"


@pytest.mark.parametrize("size", [0, 5, 16, 1023, 1055, 1056, 1057, 300_001])
def test_a_dcpcrypt_stream_ends_in_a_short_block(size):
    plain, key = (LETTERS.encode() * 4000)[:size], hashlib.sha256(b"word").digest()
    iv, whole = aes(key, modes.ECB(), bytes(16)), size // 16 * 16
    blocks = aes(key, modes.CBC(iv), plain[:whole])
    message = blocks + aes(key, modes.CFB((iv + blocks)[-16:]), plain[whole:])
    options = using("dcpcrypt", "-c", "aes", "-m", "cbc", "--kdf", "sha256")
    assert opened("word", options, message) == plain
    if size > 16:
        assert "looks random" in refused("other", options, message, 1)


def test_dcpcrypt_strings():
    key = hashlib.sha1(b"word").digest() + bytes(4)
    value = b64(aes(key, modes.CFB8(aes(key, modes.ECB(), bytes(16))), PLAIN))
    check_everywhere("word", using("dcpcrypt", "-c", "rijndael", "-m", "cfb8", "--kdf", "sha1"), value, PLAIN)
    assert "InitStr" in refused("word", using("dcpcrypt", "-c", "aes"), value, 2)


def des(key, mode, data, direction="encryptor"):
    kind = modes.CBC(bytes(8)) if mode == "cbc" else modes.ECB()
    return getattr(Cipher(algorithms.TripleDES(key * 3), kind), direction)().update(data)


def filled(plain):
    return plain + noise(7 - len(plain) % 8) + bytes([len(plain) % 8])


def libdes_keys(secret, count):
    """OpenSSL still has libdes's functions."""
    keys = [ctypes.create_string_buffer(8) for _ in range(count)]
    library = ctypes.CDLL(ctypes.util.find_library("crypto"))
    (library.DES_string_to_key if count == 1 else library.DES_string_to_2keys)(secret.encode(), *keys)
    return [key.raw for key in keys]


@pytest.mark.parametrize("mode", ["cbc", "ecb"])
@pytest.mark.parametrize("secret", ["abc", "eight ch", "caf\xe9 au lait", LETTERS[:41]])
def test_the_des_command(mode, secret):
    sunos = bytes(b & 127 if b.bit_count() % 2 else b | 128 for b in secret.encode()[:8].ljust(8, b"\0"))
    (single,), (first, second) = libdes_keys(secret, 1), libdes_keys(secret, 2)
    for plain in (b"", PLAIN[:40], PLAIN[:39], PLAIN * 30):
        assert opened(secret, using("sunos-des", "-m", mode), des(sunos, mode, filled(plain))) == plain
        assert opened(secret, using("libdes", "-m", mode), des(single, mode, filled(plain))) == plain
    triple = des(first, mode, des(second, mode, des(first, mode, filled(plain)), "decryptor"))
    assert opened(secret, using("libdes", "-m", mode, "-c", "3des"), triple) == plain


def test_a_folder_of_des_files():
    Path("old").mkdir()
    write("old/feed.des", des(libdes_keys("word", 1)[0], "cbc", filled(PLAIN)))
    write("old/index.txt", "not encrypted")
    run("decrypt", *using("libdes"), "--recursive", "old", env={"S": "word"})
    assert listing("old") == ["feed", "feed.des", "index.txt"] and Path("old/feed").read_bytes() == PLAIN


def test_mistakes_with_the_des_command():
    message = des(libdes_keys("word", 1)[0], "cbc", filled(PLAIN))
    check_everywhere("word", using("libdes"), b64(message), PLAIN)
    assert "it opens with --preset libdes" in refused("word", using("sunos-des"), message, 1)
    assert "whole blocks" in refused("word", using("libdes"), message[:-1], 1)
    assert "cut short" in refused("word", using("libdes"), message[:-8], 1)
    assert (
        run("decrypt", *using("libdes"), "--salvage", given=message[:-9], env={"S": "word"}, status=1).stdout
        == PLAIN[:32]
    )
    assert "leave out --preset" in refusal("encrypt", *using("libdes"), given=PLAIN, env={"S": "word"}, status=2)
