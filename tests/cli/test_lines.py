"""--lines: what could shift, join or blank its rows, and its use as a co-process."""

import base64
import select
import subprocess
import textwrap

import pytest
from conftest import KEY, PROGRAM, noise, refusal, run, write
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

RAW = ("--lines", "--raw", "-c", "aes-256", "-K", KEY)
CBC = (*RAW, "-m", "cbc", "--iv-prefix")
WORDS = b"the quick brown fox jumps over the lazy dog, and then over the next one, and the next"


def value(plain, mode="cbc"):
    iv = b"" if mode == "ecb" else noise(16, plain)
    fill = 16 - len(plain) % 16
    plain += {"cbc": bytes([fill]) * fill, "ecb": bytes(fill % 16)}.get(mode, b"")
    kind = getattr(modes, mode.upper())(*([iv] if iv else []))
    return base64.b64encode(iv + Cipher(algorithms.AES(bytes.fromhex(KEY)), kind).encryptor().update(plain)).decode()


def options_for(mode):
    return (*RAW, "-m", mode, *(("-p", "zero") if mode == "ecb" else ("--iv-prefix",)))


def refused(lines, *options):
    return refusal("decrypt", *options, write("in", "".join(line + "\n" for line in lines)), "-o", "out", status=1)


@pytest.mark.parametrize("width", [60, 64, 76])
@pytest.mark.parametrize("mode", ["cbc", "ecb", "cfb", "cfb8", "ctr"])
def test_wrapped_base64_never_shifts_the_rows(width, mode):
    for size in (58, 59, 70):
        values = [value(WORDS[:length], mode) for length in (9, size, 12)]
        assert f"wrapped at {width}" in refused(
            [line for v in values for line in textwrap.wrap(v, width)], *options_for(mode)
        )


@pytest.mark.parametrize(
    ("mode", "sizes"),
    [("cbc", (20, 5, 31, 9)), ("ecb", (40, 5, 47, 9)), ("ctr", (32, 20, 9)), ("cfb", (32, 32)), ("cfb", (32, 9, 50))],
)
def test_lines_that_only_have_such_a_length_are_rows(mode, sizes):
    values = [value(WORDS[:size], mode) for size in sizes]
    opened = run("decrypt", *options_for(mode), write("in", "\n".join(values)), "-o", "-").stdout
    assert len(values[0]) == 64 and opened.splitlines() == [WORDS[:size] for size in sizes]


@pytest.mark.parametrize("charset", ["utf-16le", "utf-16be", "utf-16"])
def test_utf16_plaintexts_need_their_charset(charset):
    values = [value(row.encode(charset)) for row in ("Zo\xeb", "4111 1111 1111 1111")]
    assert "--charset utf-16" in refused(values, *CBC)
    opened = run("decrypt", *CBC, "--charset", charset, given="\n".join(values).encode()).stdout
    assert opened.decode() == "Zo\xeb\n4111 1111 1111 1111\n"


@pytest.mark.parametrize(("charset", "codec"), [("utf-16", "utf-16"), ("Unicode", "utf-16"), ("UTF32", "utf-32")])
def test_a_charset_with_no_order_is_little_endian_unless_marked(charset, codec):
    texts = [("\ufeffone", "be"), ("two", "le"), ("\ufeffthree", "le"), ("\ufefffour", "be"), ("five", "le")]
    values = [value(text.encode(f"{codec}-{order}")) for text, order in texts]
    opened = run("decrypt", *CBC, "--charset", charset, given="\n".join(values).encode()).stdout
    assert opened == b"one\ntwo\nthree\nfour\nfive\n"
    written = run("encrypt", *options_for("ecb"), "--accept-doubtful", "--charset", charset, given=b"one\ntwo").stdout
    assert written.decode().split() == [value(f"\ufeff{row}".encode(f"{codec}-le"), "ecb") for row in ("one", "two")]


def test_an_empty_string_does_not_become_an_empty_row():
    values = [value(b"one"), "", value(b"")]
    assert "line 3: it is an encrypted empty string" in refused(values, *CBC)
    converted = run("convert", *CBC, "--new-key", "ab" * 32, given="\n".join(values).encode()).stdout
    assert [len(line) for line in converted.splitlines()] == [44, 0, 44]


@pytest.mark.parametrize(("first", "cause"), [("card", "heading"), ("Password", "heading"), ("null", "null")])
def test_a_word_is_not_opened_as_base64(first, cause):
    assert cause in refused([first, "3q2+7w=="], *RAW, "-m", "ctr", "--iv", "00" * 16)


def test_it_answers_each_line_as_it_comes():
    def ask(process, line):
        process.stdin.write(line)
        assert select.select([process.stdout], [], [], 60)[0]
        return process.stdout.readline()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with (
        subprocess.Popen([PROGRAM, "encrypt", *CBC], **pipes) as sealer,
        subprocess.Popen([PROGRAM, "decrypt", *CBC], **pipes) as opener,
    ):
        for row in (b"a\n", b"\n", WORDS[:20] + b"\n", WORDS + b"\n"):
            assert ask(opener, ask(sealer, row)) == row
    assert sealer.returncode == opener.returncode == 0


def test_a_failed_line_does_not_leave_its_sender_waiting():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([PROGRAM, "decrypt", *CBC], **pipes) as opener:
        opener.stdin.write(b"damaged!\n")
        assert opener.wait(60) == 1 and b"line 1" in opener.stderr.read()
    with subprocess.Popen([PROGRAM, "decrypt", *CBC, "--salvage"], **pipes) as opener:
        for line, answer in [("damaged!", b"\n"), (value(b"one"), b"one\n")]:
            opener.stdin.write(line.encode() + b"\n")
            assert select.select([opener.stdout], [], [], 60)[0] and opener.stdout.readline() == answer
    assert opener.returncode == 1
