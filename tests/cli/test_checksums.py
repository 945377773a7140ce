"""The digest and mac commands."""

import hashlib
import json
import os
import re
import shutil
import subprocess

import pytest
from conftest import KEY, PROGRAM, noise, refusal, run, write

# ICAO Doc 9303's worked example.
RETAIL = ("mac", "--algorithm", "retail-mac", "-c", "des", "-p", "iso7816", "-K", "f1cb1f1fb5adf208806b89dc579dc1f8")
MESSAGE = bytes.fromhex("887022120c06c22899029000")
TAG = "fa855a5d4c50a8ed"

SHA256 = ("digest", "--algorithm", "sha256")


@pytest.mark.parametrize("name", ["md5", "sha1", "sha224", "sha256", "sha384", "sha512"])
def test_digest_of_a_long_pipe_agrees_with_hashlib(name):
    data = noise(300_001)
    assert (
        run("digest", "--algorithm", name, given=data).stdout.decode() == f"{hashlib.new(name, data).hexdigest()}  -\n"
    )


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("MD2", "8350e5a3e24c153df2275c9f80692773"),  # RFC 1319
        ("tiger", "3293ac630c13f0245f92bbb1766e16167a4e58492dde73f3"),  # Botan's tests
    ],
)
def test_digest_of_an_empty_file(name, digest):
    assert run("digest", "--algorithm", name, write("empty", b"")).stdout.decode() == f"{digest}  empty\n"


def test_digest_escapes_only_backslashes_and_line_ends():
    names = ["a\\b", "a\nb", "a\rb", "a\tb é"]
    for name in names:
        write(name, b"")
    digest = hashlib.sha256().hexdigest()
    wanted = f"\\{digest}  a\\\\b\n\\{digest}  a\\nb\n\\{digest}  a\\rb\n{digest}  a\tb é\n"
    assert run(*SHA256, *names).stdout.decode() == wanted


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_digest_prints_what_sha256sum_does():
    names = ["plain", "two words", "back\\slash", "line\nbreak", "[a,b]", "-dash"]
    for seed, name in enumerate(names):
        write(name, noise(1000 * seed, seed))
    wanted = subprocess.run(["sha256sum", "--", *names, "-"], input=b"piped", capture_output=True, check=True).stdout
    assert run(*SHA256, "--", *names, "-", given=b"piped").stdout == wanted


@pytest.mark.parametrize("command", [SHA256, RETAIL])
def test_the_other_files_go_on_after_a_failure(command):
    os.mkdir("folder")
    write("first", b"1")
    write("last", b"2")
    done = run(*command, "first", "missing", "folder", "last", status=3)
    assert done.stdout == run(*command, "first").stdout + run(*command, "last").stdout
    assert "missing" in done.messages and "folder" in done.messages


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", [SHA256, RETAIL])
def test_a_line_that_cannot_be_written_fails_the_run(command):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([PROGRAM, *command], input=b"", stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 3


def test_mac_prints_a_line_for_each_file():
    write("message", MESSAGE)
    assert run(*RETAIL, "message", "-", given=MESSAGE).stdout.decode() == f"{TAG}  message\n{TAG}  -\n"


def test_mac_pads_with_zeros_by_default_and_reads_a_key_file():
    # FIPS 113's example.
    write("key", "01 23 45 67 89 AB CD EF\n")
    done = run("mac", "--algorithm", "cbc-mac", "-c", "des", "-k", "key", given=b"7654321 Now is the time for ")
    assert done.stdout == b"f1d30f6849312ca4  -\n"


def test_cbc_mac_of_a_long_pipe_is_the_last_block_of_cbc():
    data = noise(300_000)
    keyed = ("-c", "idea", "-K", KEY[:32])
    encrypted = run("encrypt", "--raw", *keyed, "-m", "cbc", "-p", "none", "--iv", "00" * 8, given=data).stdout
    assert run("mac", "--algorithm", "cbc-mac", *keyed, given=data).stdout.decode() == f"{encrypted[-8:].hex()}  -\n"


@pytest.mark.parametrize("given", [TAG, TAG[:8], "FA:85:5A:5D:4C"])
def test_check_accepts_the_tag_or_its_start(given):
    done = run(*RETAIL, "--check", given, given=MESSAGE)
    assert done.stdout == b"" and "OK" in done.messages


@pytest.mark.parametrize("given", [TAG[:-1] + "e", "0" + TAG[1:], TAG[8:]])
def test_check_refuses_another_tag_without_showing_the_right_one(given):
    error = refusal(*RETAIL, "--check", given, given=MESSAGE, status=1)
    assert "doesn't match" in error and TAG[:8] not in error


def test_check_of_many_files_ends_with_the_first_failure():
    write("good", MESSAGE)
    write("bad", MESSAGE + b"\0")
    assert "good: OK" in run(*RETAIL, "--check", TAG, "bad", "missing", "good", status=1).messages
    assert "good: OK" in run(*RETAIL, "--check", TAG, "missing", "bad", "good", status=3).messages


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (("digest",), "snefru256"),
        (("digest", "--algorithm", "sha-256"), "did you mean 'sha256'"),
        ((*SHA256, "--check", TAG), "doesn't take --check"),
        (("mac", "-c", "des", "-K", KEY[:16]), "cbc-mac, retail-mac, cmac"),
        (("mac", "--algorithm", "cmac", "-K", KEY), "needs a cipher"),
        (("mac", "--algorithm", "cmac", "-c", "aes-256"), "needs a key"),
        (("mac", "--algorithm", "cmac", "-c", "aes-128", "-K", KEY), "aes-128 takes 16"),
        (("mac", "--algorithm", "cmac", "-c", "aes-256", "-K", KEY, "-p", "zero"), "leave out --padding"),
        (("mac", "--algorithm", "cmac", "-c", "rc5-16", "-K", KEY), "32-bit blocks"),
        (("mac", "--algorithm", "cbc-mac", "-c", "rc4", "-K", KEY), "stream cipher"),
        (("mac", "--algorithm", "cbc-mac", "-c", "aes-256", "-K", KEY, "-p", "pkcs5"), "iso7816"),
        (("mac", "--algorithm", "retail-mac", "-c", "des", "-K", KEY[:16]), "two keys"),
        ((*RETAIL, "--check", ""), "4 to 8"),
        ((*RETAIL, "--check", TAG[:6]), "4 to 8"),
        ((*RETAIL, "--check", TAG + "00"), "4 to 8"),
        ((*RETAIL, "--check", "not hex!"), "the tag to check"),
    ],
)
def test_usage_is_refused_once_before_any_file_is_opened(args, words):
    assert words in refusal(*args, "missing", "missing-too", status=2)


def test_selftest_covers_the_digests_and_macs():
    passed = [line.split()[1:] for line in run("selftest").stdout.decode().splitlines() if line.startswith("ok")]
    for name in ("md2", "ripemd128", "snefru256", "cbc-mac", "retail-mac", "cmac"):
        assert [name] in passed


def test_each_hash_kernel_is_checked_and_timed():
    checked = re.findall(r"^ok +(\w+) chains on (\S+)$", run("selftest").stdout.decode(), re.MULTILINE)
    assert {digest for digest, _ in checked} == {"md5", "sha1", "sha256", "sha512"}
    timed = json.loads(run("speed", "--kdf", "pbkdf2-sha384", "--all-kernels", "--json").stdout)
    assert {row["kernel"] for row in timed} == {kernel for digest, kernel in checked if digest == "sha512"}
    assert all(row["mb_per_s"] > 0 and row["mode"] == "chain" for row in timed)
    assert "no kernel" in refusal("speed", "--kdf", "sha1prng", status=2)
