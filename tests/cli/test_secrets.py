"""Keys and passphrases as people type and save them."""

import base64
import os
import stat
import subprocess
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, PROGRAM, refusal, run, write

KEY_BYTES = bytes.fromhex(KEY)
SAVED_AS = [("utf-8", ""), ("utf-8", "\n"), ("utf-8", "\r\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]


@pytest.fixture
def by_key():
    return run("encrypt", "-K", KEY, given=b"data").stdout


def by_passphrase(text):
    return run("encrypt", "--passphrase-env", "P", *CHEAP_KDF, given=b"data", env={"P": text}).stdout


@pytest.mark.parametrize(
    "text", [KEY.upper(), "0x" + KEY, KEY_BYTES.hex(":"), KEY_BYTES.hex("-", 4), KEY_BYTES.hex("\n", 8), f" {KEY} "]
)
def test_hex_in_any_spelling(by_key, text):
    assert run("decrypt", "-K", text, given=by_key).stdout == b"data"


@pytest.mark.parametrize(("encoding", "ending"), SAVED_AS)
def test_files_as_editors_save_them(by_key, encoding, ending):
    assert run("decrypt", "-k", write("key", (KEY + ending).encode(encoding)), given=by_key).stdout == b"data"
    write("key", (base64.b64encode(KEY_BYTES).decode() + ending).encode(encoding))
    assert run("decrypt", "-k", "key", "--key-encoding", "base64", given=by_key).stdout == b"data"
    # In UTF-16 the last letter has the byte of a line feed in it.
    text = " caf\u00e9 \U0001f511 \u010a "
    write("pass", (text + ending + (ending and "second line")).encode(encoding))
    assert run("decrypt", "--passphrase-file", "pass", given=by_passphrase(text)).stdout == b"data"


def test_a_raw_key_file_is_read_byte_for_byte(by_key):
    assert run("decrypt", "-k", write("key", KEY_BYTES), "--key-encoding", "raw", given=by_key).stdout == b"data"
    refusal("decrypt", "-k", write("key", KEY_BYTES + b"\n"), "--key-encoding", "raw", given=by_key, status=4)
    assert "--key-encoding" in refusal("decrypt", "-k", "key", given=by_key, status=2)


def test_a_passphrase_is_normalised_but_never_trimmed_or_cut():
    def status(sealed_with, opened_with):
        sealed = by_passphrase(sealed_with)
        return run("verify", "--passphrase-env", "P", given=sealed, env={"P": opened_with}, status=None).returncode

    assert status("caf\u00e9", "cafe\u0301") == 0
    assert status("word ", "word") == 4
    assert status("x" * 9000 + "a", "x" * 9000 + "b") == 4


def test_a_stray_space_is_pointed_out():
    assert "space" in refusal(
        "verify", "--passphrase-file", write("pass", "word \n"), given=by_passphrase("word"), status=4
    )


def test_a_descriptor_gives_its_first_line_and_leaves_the_rest():
    sealed = run("encrypt", "--passphrase-fd", "0", *CHEAP_KDF, given=b"secret\nthe data\n").stdout
    assert run("decrypt", "--passphrase-file", write("pass", "secret"), given=sealed).stdout == b"the data\n"


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (("--passphrase-file", "blank"), 2, "empty"),
        (("--passphrase-env", "NOT_SET_ANYWHERE"), 2, "isn't set"),
        (("--passphrase-fd", "77"), 3, "descriptor 77"),
        (("--passphrase-file", "/dev/zero"), 2, "over 1 MiB"),
        (("-k", "blank"), 2, "empty"),
        (("-k", "missing"), 3, "the file that --key-file names: No such file"),
        (("-k", "/dev/stdin"), 2, "both the key file and the data"),
        (("-K", KEY[:30]), 2, "16 or more"),
        (("-K", KEY, "-k", "blank"), 2, "exclude each other"),
        ((), 2, "no terminal"),
    ],
)
def test_a_missing_secret_is_explained(args, status, words):
    write("blank", "\n")
    assert words in refusal("encrypt", *args, status=status)


@pytest.mark.parametrize("args", [("-K", KEY + "z"), ("--kee", KEY), (f"--kee={KEY}",), ("-K", KEY, "-K", KEY)])
def test_no_error_repeats_the_key(args):
    assert KEY[8:24] not in refusal("encrypt", *args, status=2)


@pytest.mark.skipif(not os.path.exists("/proc/self/cmdline"), reason="needs /proc")
@pytest.mark.parametrize("args", [("-K", KEY), (f"-qK{KEY}",), ("--key", KEY), (f"--key={KEY}",)])
def test_the_key_is_blanked_in_the_process_list_and_core_dumps_are_off(args):
    with subprocess.Popen([PROGRAM, "encrypt", *args], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert len(process.stdout.read(160)) == 160
        assert KEY[:8].encode() not in Path(f"/proc/{process.pid}/cmdline").read_bytes()
        limits = Path(f"/proc/{process.pid}/limits").read_text()
        assert next(line for line in limits.splitlines() if "core" in line).split()[4:6] == ["0", "0"]
        process.communicate()


def test_keygen():
    run("keygen", "-o", "key")
    first = Path("key").read_text()
    assert len(bytes.fromhex(first)) == 32 and stat.S_IMODE(os.stat("key").st_mode) == 0o600
    assert "--force" in refusal("keygen", "-o", "key", status=2)
    assert Path("key").read_text() == first != run("keygen").stdout.decode()
    assert len(bytes.fromhex(run("keygen", "-c", "idea").stdout.decode())) == 16
    triple = bytes.fromhex(run("keygen", "-c", "3des").stdout.decode())
    assert len(triple) == 24 and all(bin(byte).count("1") % 2 == 1 for byte in triple)
