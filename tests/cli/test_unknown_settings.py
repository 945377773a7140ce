"""inspect with a key and raw ciphertext: the options that it prints must give the right bytes."""

import base64
import gzip
import json
import random

import pytest
from conftest import noise, run, write
from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from foreign import prose

# A key size and a block size.
CIPHERS = {
    **{"aes-128": (16, 16), "aes-256": (32, 16), "3des": (24, 8), "des": (8, 8), "blowfish": (20, 8)},
    **{"idea": (16, 8), "cast5": (16, 8), "twofish": (32, 16), "rijndael-256": (32, 32), "rc2": (16, 8)},
}
PADDINGS = ["pkcs5", "pkcs5", "zero", "iso7816", "x923", "iso10126", "cs1", "cs3"]


def inspected(blob, key, status=0):
    [row] = json.loads(run("inspect", "--json", "-k", write("key", key), write("blob", blob), status=status).stdout)
    return row


def opened(blob, key):
    row = inspected(blob, key)
    assert "options" in row, row
    return run("decrypt", "-k", "key", *row["options"], "blob", "-o", "-").stdout


def aes_cbc(plain, key, iv):
    padder = padding.PKCS7(128).padder()
    return Cipher(algorithms.AES(key), modes.CBC(iv)).encryptor().update(padder.update(plain) + padder.finalize())


@pytest.mark.heavy
@pytest.mark.parametrize("seed", range(60))
def test_the_options_give_the_right_bytes(seed):
    choose = random.Random(seed).choice
    cipher = choose(list(CIPHERS))
    size, block = CIPHERS[cipher]
    mode = choose(["cbc", "cbc", "cbc", "ecb", "ctr", "cfb", "cfb8", "ofb"])
    text = prose(choose([70, 96, 333, 5000]), seed)
    plain = choose([text, text, f"café {text.decode()} été".encode(), gzip.compress(text, mtime=0)])
    pad = choose(PADDINGS if mode in ("cbc", "ecb") else ["none", "none", "pkcs5"])
    if plain[0] == 0x1F and pad != "none":
        pad = "pkcs5" if mode in ("cbc", "ecb") else "none"
    form = choose(["hex", "base64", "raw"])
    secret = noise(size, seed)
    key = {"hex": secret.hex(), "base64": base64.b64encode(secret), "raw": base64.b85encode(secret)[:size]}[form]
    iv = choose([["--iv-prefix"], ["--iv", "00" * block], ["--iv", "key"]]) if mode != "ecb" else []
    options = ["-c", cipher, "-m", mode, "-p", pad, *iv, "--encoding", choose(["binary", "base64", "hex"])]
    blob = run("encrypt", "--raw", "-k", write("key", key), "--key-encoding", form, *options, given=plain).stdout
    assert opened(blob, key) == plain, options


@pytest.mark.parametrize("size", [200, 1_300_001])
def test_blobs_from_another_library(size):
    key, iv, plain = noise(32), noise(16, 1), prose(size)
    assert opened(base64.encodebytes(iv + aes_cbc(plain, key, iv)), key.hex()) == plain
    assert opened(iv[:12] + AESGCM(key).encrypt(iv[:12], plain, None), key.hex()) == plain
    assert opened(Cipher(algorithms.ARC4(key), None).encryptor().update(plain), key.hex()) == plain


def test_a_tag_proves_the_settings_of_a_random_plaintext():
    key, iv = noise(16), noise(12, 1)
    assert opened(iv + AESGCM(key).encrypt(iv, noise(99, 2), None), key.hex()) == noise(99, 2)


def test_a_column():
    key, rows = noise(16), [prose(size) for size in (5, 40, 12)]
    column = b"".join(base64.b64encode(aes_cbc(row, key, bytes(16))) + b"\n" for row in rows)
    assert opened(column, key.hex()).splitlines() == b"\n".join(rows).splitlines()


@pytest.mark.parametrize("iv", [noise(16, 1), b"1234567890123456", b"ABCDEFGHIJKLMNOP"])
def test_an_unknown_iv_is_owned_up_to(iv):
    assert "IV" in inspected(aes_cbc(prose(300), noise(16), iv), noise(16).hex())["caveat"]


def test_the_key_as_iv_is_not_shown():
    key = noise(16)
    row = inspected(aes_cbc(prose(300), key, key), key.hex())
    assert "key" in row["options"] and key.hex() not in json.dumps(row) and "caveat" not in row


@pytest.mark.parametrize("seed", range(6))
def test_a_wrong_key_finds_nothing(seed):
    ecb = Cipher(algorithms.AES(noise(16)), modes.ECB()).encryptor().update(bytes(800))
    for blob in (aes_cbc(prose(40), noise(16), bytes(16)), ecb):
        assert "options" not in inspected(blob, noise(16, seed + 1).hex(), status=1)


@pytest.mark.parametrize("iv", [["--iv-prefix"], ["--iv", "00" * 8], ["--iv", "key"]])
@pytest.mark.parametrize("mode", ["cbc", "cfb8"])
def test_a_heading_is_not_taken_for_a_stored_iv(mode, iv):
    numbers = random.Random(1)
    table = b"id,card,amount\n" + b"".join(b"%d,%d,0.50\n" % (row, numbers.getrandbits(52)) for row in range(200))
    blob = run("encrypt", "--raw", "-c", "cast5", "-m", mode, *iv, "-K", noise(16).hex(), given=table).stdout
    assert opened(blob, noise(16).hex()) == table


def test_one_of_several_keys_is_found_through_a_pipe():
    blob = aes_cbc(prose(300), noise(16), bytes(16))
    keys = [word for seed in (1, 0, 2) for word in ("-k", write(f"key{seed}", noise(16, seed).hex()))]
    [row] = json.loads(run("inspect", "--json", *keys, given=blob).stdout)
    assert row["opened_by"] == "key0" and run(*row["command"].split()[1:], given=blob).stdout == prose(300)


def test_a_typed_key_is_not_shown():
    done = run("inspect", "-K", noise(16).hex(), given=aes_cbc(prose(300), noise(16), bytes(16)))
    assert b"-c aes-128 -m cbc" in done.stdout and noise(16).hex() not in done.stdout.decode() + done.messages


def test_a_text_key_with_a_line_end_is_refused():
    blob = aes_cbc(prose(300), b"sixteen letters!", bytes(16))
    assert "line end" in inspected(blob, "sixteen letters!\n", status=2)["error"]
