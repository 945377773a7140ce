"""Builds OpenPGP messages from RFC 4880, including those that no tool would write."""

import base64
import bz2
import hashlib
import zlib

from conftest import noise
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from foreign import PASSPHRASE

AES_128, TWOFISH = 7, 10
SALT = b"saltsalt"


def packet(tag, body):
    size = len(body)
    if size < 192:
        return bytes([0xC0 | tag, size]) + body
    if size < 8384:
        return bytes([0xC0 | tag]) + (size - 192 + 0xC000).to_bytes(2, "big") + body
    return bytes([0xC0 | tag, 255]) + size.to_bytes(4, "big") + body


def old_packet(tag, body, length_type=1):
    length = b"" if length_type == 3 else len(body).to_bytes(1 << length_type, "big")
    return bytes([0x80 | tag << 2 | length_type]) + length + body


def partial_packet(tag, body, power=9):
    size = 1 << power
    whole = len(body) - len(body) % size
    parts = b"".join(bytes([224 + power]) + body[at : at + size] for at in range(0, whole, size))
    return bytes([0xC0 | tag]) + parts + packet(tag, body[whole:])[1:]


def literal(data, kind=b"b", name=b"", frame=packet):
    return frame(11, kind + bytes([len(name)]) + name + bytes(4) + data)


def compressed(packets, algorithm=2, frame=packet, trailing=b""):
    squeeze = [bytes, lambda data: zlib.compress(data)[2:-4], zlib.compress, bz2.compress][algorithm]
    return frame(8, bytes([algorithm]) + squeeze(packets) + trailing)


def cfb(key, data, iv=bytes(16)):
    return Cipher(algorithms.AES(key), modes.CFB(iv)).encryptor().update(data)


def salted_key(passphrase=PASSPHRASE):
    return hashlib.sha1(SALT + passphrase.encode()).digest()[:16]


def passphrase_packet(passphrase=PASSPHRASE, wrapping=None, cipher=AES_128):
    wrapped = cfb(salted_key(passphrase), bytes([AES_128]) + wrapping) if wrapping else b""
    return packet(3, bytes([4, cipher, 1, 2]) + SALT + wrapped)


def prefix(block=16):
    return noise(block) + noise(block)[-2:]


def with_mdc(packets, key=None, frame=packet):
    hashed = prefix() + packets + b"\xd3\x14"
    return frame(18, b"\x01" + cfb(key or salted_key(), hashed + hashlib.sha1(hashed).digest()))


def without_mdc(packets, key=None, frame=old_packet, encipher=cfb, block=16):
    key = key or salted_key()
    start = encipher(key, prefix(block))
    return frame(9, start + encipher(key, packets, iv=start[2:]))


def message(packets, frame=packet):
    return passphrase_packet() + with_mdc(packets, frame=frame)


def crc24(data):
    crc = 0xB704CE
    for byte in data:
        crc ^= byte << 16
        for _ in range(8):
            crc = crc << 1 ^ (0x1864CFB if crc & 0x800000 else 0)
    return crc.to_bytes(3, "big")


def armored(data, headers=b"Comment: a test\n\n", crc=True):
    checksum = b"=" + base64.b64encode(crc24(data)) + b"\n" if crc else b""
    body = headers + base64.encodebytes(data) + checksum
    return b"-----BEGIN PGP MESSAGE-----\n" + body + b"-----END PGP MESSAGE-----\n"
