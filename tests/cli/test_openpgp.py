"""OpenPGP passphrase messages: from the installed gpg, and built packet by packet."""

import base64
import email.message
import hashlib
import os
import resource
import zlib
from functools import partial
from pathlib import Path

import pgp_packets as pgp
import pytest
from conftest import listing, noise, refusal, run, write
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from foreign import (
    PASSPHRASE,
    converted,
    decrypt,
    decrypt_file,
    facts,
    flipped,
    prose,
    refused,
    with_passphrase,
)
from pgp_packets import OPEN_ENDED
from pgp_tools import CIPHERS, gnupg, rnp

PLAIN = prose(3000)
LITERAL = pgp.literal(PLAIN)
UNCHECKED = "--allow-unauthenticated"
LUCKY = "word16514"


@pytest.fixture(scope="module")
def gpg():
    with gnupg() as program:
        yield program


@pytest.mark.parametrize(
    "options",
    [
        *(f"--cipher-algo {name}" for name in CIPHERS.values()),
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


@pytest.mark.parametrize("options", ["-z 0", "-z 1", "-z 0 --armor", "-z 0 --rfc2440"])
def test_large_messages_on_any_number_of_threads(gpg, options):
    plain = noise(2_500_003)
    data = gpg("--symmetric", "--cipher-algo", "IDEA", *options.split(), given=plain)
    assert decrypt(data, UNCHECKED, "-j", 3).stdout == plain
    assert decrypt_file(data, UNCHECKED, "-j", 1).stdout == plain


@pytest.mark.parametrize(
    "options",
    [
        *(f"--aead={mode} --cipher {name}" for mode in ("eax", "ocb") for name in ("AES256", "TWOFISH", "CAMELLIA192")),
        "--aead=ocb --aead-chunk-bits 0",
        "--cipher SM4",
        "--hash SHA3-256",
        "--hash SHA3-512",
    ],
)
def test_what_rnp_writes(options):
    assert decrypt(rnp("--symmetric", *options.split(), given=noise(3000))).stdout == noise(3000)


def test_gpg_reads_the_messages_built_here(gpg):
    data = pgp.message(pgp.compressed(pgp.literal(PLAIN, frame=pgp.partial_packet)), pgp.partial_packet)
    assert gpg("--decrypt", given=pgp.armored(data)) == PLAIN


def pgp2(packets, digest, frame=pgp.old_packet, cipher="idea"):
    cfb = partial(pgp.raw_cfb, cipher=cipher)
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


def test_pgp_2_with_no_length_needs_a_hint_that_noise_lacks():
    data = pgp2(LITERAL, "md5", OPEN_ENDED)
    assert "PGP" not in refused(data) and facts(data)["format"] != "openpgp"
    assert UNCHECKED in with_passphrase("decrypt", write("old.PGP", data), status=1, runner=refusal)
    assert "openpgp" in run("inspect", "old.PGP").stdout.decode()


@pytest.mark.parametrize("size", [300, 5000])
def test_noise_is_not_called_openpgp_whatever_its_first_byte(size):
    names = [write(f"{first}.bin", bytes([first]) + noise(size, first)) for first in range(128, 256)]
    assert "openpgp" not in run("inspect", *names, status=None).stdout.decode()


def test_text_is_not_taken_for_pgp_2():
    assert "--raw" in refused(b"plain words that happen to be base64 " * 200)


@pytest.mark.parametrize("size", [0, 505, 506, 507, 9000])
@pytest.mark.parametrize("frame", [pgp.packet, pgp.partial_packet, partial(pgp.partial_packet, power=0)])
def test_lengths_in_both_layers(frame, size):
    assert decrypt(pgp.message(pgp.literal(noise(size), frame=frame), frame)).stdout == noise(size)


def test_the_compressed_packet_of_mcrypt_says_that_it_is_empty():
    packets = pgp.compressed(LITERAL, 1, lambda tag, body: pgp.packet(tag, b"") + body)
    assert decrypt(pgp.passphrase_packet() + pgp.without_mdc(packets), UNCHECKED).stdout == PLAIN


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
    assert "planted" in with_passphrase("decrypt", "-v", "a.gpg").messages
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
        text[:-31] + b"AAAA" + text[-27:],
        text.replace(b"\n", b"\r"),
        text.replace(b"\n", b"\n\n  "),
        text.replace(b"=", b"=3D"),
        text.decode().replace("\n", "\r\n").encode("utf-16"),
        b"\xfe\xff" + text.decode().encode("utf-16-be"),
    ):
        assert decrypt(form).stdout == PLAIN
    assert decrypt(prose(20_000) + b"\n" + text, "--format", "openpgp").stdout == PLAIN


@pytest.mark.parametrize("encoding", ["7bit", "quoted-printable"])
@pytest.mark.parametrize("attached", [False, True])
def test_a_saved_mail(encoding, attached):
    mail = email.message.EmailMessage()
    for hop in range(100):
        mail["Received"] = f"from relay{hop}.example.org by mail.example.org with ESMTP"
    mail["Subject"] = "the ledger"
    text = pgp.armored(pgp.message(LITERAL)).decode()
    mail.set_content("See the attachment.\n" if attached else text, cte=encoding)
    if attached:
        assert "save the attachment" in refused(mail.as_bytes())
        mail.add_attachment(text, cte=encoding, filename="ledger.asc")
    assert decrypt(mail.as_bytes()).stdout == PLAIN


@pytest.mark.parametrize("mark", [b"> ", b">", b"> > ", b" >> "])
def test_armour_quoted_in_a_reply(mark):
    quoted = b"".join(mark + line for line in pgp.armored(pgp.message(LITERAL)).splitlines(keepends=True))
    reply = b"On Monday, Ann wrote:\n" + quoted + b"\nThanks\n"
    for form in (quoted, reply, reply.replace(b"\n", b"\r\n")):
        assert decrypt(form).stdout == PLAIN
    assert decrypt(reply + pgp.armored(pgp.message(pgp.literal(b"the answer")))).stdout == b"the answer"
    assert "second" in refused(reply + quoted)


SIGNED = pgp.message(pgp.packet(2, b"\x04\x00" + noise(70)) + LITERAL)


def test_a_signature_is_not_verified():
    assert "doesn't check signatures" in with_passphrase("verify", given=SIGNED, status=1, runner=refusal)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (SIGNED, "a signature"),
        (b"Dear Ann,\n" + pgp.armored(pgp.message(LITERAL)), "text around"),
        (pgp.armored(pgp.message(LITERAL)) + b"Bob\n", "text around"),
        (b"\n" + pgp.armored(pgp.message(LITERAL)) + b" \r\n", None),
    ],
    ids=["signed", "text before", "text after", "blank lines"],
)
def test_an_input_that_holds_more_is_not_removed(data, words):
    done = with_passphrase("decrypt", write("a.asc", data), "--remove-input", status=None)
    assert (done.returncode != 0) == Path("a.asc").exists() == bool(words) and (words or "") in done.messages


@pytest.mark.parametrize("block", [8, 16])
@pytest.mark.parametrize("size", [5, 300_000])
def test_what_pgcrypto_left_unencrypted(block, size):
    hashed = pgp.prefix(block) + pgp.literal(prose(size)) + b"\xd3\x14"
    data = pgp.passphrase_packet() + pgp.packet(18, b"\x01" + hashed + hashlib.sha1(hashed).digest())
    assert "in the clear" in refused(data) and facts(data)["in_the_clear"] and not facts(data)["authenticated"]
    assert decrypt(data, "--accept-doubtful", passphrase="any").stdout == prose(size)


def test_a_listed_passphrase_that_passes_the_check_bytes_by_luck():
    start = pgp.cfb(pgp.salted_key(), pgp.prefix())

    def passes(word):
        prefix = Cipher(algorithms.AES(pgp.salted_key(word)), modes.CFB(bytes(16))).decryptor().update(start)
        return prefix[14:16] == prefix[16:]

    assert passes(LUCKY)
    write("known.txt", f"{LUCKY}\n{PASSPHRASE}\n")
    assert run("decrypt", "--passphrases", "known.txt", given=pgp.message(LITERAL)).stdout == PLAIN
    unchecked = pgp.passphrase_packet() + pgp.without_mdc(LITERAL)
    assert "wrong passphrase" in refused(unchecked, UNCHECKED, passphrase=LUCKY, status=4)


def test_what_gpg_enarmors(gpg):
    assert decrypt(gpg("--enarmor", given=pgp.message(LITERAL))).stdout == PLAIN
    assert "not an encrypted message" in refused(gpg("--enarmor", given=PLAIN))


def test_plain_base64_and_hex():
    data = pgp.message(LITERAL)
    assert decrypt(base64.b64encode(data)).stdout == decrypt(b"\\x" + data.hex().encode()).stdout == PLAIN


def test_a_wrong_crc_counts_only_where_it_is_the_one_check():
    text = pgp.armored(pgp.passphrase_packet() + pgp.without_mdc(LITERAL))
    write("a.asc", text[:-31] + b"AAAA" + text[-27:])
    assert "delete the line" in with_passphrase("decrypt", "a.asc", UNCHECKED, status=1, runner=refusal)
    assert listing() == ["a.asc"]
    assert decrypt(text[:-32] + text[-26:], UNCHECKED).stdout == PLAIN


@pytest.mark.parametrize(
    ("saved", "used", "words"),
    [
        (b"word\r\n", b"word\r", "CR"),
        (b"\xef\xbb\xbfword\n", b"\xef\xbb\xbfword", "byte-order mark"),
        ("caf\xe9\n".encode(), b"caf\xe9", "Latin-1"),
        (b"\n", b"", ""),
    ],
)
def test_a_passphrase_file_as_gpg_reads_it(saved, used, words):
    passphrase = os.fsdecode(used)
    data = pgp.passphrase_packet(passphrase) + pgp.with_mdc(LITERAL, pgp.salted_key(passphrase))
    done = run("decrypt", "--passphrase-file", write("passphrase", saved), given=data)
    assert done.stdout == PLAIN and words in done.messages


def test_damaged_armour():
    text = pgp.armored(pgp.message(LITERAL))
    assert "truncated" in refused(text[:-30])
    assert "base64" in refused(text[:200] + b"*" + text[200:])
    for gap in (0, 65_490, 300_000):
        assert "second" in refused(text + b"\n" * gap + text)


def test_no_mdc_needs_consent_before_any_prompt():
    data = pgp.passphrase_packet() + pgp.without_mdc(LITERAL)
    assert UNCHECKED in refusal("decrypt", given=data, status=1)
    done = decrypt_file(data, UNCHECKED)
    assert (done.stdout, done.messages) == (PLAIN, "")
    assert "truncated" in refused(data[:-1], UNCHECKED)
    assert "no integrity check" in with_passphrase("verify", given=data, status=1, runner=refusal)


@pytest.mark.parametrize("mode", [pgp.EAX, pgp.OCB, pgp.GCM])
def test_version_6(mode):
    for size in (0, 56, 57, 120):  # the packets end inside a chunk, and with one
        assert decrypt(pgp.message_6(pgp.literal(noise(size)), mode)).stdout == noise(size)
    for exponent in (6, 13, 16, 17):
        data = pgp.message_6(pgp.literal(noise(1_200_001)), mode, exponent, pgp.partial_packet)
        assert decrypt_file(data).stdout == noise(1_200_001)
    assert "wrong passphrase" in refused(data, passphrase="wrong", status=4)


@pytest.mark.parametrize("exponent", [12, 17])
def test_a_message_that_ends_beside_a_segment(exponent):
    for size in range(262_144 - 48, 262_144 + 24, 7):
        assert decrypt(pgp.message_6(pgp.literal(noise(size)), pgp.OCB, exponent)).stdout == noise(size)


def test_chunks_too_long_for_memory():
    assert decrypt_file(pgp.message_6(pgp.literal(noise(8_400_000)), pgp.OCB, 17)).stdout == noise(8_400_000)


def test_chunks_cannot_be_moved_or_dropped():
    start, first, second, third, last_tag = pgp.chunks(pgp.literal(noise(184)), noise(16))
    for rest in ([third, second, last_tag], [second, last_tag], [second, third], [second, third, last_tag, last_tag]):
        data = pgp.passphrase_packet_6(noise(16)) + pgp.packet(18, b"".join([start, first, *rest]))
        assert "AEAD" in refused(data)


def test_argon2_in_a_version_4_packet():
    data = pgp.packet(3, bytes([4, pgp.AES_128]) + pgp.argon2_s2k(2, 4, 14))
    data += pgp.with_mdc(LITERAL, pgp.argon2_key(2, 4, 14))
    assert decrypt(data).stdout == PLAIN
    assert "--max-kdf-memory 16" in refused(data, "--max-kdf-memory", 8)


def test_packets_that_a_reader_must_skip():
    padding, non_critical = pgp.packet(21, noise(70_000)), pgp.packet(60, b"new")
    unknown_versions = pgp.packet(1, b"\x63" + noise(40)) + pgp.packet(3, b"\x63" + noise(40))
    data = non_critical + unknown_versions + pgp.message(non_critical + LITERAL + padding) + padding + non_critical
    assert decrypt(data).stdout == PLAIN
    assert "type 39" in refused(pgp.message(pgp.packet(39, b"critical") + LITERAL))


@pytest.mark.parametrize("build", [pgp.message, pgp.message_6])
@pytest.mark.heavy
def test_every_change_and_truncation_is_refused(build):
    data = build(pgp.literal(b"pay 10"))
    # A version 6 packet's two counts only repeat what its fields say.
    for index in set(range(len(data))) - ({3, 6} if build == pgp.message_6 else set()):
        refused(data[:index], UNCHECKED)
        done = decrypt(flipped(data, index), UNCHECKED, status=None)
        assert done.returncode in (1, 4) and done.stdout == b"", index
    assert "trailing data" in refused(data + b"\0")


@pytest.mark.parametrize(("build", "check"), [(pgp.message, "MDC"), (partial(pgp.message_6, exponent=17), "AEAD")])
def test_nothing_is_released_before_the_check_holds(build, check):
    data = flipped(build(pgp.literal(noise(3_000_000))), -1)
    assert check in refused(data, UNCHECKED, env={"TMPDIR": "."})
    assert check in refused(data, "-o", "plain")
    assert listing() == []
    assert decrypt_file(data, status=1).stdout == b""
    assert check in with_passphrase("verify", "input.bin", status=1, runner=refusal)


@pytest.mark.parametrize("exponent", [10, 16])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_chunk_is_released_once_its_tag_holds(exponent, threads):
    plain, damage = noise(9_000_000), 8_500_000
    data = pgp.message_6(pgp.literal(plain), pgp.OCB, exponent)
    for spoilt in (flipped(data, damage), data[:damage]):
        done = decrypt(spoilt, "-j", threads, status=1, env={"TMPDIR": "absent"})
        assert plain.startswith(done.stdout) and 8_000_000 < len(done.stdout) < damage - damage % (64 << exponent)
    assert decrypt(data, "-j", threads, env={"TMPDIR": "absent"}).stdout == plain


def test_a_failed_check_says_nothing_of_the_plaintext():
    data = pgp.message(pgp.compressed(LITERAL))
    assert len({refused(flipped(data, index, 0x55), "-o", "plain") for index in range(36, 66)}) == 1


@pytest.mark.parametrize("build", [pgp.message, partial(pgp.message_6, exponent=8)])
@pytest.mark.parametrize("algorithm", [0, 2])
@pytest.mark.parametrize("armor", [bytes, partial(pgp.armored, crc=False)])
def test_salvage_gives_the_start_of_a_cut_message(build, algorithm, armor):
    plain = noise(600_000)
    data = armor(build(pgp.compressed(pgp.literal(plain), algorithm)))
    done = decrypt(data[: len(data) // 2], "--salvage", status=1)
    assert plain.startswith(done.stdout) and len(done.stdout) > 299_000
    assert "truncated" in done.messages and "unverified" in done.messages


def test_only_a_long_pipe_needs_a_temporary_folder():
    nowhere = {"TMPDIR": str(Path("absent").resolve())}
    data = pgp.message(pgp.literal(noise(2_000_000)))
    assert "TMPDIR" in refused(data, env=nowhere, status=3)
    assert decrypt_file(data, env=nowhere).stdout == noise(2_000_000)
    assert decrypt(pgp.message(LITERAL), env=nowhere).stdout == PLAIN
    decrypt(data, "-o", "plain", env=nowhere)
    assert Path("plain").read_bytes() == noise(2_000_000)


def nested(depth):
    return pgp.compressed(nested(depth - 1), depth % 4) if depth else LITERAL


def test_what_is_within_the_limits():
    assert decrypt(pgp.message(nested(4))).stdout == PLAIN
    assert decrypt(pgp.message(pgp.compressed(LITERAL, trailing=b"padding"))).stdout == PLAIN
    assert decrypt(pgp.passphrase_packet("other", noise(16)) * 15 + pgp.message(LITERAL)).stdout == PLAIN


def bomb(start):
    """A packet of open length with 1.1 GiB of zeros. After a full flush, a deflate block stands alone."""
    squeezer = zlib.compressobj(wbits=-15)
    first, block = (squeezer.compress(part) + squeezer.flush(zlib.Z_FULL_FLUSH) for part in (start, bytes(1 << 20)))
    return pgp.message(pgp.compressed(pgp.packet(8, b"\x01" + first + block * 1100 + squeezer.flush())))


@pytest.mark.heavy
def test_the_limit_on_expansion():
    zeros = bomb(pgp.literal(b"", frame=OPEN_ENDED))
    skipped = bomb(LITERAL + pgp.old_packet(10, b"", length_type=3))
    for data, options in ((zeros, ()), (skipped, ()), (skipped, ("--max-output", "1M"))):
        assert "--max-output" in with_passphrase("verify", *options, given=data, status=1, runner=refusal)
    with_passphrase("verify", "--max-output", "2G", given=zeros)


BAD_CONTENTS = {
    "nested over 4 deep": nested(5),
    "over 256 packets": pgp.packet(10, b"PGP") * 256 + LITERAL,
    "over 64 KiB": pgp.packet(2, bytes(70_000)) + LITERAL,
    "more than one literal": LITERAL * 2,
    "no literal": b"",
    "second layer of encryption": pgp.message(LITERAL),
    "packet of type 6": pgp.packet(6, b"key"),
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
    "over 4096 packets": pgp.packet(10, b"PGP") * 4097 + BODY,
    "4 MiB of keys": pgp.packet(1, b"\x03" + bytes(8000)) * 600 + BODY,
    "over 64 KiB": pgp.passphrase_packet() + b"\xc1\xff\xff\xff\xff\xff",
    "cipher number 5": pgp.passphrase_packet(cipher=5) + BODY,
    "outside RFC 9580": pgp.packet(3, bytes([4, 9]) + pgp.argon2_s2k(passes=0)) + BODY,
    "--max-kdf-memory 2048": pgp.packet(3, bytes([4, 9]) + pgp.argon2_s2k(exponent=21)) + BODY,
    "Argon2 passes": pgp.packet(3, bytes([4, 9]) + pgp.argon2_s2k(255, exponent=20)) + BODY,
    "public-key": pgp.packet(1, b"\x03" + noise(8) + b"\x01" + bytes(20)) + BODY,
    "ML-KEM": pgp.packet(1, b"\x03" + noise(8) + b"\x23" + bytes(20)) + BODY,
    "chunks of 2^63": pgp.passphrase_packet() + pgp.packet(18, bytes([2, 7, 2, 57]) + bytes(60)),
    "AEAD mode number 2 with idea": pgp.passphrase_packet() + pgp.packet(18, bytes([2, 1, 2, 0]) + bytes(60)),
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
    found = facts(REFUSED_UNOPENED["public-key"])
    assert (found["public_key_packets"], found["key_ids"]) == (1, noise(8).hex().upper())
    found = facts(pgp.message_6(LITERAL))
    assert (found["integrity"], found["mode"], found["kdf"]) == ("aead", "gcm", "argon2id:m=64,t=1,p=2")


def test_convert():
    assert converted("old.gpg", pgp.message(pgp.compressed(pgp.literal(noise(700_000))))) == noise(700_000)
    assert listing() == ["old.gpg", "old.lnc"]
