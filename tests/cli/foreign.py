"""What the tests of other tools' formats share."""

import hashlib
import json
import random
import shutil
import subprocess

import pytest
from conftest import KEY, noise, refusal, run, write
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

PASSPHRASE = "correct horse"


def needs(tool):
    return pytest.mark.skipif(shutil.which(tool) is None, reason=f"{tool} is not installed")


def peer(*args, given=b""):
    done = subprocess.run(list(map(str, args)), input=given, capture_output=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def prose(size, seed=0):
    words = ("the", "ledger", "of", "a", "harbour", "was", "kept", "in", "Winter,", "and", "1987", "invoices.\n")
    return " ".join(random.Random(seed).choices(words, k=size)).encode()[:size]


def with_passphrase(command, *args, passphrase=PASSPHRASE, runner=run, env=None, **options):
    return runner(command, "--passphrase-env", "PASS", *args, env={"PASS": passphrase, **(env or {})}, **options)


def encrypt(plain, *args, **options):
    return with_passphrase("encrypt", *args, given=plain, **options).stdout


def decrypt(data, *args, **options):
    return with_passphrase("decrypt", *args, given=data, **options)


def decrypt_file(data, *args, **options):
    """From a file, which unlike a pipe has a size and can be read twice."""
    return with_passphrase("decrypt", write("input.bin", data), "-o", "-", *args, **options)


def refused(data, *args, status=1, **options):
    return with_passphrase("decrypt", *args, given=data, status=status, runner=refusal, **options)


def facts(data):
    [report] = json.loads(run("inspect", "--json", write("inspected.bin", data), status=None).stdout)
    assert ("error" in report) == (report["format"] in ("plain", "random")), report
    return report


def converted(name, data, *args):
    """The plaintext of the sealed file that convert makes."""
    path = write(name, data)
    with_passphrase("convert", path, "--new-key", KEY, *args)
    return run("decrypt", "-K", KEY, path.with_suffix(".lnc"), "-o", "-").stdout


def mcrypt_file(plain, algorithm=b"rijndael-128"):
    salt, iv = noise(20, 1), noise(16, 2)
    key = hashlib.sha1(salt + PASSPHRASE.encode()).digest()[:16]
    body = plain + hashlib.sha1(plain).digest()
    used = len(body) % 16
    encrypted = Cipher(algorithms.AES(key), modes.CBC(iv)).encryptor().update(body + bytes(15 - used) + bytes([used]))
    return b"\0m\x03\x40" + algorithm + b"\0\x10\0cbc\0mcrypt-sha1\0\x15" + salt + b"sha1\0" + iv + encrypted


def flipped(data, index, mask=1):
    changed = bytearray(data)
    changed[index] ^= mask
    return bytes(changed)
