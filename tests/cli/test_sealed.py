import base64
import hashlib
import json
import os
import resource
import stat
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, SANITIZED, listing, noise, refusal, run, write

K = ("-K", KEY)
OTHER_KEY = KEY[::-1]
PASS = ("--passphrase-file", "pass")


def facts(name):
    return json.loads(run("inspect", "--json", name).stdout)[0]


def test_no_options_means_aes_under_argon2id_with_default_names():
    write("pass", "correct horse\n")
    write("report.pdf", b"figures")
    assert run("encrypt", *PASS, "report.pdf").messages == ""
    wanted = {"format": "sealed", "cipher": "aes-256", "mode": "ctr", "kdf_memory_mib": 256, "kdf_passes": 3}
    assert facts("report.pdf.lnc").items() >= {**wanted, "plaintext_size": 7}.items()
    Path("report.pdf").unlink()
    run("decrypt", *PASS, "report.pdf.lnc")
    assert Path("report.pdf").read_bytes() == b"figures"
    assert stat.S_IMODE(os.stat("report.pdf").st_mode) == 0o600
    assert listing() == ["pass", "report.pdf", "report.pdf.lnc"]


@pytest.mark.parametrize(
    "options",
    [
        "-c aes-256 -m ecb",
        "-c aes-256 -m cfb8 --iv-prefix",
        "-c rc4",
        "-c rc5-16 -m ecb",
        "-c rc5/8 -m ecb",
        "-c rc5 -m cbc --iv 0011223344556677",
        "-c aes-256 -m ecb -p zero",
    ],
)
def test_what_the_format_refuses_shows_the_same_command_with_raw(options):
    write("my file", "data")
    message = refusal("encrypt", *options.split(), *K, "my file", status=2)
    assert message.endswith(f"lanecrypt encrypt --raw {options} -K KEY 'my file'")
    run("encrypt", "--raw", *options.split(), *K, "my file")


@pytest.mark.parametrize(
    ("options", "obstacle"),
    [
        (("-m", "ecb", *K), "raw data doesn't name its cipher: give --cipher"),
        (("--iv", "00", *K), "raw data doesn't name its cipher: give --cipher"),
        (("-c", "aes-256", "-m", "cbc", "-p", "zero", *K), "needs an IV of 16 bytes"),
        (("-c", "des", "-m", "ecb", *K), "32 bytes"),
        (("-c", "des", "-m", "ecb", *PASS), "needs a key, not a passphrase"),
    ],
)
def test_a_command_that_raw_would_refuse_too_is_not_shown(options, obstacle):
    write("pass", "secret")
    message = refusal("encrypt", *options, status=2)
    assert "lanecrypt encrypt" not in message
    assert obstacle in message.partition("--raw writes bare ciphertext")[2]


def test_trying_raw_asks_for_no_passphrase():
    message = refusal("encrypt", "--kdf", "php-mcrypt", "-c", "aes", "-m", "ecb", status=2)
    assert message.endswith("lanecrypt encrypt --raw --kdf php-mcrypt -c aes -m ecb")


def test_many_files_share_a_salt_but_not_a_nonce():
    write("pass", "secret")
    names = [f"file{i}" for i in range(20)] + ["list", "[a,b]", "-dash"]
    for name in names:
        write(name, name * 1000)
    os.mkdir("sealed")
    os.mkdir("opened")
    run("encrypt", *PASS, *CHEAP_KDF, "--output-dir", "sealed", "--", *names)
    headers = [path.read_bytes()[:160] for path in Path("sealed").iterdir()]
    assert len({header[40:56] for header in headers}) == 1
    assert len({header[56:80] for header in headers}) == len(names)
    run("decrypt", *PASS, "--output-dir", "opened", *Path("sealed").iterdir())
    assert {path.name: path.read_text() for path in Path("opened").iterdir()} == {name: name * 1000 for name in names}


def test_the_rest_go_on_and_the_status_is_the_first_failures():
    write("wrong.lnc", run("encrypt", "-K", OTHER_KEY).stdout)
    write("good.lnc", run("encrypt", *K, given=b"good").stdout)
    done = run("decrypt", *K, "wrong.lnc", "missing.lnc", "good.lnc", status=4)
    assert done.messages.splitlines()[2:] == ["lanecrypt: 3 files: 1 done, 0 skipped, 2 failed"]
    assert listing() == ["good", "good.lnc", "wrong.lnc"]
    run("verify", *K, "good.lnc", "missing.lnc", "wrong.lnc", status=3)


def test_two_inputs_never_share_an_output():
    for folder in ("a", "b", "out"):
        os.mkdir(folder)
    write("a/x", "first")
    write("b/x", "second")
    assert "also that of a/x" in run("encrypt", *K, "-f", "--output-dir", "out", "a/x", "b/x", status=2).messages
    assert run("decrypt", *K, "out/x.lnc", "-o", "-").stdout == b"first"
    assert "--output-dir" in refusal("encrypt", *K, "-o", "one", "a/x", "b/x", status=2)


def test_names_decide_what_they_must():
    sealed = run("encrypt", *K, given=b"data").stdout
    write("nameless", sealed)
    assert "-o" in refusal("decrypt", *K, "nameless", status=2)
    write("x.lnc", sealed[160:])
    assert "--raw" in refusal("decrypt", *K, "x.lnc", status=1)
    raw = ("--raw", "-c", "aes-256", "-m", "ofb", "--iv-prefix", *K)
    assert ".lnc" in refusal("decrypt", *raw, "x.lnc", status=2)
    assert ".lnc" in refusal("encrypt", *raw, "nameless", "-o", "y.lnc", status=2)
    assert "--raw" in refusal("decrypt", *K, given=noise(100), status=1)


@pytest.mark.parametrize(("width", "ending"), [(4, b"\n"), (61, b"\r\n"), (10**6, b"")])
def test_armour_is_recognised_at_any_line_length(width, ending):
    plain = noise(70_000)
    text = base64.b64encode(base64.b64decode(run("encrypt", *K, "-a", given=plain).stdout))
    wrapped = b"".join(text[at : at + width] + ending for at in range(0, len(text), width))
    assert run("decrypt", *K, given=wrapped).stdout == plain


def test_verify_checks_every_chunk_and_writes_nothing():
    sealed = bytearray(run("encrypt", *K, given=noise(200_000)).stdout)
    assert run("verify", *K, write("x.lnc", sealed)).stdout == b""
    sealed[70_000] ^= 1
    assert "offset 65712" in refusal("verify", *K, write("x.lnc", sealed), status=1)
    assert run("decrypt", *K, "x.lnc", "--offset", "128K", "-o", "-").stdout == noise(200_000)[131_072:]
    assert listing() == ["x.lnc"]


@pytest.mark.parametrize("armor", [(), ("-a",)])
def test_passwd_writes_the_same_kind_of_file_under_a_new_file_key(armor):
    decoded = base64.b64decode if armor else bytes
    write("pass", "new one")
    before = run("encrypt", *K, *armor, "-c", "rc5-32/20", "-m", "cbc", given=noise(100_000)).stdout
    write("x.lnc", before).chmod(0o640)
    refusal("passwd", "-K", OTHER_KEY, "--new-passphrase-file", "pass", "x.lnc", status=4)
    assert Path("x.lnc").read_bytes() == before

    run("passwd", *K, "--new-passphrase-file", "pass", *CHEAP_KDF, "x.lnc")
    old, new = decoded(before), decoded(Path("x.lnc").read_bytes())
    assert new[:28] == old[:28] and len(new) == len(old) and new[40:56] != old[40:56] and new[56:80] != old[56:80]
    assert "damaged" in refusal("verify", *K, given=old[:160] + new[160:], status=1)
    cost = new[28:40]
    run("passwd", *PASS, "--new-passphrase-file", "pass", "x.lnc")
    assert decoded(Path("x.lnc").read_bytes())[28:40] == cost
    assert stat.S_IMODE(os.stat("x.lnc").st_mode) == 0o640
    assert run("decrypt", *PASS, "x.lnc", "-o", "-").stdout == noise(100_000)
    refusal("verify", *K, "x.lnc", status=4)
    assert listing() == ["pass", "x.lnc"]


def test_convert_gives_a_new_file_key_and_cipher():
    plain = noise(600_000)
    raw = ("--raw", "-c", "aes-256", "-m", "cbc", "--iv-prefix", *K)
    write("dump.enc", run("encrypt", *raw, given=plain).stdout)
    run("convert", *raw, "--new-key", OTHER_KEY, "--new-cipher", "idea", "dump.enc")
    assert facts("dump.lnc")["cipher"] == "idea"
    assert "same file" in refusal("convert", "-K", OTHER_KEY, "--new-key", KEY, "-f", "dump.lnc", status=2)
    again = run("convert", "-K", OTHER_KEY, "--new-key", KEY, "--new-cipher", "idea", "dump.lnc", "-o", "-").stdout
    assert again[160:200] != Path("dump.lnc").read_bytes()[160:200]
    assert run("decrypt", *K, given=again).stdout == plain


@pytest.mark.parametrize(("at", "value", "words"), [(36, b"\xff" * 4, "--max-kdf-memory"), (29, b"\xc8", "passes")])
def test_an_absurd_cost_is_refused_before_any_prompt_under_a_memory_cap(at, value, words):
    write("pass", "secret")
    sealed = bytearray(run("encrypt", *PASS, *CHEAP_KDF).stdout)
    sealed[at : at + len(value)] = value
    sealed[144:160] = hashlib.sha256(sealed[:144]).digest()[:16]
    cap = None if SANITIZED else lambda: resource.setrlimit(resource.RLIMIT_AS, (100 << 20, 100 << 20))
    # There is no terminal here, so a prompt would have ended in status 2.
    assert words in refusal("decrypt", write("x.lnc", sealed), status=1, preexec_fn=cap)


def test_costs_have_limits_both_ways():
    write("pass", "secret")
    assert "1 to 16" in refusal("encrypt", *PASS, "--kdf-time", "17", status=2)
    sealed = run("encrypt", *PASS, "--kdf-memory", "9", "--kdf-time", "1").stdout
    assert "--max-kdf-memory 9" in refusal("decrypt", *PASS, "--max-kdf-memory", "8", given=sealed, status=1)
