"""Every format, in every encoding, with every kind of damage, through every command that reads.

A run must give the right bytes, or fail with nothing written and nothing lost.
"""

import base64
import functools
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pytest
from conftest import KEY, listing, run, write
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from foreign import PASSPHRASE, mcrypt_file, peer, prose

TEXT = prose(140_000)  # three chunks, in the formats that have them
BY_KEY = (("-K", KEY), ("-K", KEY[::-1]))
BY_PASSPHRASE = (("--passphrase-env", "RIGHT"), ("--passphrase-env", "WRONG"))
ENV = {"RIGHT": PASSPHRASE, "WRONG": "another horse"}


@functools.cache
def age_identity(which):
    return run("keygen", "--format", "age").stdout


@functools.cache
def private_key():
    return rsa.generate_private_key(65537, 2048)


def pkcs8(form, protection):
    return private_key().private_bytes(form, serialization.PrivateFormat.PKCS8, protection)


def ours(*options, secret):
    return lambda armor: run("encrypt", *options, *secret[0], *["-a"] * armor, given=TEXT, env=ENV).stdout


def by_age(armor):
    recipient = re.search(rb"age1\w+", age_identity("right"))[0].decode()
    return run("encrypt", "-r", recipient, *["-a"] * armor, given=TEXT).stdout


def by_gpg(armor):
    with tempfile.TemporaryDirectory() as home:
        alone = ("--homedir", home, "--batch", "--no-autostart", "--pinentry-mode", "loopback")
        options = ("--passphrase", PASSPHRASE, "--s2k-count", "65536", "-z", "0", *["-a"] * armor)
        return peer("gpg", *alone, *options, "-c", given=TEXT)


def by_cms(armor):
    form = ("-outform", "PEM" if armor else "DER")
    return peer("openssl", "cms", "-encrypt", "-binary", "-aes128", "-pwri_password", PASSPHRASE, *form, given=TEXT)


def in_cbc(_armor):
    """The IV is fixed. Under one in 256, a wrong key gives good padding, and the result passes as a random file."""
    iv = bytes(range(16))
    return iv + peer("openssl", "enc", "-aes-256-cbc", "-K", KEY, "-iv", iv.hex(), given=TEXT)


def by_pkcs8(armor):
    form = serialization.Encoding.PEM if armor else serialization.Encoding.DER
    return pkcs8(form, serialization.BestAvailableEncryption(PASSPHRASE.encode()))


@dataclass(frozen=True)
class Format:
    make: Callable[[bool], bytes]
    secrets: tuple  # the right one and a wrong one
    options: tuple = ()
    checked: bool = True
    armor: bool = False  # of its own
    plain: Callable[[], bytes] = lambda: TEXT


OPENSSL = ("-c", "aes-256-cbc", "--kdf", "evp-sha256")
JASYPT = ("--format", "jasypt", "--kdf", "PBEWithMD5AndDES")
CBC, GCM = (("--raw", "-c", "aes-256", "-m", mode, "--iv-prefix") for mode in ("cbc", "gcm"))
FORMATS = {
    "sealed": Format(ours(secret=BY_KEY), BY_KEY),
    "age": Format(by_age, (("-i", "right"), ("-i", "wrong")), armor=True),
    "openpgp": Format(by_gpg, BY_PASSPHRASE, armor=True),
    "mcrypt": Format(lambda _: mcrypt_file(TEXT), BY_PASSPHRASE),
    "gcm": Format(ours(*GCM, secret=BY_KEY), BY_KEY, GCM),
    "openssl": Format(ours("--format", "openssl", *OPENSSL, secret=BY_PASSPHRASE), BY_PASSPHRASE, OPENSSL, False),
    "jasypt": Format(ours(*JASYPT, "--encoding", "binary", secret=BY_PASSPHRASE), BY_PASSPHRASE, JASYPT, False),
    "raw": Format(in_cbc, BY_KEY, CBC, False),
    "cms": Format(by_cms, BY_PASSPHRASE, checked=False, armor=True),
    "pkcs": Format(
        by_pkcs8,
        BY_PASSPHRASE,
        checked=False,
        armor=True,
        plain=lambda: pkcs8(serialization.Encoding.PEM, serialization.NoEncryption()),
    ),
}
ENCODINGS = ["binary", "base64", "hex", "armor", "utf-16"]
DAMAGES = ["intact", "flipped", "cut", "zeros", "stray", "text after", "wrong secret"]


@functools.cache
def encoded(name, encoding):
    format = FORMATS[name]
    if format.armor and encoding in ("armor", "utf-16"):
        return format.make(True)
    data = format.make(False)
    return {"binary": data, "hex": data.hex().encode() + b"\n"}.get(encoding, base64.encodebytes(data))


def damaged(data, damage, encoding):
    middle = len(data) // 2
    if damage == "flipped":
        at = middle - (encoding != "binary" and data[middle] == ord("\n"))
        return data[:at] + (b"1" if data[at] != ord("1") else b"2") + data[at + 1 :]
    return {
        "cut": data[:middle],
        "zeros": data + bytes(515),  # whole blocks would end in good padding once in 256 times
        "stray": data[:middle] + b"*" + data[middle:],
        "text after": data + b"The other copy is in the safe.\n",
    }.get(damage, data)


def saved(data, encoding):
    return data.replace(b"\n", b"\r\n").decode().encode("utf-16") if encoding == "utf-16" else data


class Case:
    def __init__(self, name, encoding, damage):
        self.format, self.damage = FORMATS[name], damage
        self.plain = self.format.plain()
        self.data = saved(damaged(encoded(name, encoding), damage, encoding), encoding)
        self.options = (*self.format.options, *self.format.secrets[damage == "wrong secret"])
        if "--raw" in self.options:
            self.options += ("--encoding", encoding if encoding in ("binary", "hex") else "base64")
        for which in ("right", "wrong"):
            write(which, age_identity(which)).chmod(0o600)

    def run(self, *args, **options):
        """Returns what was written to `out`, if anything."""
        write("in", self.data)
        self.done = run(*args, *self.options, status=None, env=ENV, **options)
        self.succeeded = self.done.returncode == 0
        assert self.done.returncode in ((0, 1, 2, 4) if "--remove-input" in args else (0, 1, 4)), self.done.messages
        assert (
            self.succeeded
            or self.done.messages.startswith("lanecrypt: ")
            or (args[0] == "compare" and self.done.stdout)
        )
        assert not self.succeeded or self.damage not in ("flipped", "cut", "stray", "wrong secret"), args
        assert set(listing()) <= {"in", "out", "plain", "right", "wrong"}
        assert (self.succeeded and "--remove-input" in args) or Path("in").read_bytes() == self.data
        output = Path("out").read_bytes() if Path("out").exists() else None
        Path("out").unlink(missing_ok=True)
        return output


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("name", "encoding", "damage"),
    [
        (name, encoding, damage)
        for name, format in FORMATS.items()
        for encoding in ENCODINGS
        for damage in DAMAGES
        if (encoding != "armor" or format.armor) and (damage != "flipped" or format.checked)
    ],
)
def test_the_right_bytes_or_nothing(name, encoding, damage):
    case = Case(name, encoding, damage)
    output = case.run("decrypt", "in", "-o", "out")
    opens = case.succeeded
    assert opens or damage != "intact", case.done.messages
    assert output == (case.plain if opens else None)

    case.run("decrypt", given=case.data)
    assert case.succeeded == opens, case.done.messages
    assert case.done.stdout == case.plain if opens else case.plain.startswith(case.done.stdout)

    if case.format.checked or name == "pkcs":  # an RSA key shows by itself whether it is whole
        assert case.run("verify", "in") is None and case.succeeded == opens, case.done.messages
    else:
        assert run("verify", "in", *case.options, status=None, env=ENV).returncode != 0

    output = case.run("convert", "in", "-o", "out", "--new-key", KEY)
    assert case.succeeded == opens, case.done.messages
    assert run("decrypt", "-K", KEY, given=output).stdout == case.plain if opens else output is None

    output = case.run("convert", "in", "-o", "out", "--new-key", KEY, "--remove-input")
    assert Path("in").exists() != case.succeeded
    assert not (case.succeeded and damage == "text after")
    assert case.succeeded or damage != "intact" or not case.format.checked, case.done.messages
    assert not case.succeeded or run("decrypt", "-K", KEY, given=output).stdout == case.plain

    case.run("compare", "in", write("plain", case.plain))
    # An equal plaintext settles a doubt about what follows the message.
    assert case.succeeded == opens or (case.succeeded and damage in ("zeros", "text after")), case.done.messages

    if not case.format.options:
        case.run("inspect", "in")
        assert case.succeeded == opens, case.done.messages

    check_salvage(case, name, encoding)


def check_salvage(case, name, encoding):
    if case.damage == "wrong secret" and name in ("openssl", "jasypt", "cms"):
        # Under one salt in 256 the padding is good. Salvage accepts doubts, so the noise then draws only a warning.
        done = run("decrypt", "--salvage", write("in", case.data), "-o", "out", *case.options, status=None, env=ENV)
        assert done.returncode in (1, 4) or (done.returncode == 0 and "warning" in done.messages), done.messages
        return
    output = case.run("decrypt", "--salvage", "in", "-o", "out") or b""
    assert not case.succeeded or output == case.plain
    assert case.succeeded or case.damage != "intact", case.done.messages
    if name in ("sealed", "age"):
        assert len(output) <= len(case.plain) or not output[len(case.plain) :].strip(b"\0")
        assert all(byte in (0, wanted) for byte, wanted in zip(output, case.plain))
    # A key is of no use in part.
    if case.damage != "wrong secret" and name != "pkcs":
        assert output[:4000] == case.plain[:4000], case.done.messages
    if name == "sealed" and case.damage in ("zeros", "text after"):
        assert output == case.plain, case.done.messages
    if name == "sealed" and case.damage == "stray" and encoding not in ("binary", "hex"):
        assert output == case.plain, case.done.messages
