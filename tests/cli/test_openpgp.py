"""OpenPGP passphrase messages: from the installed gpg, and built packet by packet."""

import hashlib
import resource
import tempfile
import zlib
from functools import partial
from pathlib import Path

import pgp_packets as pgp
import pytest
from conftest import listing, noise, refusal, run, write
from foreign import (
    PASSPHRASE,
    converted,
    decrypt,
    decrypt_file,
    facts,
    flipped,
    needs,
    peer,
    prose,
    refused,
    with_passphrase,
)

PLAIN = prose(3000)
LITERAL = pgp.literal(PLAIN)
UNCHECKED = "--allow-unauthenticated"
OPEN_ENDED = partial(pgp.old_packet, length_type=3)


@pytest.fixture(scope="module")
def gpg():
    # A short path, because the agent's socket lives there.
    with tempfile.TemporaryDirectory() as home:
        common = ("--homedir", home, "--batch", "--pinentry-mode", "loopback", "--no-symkey-cache")
        yield partial(peer, "gpg", *common, "--passphrase", PASSPHRASE, "--s2k-count", 70000)
        peer("gpgconf", "--homedir", home, "--kill", "gpg-agent")


@needs("gpg")
@pytest.mark.parametrize(
    "options",
    [
        *(f"--cipher-algo {name}" for name in ("IDEA", "3DES", "CAST5", "BLOWFISH", "AES", "AES192", "AES256")),
        *(f"--s2k-digest-algo {name}" for name in ("MD5", "SHA1", "RIPEMD160", "SHA224", "SHA256", "SHA384", "SHA512")),
        *(f"--compress-algo {name}" for name in ("none", "zip", "zlib", "bzip2")),
        "--s2k-mode 0",
        "--s2k-mode 1",
        "--armor",
        "--textmode",
    ],
)
def test_what_gpg_writes(gpg, options):
    done = decrypt(gpg("--symmetric", *options.split(), given=PLAIN))
    assert (done.stdout, done.messages) == (PLAIN, "")


@needs("gpg")
@pytest.mark.parametrize("options", ["-z 0", "-z 1", "-z 0 --armor", "-z 0 --rfc2440"])
def test_large_messages_on_any_number_of_threads(gpg, options):
    plain = noise(2_500_003)
    data = gpg("--symmetric", "--cipher-algo", "IDEA", *options.split(), given=plain)
    assert decrypt(data, UNCHECKED, "-j", 3).stdout == plain
    assert decrypt_file(data, UNCHECKED, "-j", 1).stdout == plain


@needs("gpg")
def test_messages_that_involve_a_key_pair(gpg):
    gpg("--passphrase", "", "--quick-generate-key", "test@example.org", "future-default", given=b"")
    to_key = ("--encrypt", "--recipient", "test@example.org")
    assert "public-key" in refused(gpg(*to_key, given=PLAIN))
    done = decrypt(gpg(*to_key, "--symmetric", "--sign", given=PLAIN))
    assert done.stdout == PLAIN and "doesn't check signatures" in done.messages
    assert "PUBLIC KEY BLOCK" in refused(gpg("--export", "--armor"))


@needs("gpg")
def test_gpg_reads_the_messages_built_here(gpg):
    data = pgp.message(pgp.compressed(pgp.literal(PLAIN, frame=pgp.partial_packet)), pgp.partial_packet)
    assert gpg("--decrypt", given=pgp.armored(data)) == PLAIN


def pgp2(packets, digest, frame=pgp.old_packet, cipher="idea"):
    def cfb(key, data, iv=bytes(8)):
        return run("encrypt", "--raw", "-c", f"{cipher}-cfb", "-K", key.hex(), "--iv", iv.hex(), given=data).stdout

    return pgp.without_mdc(packets, hashlib.new(digest, PASSPHRASE.encode()).digest()[:16], frame, cfb, block=8)


@pytest.mark.parametrize("digest", ["md5", "sha1"])
@pytest.mark.parametrize("frame", [pgp.old_packet, OPEN_ENDED])
@pytest.mark.parametrize("size", [0, 20_000])
def test_pgp_2(digest, frame, size):
    data = pgp2(pgp.compressed(pgp.literal(noise(size), frame=pgp.old_packet), 1, OPEN_ENDED), digest, frame)
    assert decrypt(data, UNCHECKED).stdout == decrypt_file(data, UNCHECKED).stdout == noise(size)
    assert "wrong passphrase" in refused(data, UNCHECKED, passphrase="wrong", status=4)


def test_the_layout_of_pgp_2_with_another_cipher():
    data = pgp2(LITERAL, "sha1", cipher="cast5")
    assert "give -c" in refused(data, UNCHECKED, status=4)
    assert decrypt(data, UNCHECKED, "-c", "cast5").stdout == PLAIN
    assert "truncated" in refused(data[:-1], UNCHECKED, "-c", "cast5", "--format", "openpgp")


def test_text_is_not_taken_for_pgp_2():
    assert "--raw" in refused(b"plain words that happen to be base64 " * 200)


@pytest.mark.parametrize("size", [0, 505, 506, 507, 9000])
@pytest.mark.parametrize("frame", [pgp.packet, pgp.partial_packet, partial(pgp.partial_packet, power=0)])
def test_lengths_in_both_layers(frame, size):
    assert decrypt(pgp.message(pgp.literal(noise(size), frame=frame), frame)).stdout == noise(size)


def test_any_of_several_passphrases_opens_it():
    key = noise(16)
    packets = [pgp.packet(10, b"PGP"), pgp.passphrase_packet("first", key), pgp.passphrase_packet("second", key)]
    data = b"".join(packets) + pgp.with_mdc(LITERAL, key)
    assert decrypt(data, passphrase="first").stdout == decrypt(data, passphrase="second").stdout == PLAIN
    assert "wrong passphrase" in refused(data, status=4)


@pytest.mark.parametrize("frame", [pgp.packet, partial(pgp.partial_packet, power=0)])
def test_only_text_literals_lose_their_crlf(frame):
    stored = b"one\r\ntwo\rstill two\r\r\n\r"
    assert decrypt(pgp.message(pgp.literal(stored, b"t", frame=frame))).stdout == b"one\ntwo\rstill two\r\n\r"
    assert decrypt(pgp.message(pgp.literal(stored, b"b", frame=frame))).stdout == stored


def test_the_stored_name_is_never_used():
    write("a.gpg", pgp.message(pgp.literal(PLAIN, name=b"planted")))
    with_passphrase("decrypt", "a.gpg")
    assert listing() == ["a", "a.gpg"]


def test_armour_as_mail_leaves_it():
    data = pgp.message(LITERAL)
    text = pgp.armored(data)
    for form in (
        text.replace(b"\n", b" \r\n"),
        b"Dear Ann,\n\n" + text + b"-- \nBob\n",
        b"\xef\xbb\xbf" + text.rstrip(),
        pgp.armored(data, headers=b""),
        pgp.armored(data, crc=False),
    ):
        assert decrypt(form).stdout == PLAIN
    assert decrypt(prose(20_000) + b"\n" + text, "--format", "openpgp").stdout == PLAIN


def test_damaged_armour():
    text = pgp.armored(pgp.message(LITERAL))
    assert "CRC" in refused(text[:-31] + b"AAAA" + text[-27:])
    assert "truncated" in refused(text[:-30])
    assert "base64" in refused(text[:200] + b"*" + text[200:])
    assert "second" in refused(text + text)


def test_no_mdc_needs_consent_before_any_prompt():
    data = pgp.passphrase_packet() + pgp.without_mdc(LITERAL)
    assert UNCHECKED in refusal("decrypt", given=data, status=1)
    done = decrypt(data, UNCHECKED)
    assert done.stdout == PLAIN and done.messages.count("no integrity check") == 1
    assert "truncated" in refused(data[:-1], UNCHECKED)
    assert "no integrity check" in with_passphrase("verify", given=data, status=1, runner=refusal)


def test_every_change_and_truncation_is_refused():
    data = pgp.message(pgp.literal(b"pay 10"))
    for index in range(len(data)):
        refused(data[:index], UNCHECKED)
        done = decrypt(flipped(data, index), UNCHECKED, status=None)
        assert done.returncode in (1, 4) and done.stdout == b"", index
    assert "trailing data" in refused(data + b"\0")


def test_nothing_is_released_before_the_mdc_holds():
    data = flipped(pgp.message(pgp.literal(noise(3_000_000))), -1)
    assert "MDC" in refused(data, UNCHECKED, env={"TMPDIR": "."})
    assert listing() == []
    assert decrypt_file(data, status=1).stdout == b""
    assert "MDC" in with_passphrase("verify", "input.bin", status=1, runner=refusal)


def test_only_a_long_pipe_needs_a_temporary_folder():
    nowhere = {"TMPDIR": str(Path("absent").resolve())}
    data = pgp.message(pgp.literal(noise(2_000_000)))
    assert "TMPDIR" in refused(data, env=nowhere, status=3)
    assert decrypt_file(data, env=nowhere).stdout == noise(2_000_000)
    assert decrypt(pgp.message(LITERAL), env=nowhere).stdout == PLAIN


def nested(depth):
    return pgp.compressed(nested(depth - 1), depth % 4) if depth else LITERAL


def test_what_is_within_the_limits():
    assert decrypt(pgp.message(nested(4))).stdout == PLAIN
    assert decrypt(pgp.message(pgp.compressed(LITERAL, trailing=b"padding"))).stdout == PLAIN
    assert decrypt(pgp.passphrase_packet("other", noise(16)) * 15 + pgp.message(LITERAL)).stdout == PLAIN


BAD_CONTENTS = {
    "nested over 4 deep": nested(5),
    "over 256 packets": pgp.packet(10, b"PGP") * 256 + LITERAL,
    "over 64 KiB": pgp.packet(2, bytes(70_000)) + LITERAL,
    "more than one literal": LITERAL * 2,
    "no literal": b"",
    "packet of type 18": pgp.with_mdc(LITERAL),
    "too short": pgp.packet(11, b"b\x09name"),
    "truncated": LITERAL[:-1],
    "stops short": pgp.packet(8, b"\x02" + zlib.compress(LITERAL)[:-1]),
    "compressed data is damaged": pgp.packet(8, b"\x03" + noise(50)),
    "unknown compression": pgp.packet(8, b"\x09"),
    "other than packets": b"text",
}


@pytest.mark.parametrize("words", BAD_CONTENTS)
def test_bad_contents(words):
    assert words in refused(pgp.message(BAD_CONTENTS[words]))


BODY = pgp.with_mdc(LITERAL)
REFUSED_UNOPENED = {
    "over 16 passphrase packets": pgp.passphrase_packet() * 17 + BODY,
    "1 GiB of S2K": pgp.packet(3, bytes([4, 9, 3, 1]) + pgp.SALT + b"\xff") * 9 + BODY,
    "over 256 packets": pgp.packet(10, b"PGP") * 257 + BODY,
    "over 64 KiB": pgp.passphrase_packet() + b"\xc1\xff\xff\xff\xff\xff",
    "twofish, a known cipher": pgp.passphrase_packet(cipher=pgp.TWOFISH) + BODY,
    "Argon2": pgp.packet(3, bytes([4, 9, 4]) + bytes(19)) + BODY,
    "public-key": pgp.packet(1, b"\x03" + bytes(20)) + BODY,
    "AEAD message (OCB": pgp.packet(3, bytes([5, 9, 2]) + bytes(60)) + pgp.packet(20, bytes(60)),
    "AEAD message": pgp.packet(3, bytes([6, 29, 9]) + bytes(60)) + pgp.packet(18, b"\x02" + bytes(60)),
}


@pytest.mark.parametrize("words", REFUSED_UNOPENED)
def test_what_is_refused_before_any_prompt(words):
    assert words in refusal("decrypt", given=REFUSED_UNOPENED[words], status=1)


def test_decompression_takes_bounded_memory():
    squeezer = zlib.compressobj(1)
    pieces = [pgp.literal(b"", frame=OPEN_ENDED), *[bytes(1 << 20)] * 200]
    data = pgp.message(pgp.packet(8, b"\x02" + b"".join(map(squeezer.compress, pieces)) + squeezer.flush()))
    capped = partial(resource.setrlimit, resource.RLIMIT_DATA, (64 << 20, 64 << 20))
    if run("--version", preexec_fn=capped, status=None).returncode != 0:
        pytest.skip("this build doesn't start under a memory cap")
    with_passphrase("verify", given=data, preexec_fn=capped)


def test_inspect():
    found = facts(pgp.armored(pgp.message(LITERAL)))
    wanted = {"format": "openpgp", "armored": True, "cipher": "aes-128", "kdf": "s2k1-sha1", "integrity": "mdc"}
    assert {name: found[name] for name in wanted} == wanted
    assert facts(pgp2(LITERAL, "md5"))["layout"] == "pgp2"
    assert facts(REFUSED_UNOPENED["public-key"])["public_key_packets"] == 1


def test_convert():
    assert converted("old.gpg", pgp.message(pgp.compressed(pgp.literal(noise(700_000))))) == noise(700_000)
    assert listing() == ["old.gpg", "old.lnc"]
