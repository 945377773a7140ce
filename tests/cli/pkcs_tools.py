"""What the tests of CMS messages and key files share."""

import base64
import functools
import tempfile
from pathlib import Path

from conftest import write
from foreign import peer

LEGACY = ("-provider", "default", "-provider", "legacy")
KINDS = {
    "rsa": ("RSA", "-pkeyopt", "rsa_keygen_bits:1024"),
    "ec": ("EC", "-pkeyopt", "ec_paramgen_curve:P-256"),
    "ec384": ("EC", "-pkeyopt", "ec_paramgen_curve:P-384"),
    "ed25519": ("ED25519",),
}


@functools.cache
def answers():
    lines = Path(__file__).with_name("pkcs_answers.tsv").read_text().splitlines()
    return {name: base64.b64decode(text) for name, text in (line.split("\t") for line in lines if line[0] != "#")}


@functools.cache
def key_and_certificate(name):
    key = peer("openssl", "genpkey", "-algorithm", *KINDS[name.split("-")[0]])
    with tempfile.NamedTemporaryFile() as file:
        write(file.name, key)
        return key, peer("openssl", "req", "-x509", "-key", file.name, "-subj", f"/CN={name}")


def person(name):
    """Writes NAME.pem and NAME.crt. The name starts with the kind of key, as in rsa-other."""
    key, certificate = key_and_certificate(name)
    return write(f"{name}.pem", key), write(f"{name}.crt", certificate)


def pem(label, data):
    text = base64.b64encode(data).decode()
    lines = [f"-----BEGIN {label}-----", *(text[at : at + 64] for at in range(0, len(text), 64))]
    return "\n".join([*lines, f"-----END {label}-----\n"]).encode()


def der(tag, *parts):
    body = b"".join(parts)
    size = len(body).to_bytes((len(body).bit_length() + 7) // 8 or 1, "big")
    return bytes([tag]) + (size if len(body) < 128 else bytes([128 + len(size)]) + size) + body


def parts_of(element):
    """The elements inside one of definite length."""

    def split(data):
        start = 2 + max(0, data[1] - 128)
        return start, start + (int.from_bytes(data[2:start], "big") if start > 2 else data[1])

    rest, parts = element[split(element)[0] :], []
    while rest:
        end = split(rest)[1]
        parts.append(rest[:end])
        rest = rest[end:]
    return parts


def part_at(element, *path):
    return part_at(parts_of(element)[path[0]], *path[1:]) if path else element


def replaced(element, path, new):
    """With another element at the end of this path of indices, and every length put right."""
    if not path:
        return new
    parts = parts_of(element)
    parts[path[0]] = replaced(parts[path[0]], path[1:], new)
    return der(element[0], *parts)


def integer(value):
    return der(2, value.to_bytes(value.bit_length() // 8 + 1, "big"))
