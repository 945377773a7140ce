import base64
import random
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from conftest import KEY, listing, noise, refusal, run, write
from foreign import prose, with_passphrase

KEY_3DES = "0123456789abcdef23456789abcdef01456789abcdef0123"
IV = "1234567890abcdef"
CBC = ("--raw", "-c", "3des", "-m", "cbc", "-K", KEY_3DES, "--iv", IV)
IDEA = ("--raw", "-c", "idea", "-K", KEY_3DES[:32])
needs_openssl = pytest.mark.skipif(not shutil.which("openssl"), reason="openssl isn't installed")


def openssl(*args, given=b""):
    return subprocess.run(["openssl", "enc", *args], input=given, capture_output=True, check=True).stdout


@needs_openssl
@pytest.mark.heavy
def test_50_mb_go_both_ways_with_openssl():
    plain = noise(50_000_003)
    write("big", plain)
    openssl("-des-ede3-cbc", "-K", KEY_3DES, "-iv", IV, "-in", "big", "-out", "theirs")
    run("encrypt", *CBC, "--no-sync", "big")
    run("decrypt", *CBC, "--no-sync", "theirs", "-o", "back")
    same = Path("big.enc").read_bytes() == Path("theirs").read_bytes(), Path("back").read_bytes() == plain
    assert same == (True, True)


@needs_openssl
@pytest.mark.parametrize("name", ["des-ede3-cfb", "des-ede3-cfb8", "des-ede3-ofb", "aes-192-ctr", "aes-192-cfb1"])
def test_openssl_names_give_openssl_bytes(name):
    iv = IV * (2 if name.startswith("aes") else 1)
    plain = noise(20_001)
    theirs = openssl(f"-{name}", "-K", KEY_3DES, "-iv", iv, given=plain)
    options = ("--raw", "-c", name, "-K", KEY_3DES, "--iv", iv)
    assert run("encrypt", *options, given=plain).stdout == theirs
    assert run("decrypt", *options, given=theirs).stdout == plain


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (("--raw", "-c", "3des", "-m", "cbc", "-K", "0011", "--iv", IV), "2 bytes, but 3des takes 16 or 24"),
        (("--raw", "-c", "des", "-m", "ecb", "-K", "0011223344556g77"), "hex"),
        ((*IDEA, "-m", "cbc", "--iv", "0011"), "the IV is 2 bytes"),
        ((*IDEA, "-m", "cbc"), "needs an IV"),
        ((*IDEA, "-m", "ecb", "--iv", IV), "takes no IV"),
        ((*IDEA, "-m", "cbc", "--iv", IV, "--iv-prefix"), "exclude each other"),
        (IDEA, "needs a mode"),
        (("--raw", "-K", "00"), "give --cipher"),
        (("--raw", "-c", "ieda", "-m", "ecb", "-K", "00"), "did you mean 'idea'"),
        (("--raw", "-c", "anubis", "-m", "ecb", "-K", "00"), "anubis"),
        ((*IDEA, "-m", "cbb"), "did you mean 'cbc'"),
        ((*IDEA, "-m", "cfb72", "--iv", IV), "64-bit block"),
        ((*IDEA, "-m", "ecb", "-p", "pkcs"), "did you mean"),
        ((*IDEA, "-m", "ctr", "-p", "cts", "--iv", IV), "works in cbc and ecb"),
        (("--raw", "-c", "des-ede3-cbc", "-m", "ctr", "-K", KEY_3DES), "means mode cbc"),
        (("--raw", "-c", "idea", "-m", "ecb"), "needs a key"),
        ((*CBC, "--isa", "avx"), "did you mean"),
        ((*CBC, "-j", "0"), "from 1 to"),
        ((*CBC, "--kdf-time", "2"), "means nothing in the raw format"),
        ((*CBC, "--cipherr", "x"), "did you mean --cipher"),
    ],
)
def test_usage_errors_name_the_cause_and_write_nothing(args, words):
    write("data", b"12345678")
    assert words in refusal("encrypt", *args, "data", status=2)
    assert listing() == ["data"]


def test_bad_data_is_status_1_and_leaves_no_output():
    encrypted = run("encrypt", *CBC, given=noise(600_000)).stdout
    write("cut", encrypted[:-3])
    assert "8-byte block" in refusal("decrypt", *CBC, "cut", "-o", "out", status=1)
    write("cut", encrypted[:-8])
    message = refusal("decrypt", *CBC, "cut", "-o", "out", status=1)
    assert all(words in message for words in ("padding", "key", "zero"))
    write("cut", b"1234567")
    assert "steal" in refusal("decrypt", *CBC, "-p", "cs3", "cut", "-o", "out", status=1)
    assert "steal" in refusal("encrypt", *CBC, "-p", "cs1", "cut", status=1)
    assert "8-byte block" in refusal("encrypt", *CBC, "-p", "none", "cut", status=1)
    assert listing() == ["cut"]


def test_an_unreadable_input_is_status_3():
    assert "missing: can't open" in refusal("encrypt", *CBC, "missing", status=3)
    assert "directory" in refusal("encrypt", *CBC, ".", "-o", "out", status=3)
    assert listing() == []


@pytest.mark.parametrize(("mode", "iv_size"), [("cbc", 8), ("icbc", 512)])
def test_iv_prefix_stores_a_fresh_iv_before_the_ciphertext(mode, iv_size):
    options = (*IDEA, "-m", mode)
    plain = noise(2000)
    first, second = (run("encrypt", *options, "--iv-prefix", given=plain).stdout for _ in range(2))
    assert first[:iv_size] != second[:iv_size]
    assert first[iv_size:] == run("encrypt", *options, "--iv", first[:iv_size].hex(), given=plain).stdout
    assert run("decrypt", *options, "--iv-prefix", "--offset", "1K", given=first).stdout == plain[1024:]


def test_zero_padding_doubts_a_lost_byte_and_length_recovers_it():
    assert "zero byte" in refusal("encrypt", *CBC, "-p", "zero", given=b"abc\0\0", status=1)
    done = run("encrypt", *CBC, "-p", "zero", "--accept-doubtful", given=b"abc\0\0")
    assert run("decrypt", *CBC, "-p", "zero", given=done.stdout).stdout == b"abc"
    assert run("decrypt", *CBC, "-p", "zero", "--length", "5", given=done.stdout).stdout == b"abc\0\0"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((*IDEA, "-m", "ecb"), "ECB"),
        (("--raw", "-c", "des", "-m", "ecb", "-K", "01fe01fe01fe01fe"), "weak key"),
        (("--raw", "-c", "3des", "-m", "ctr", "--iv", IV, "-K", IV * 3), "56-bit"),
        (("--raw", "-c", "khufu", "-m", "ctr", "--iv", IV, "-K", IV * 8), "broken"),
    ],
)
def test_a_weak_choice_gets_one_warning_when_encrypting(args, words):
    done = run("encrypt", *args, given=b"data")
    assert len(done.messages.splitlines()) == 1 and words in done.messages
    assert run("encrypt", "-q", *args, given=b"data").messages == ""
    assert run("decrypt", *args, given=done.stdout).messages == ""


@pytest.mark.heavy
def test_over_a_gibibyte_under_one_key_warns():
    with open("sparse", "wb") as file:
        file.truncate(2**30 + 1)
    assert "over 1 GiB" in run("encrypt", *IDEA, "-m", "ctr", "--iv", IV, "sparse", "-o", "/dev/null").messages


def test_a_sound_choice_is_silent_and_verbose_names_the_capped_kernel():
    assert run("encrypt", *CBC, given=b"data").messages == ""
    assert "portable" in run("encrypt", *CBC, "-v", "--isa", "portable").messages
    assert "portable" in run("encrypt", *CBC, "-v", env={"LANECRYPT_ISA": "portable"}).messages


def test_armour_is_base64_of_the_ciphertext():
    plain = noise(1000)
    text = run("encrypt", *CBC, "-a", given=plain).stdout
    assert base64.b64decode(text) == run("encrypt", *CBC, given=plain).stdout
    assert run("decrypt", *CBC, "-a", given=text.replace(b"\n", b"\r\n")).stdout == plain


def test_a_mode_that_cant_seek_refuses_an_offset():
    assert "can't seek" in refusal("decrypt", *IDEA, "-m", "ofb", "--iv", IV, "--offset", "8", status=2)


def test_zeros_are_not_cut_off_binary_data_unasked():
    records = b"".join(struct.pack("<I8sI", at, b"widget", 7) for at in range(20))
    encrypted = run("encrypt", *CBC, "-p", "none", given=records).stdout
    message = refusal("decrypt", *CBC, "-p", "zero", given=encrypted, status=1)
    assert "--padding none" in message and "--length" in message
    for fix in (("-p", "none"), ("-p", "zero", "--length", len(records))):
        assert run("decrypt", *CBC, *fix, given=encrypted).stdout == records
    phps_empty_string = run("encrypt", *CBC, "-p", "none", given=bytes(8)).stdout
    assert run("decrypt", *CBC, "-p", "zero", given=phps_empty_string).stdout == b""


@pytest.mark.parametrize(
    "scheme", ["ecb", "cbc", "cbc -p iso10126", "cbc -p cs3", "cbc -p zero", "cfb", "cfb8", "ofb", "ctr"]
)
def test_a_random_file_makes_a_round_trip(scheme):
    options = (*IDEA, "-m", *scheme.split(), *(() if scheme == "ecb" else ("--iv-prefix",)))
    sizes = [size for size in [*range(42), 4095, 4097, 300_001] if size >= 8 or "cs3" not in scheme]
    files = {f"{size}": noise(size, size).replace(b"\0", b"\1") for size in sizes}
    for name, data in files.items():
        write(name, data)
    run("encrypt", *options, "--no-sync", *files)
    Path("back").mkdir()
    run("decrypt", *options, "--no-sync", "--output-dir", "back", *(f"{name}.enc" for name in files))
    assert {name: Path("back", name).read_bytes() for name in files} == files


def test_only_a_key_and_a_new_name_excuse_a_random_result():
    options = (*IDEA, "-m", "ctr", "--iv", IV)
    write("data.enc", noise(1000))
    write("old", b"kept")
    assert "looks random" in run("decrypt", *options, "data.enc").messages
    for command in (
        ("decrypt", "--strict", "-o", "new"),
        ("decrypt", "-f", "-o", "old"),
        ("convert", "--new-key", KEY, "-o", "new"),
    ):
        assert "looks random" in refusal(*command, *options, "data.enc", status=1)
    derived = ("--raw", "-c", "aes-128-ctr", "--kdf", "evp-md5", "data.enc", "-o", "new")
    assert "--accept-doubtful" in with_passphrase("decrypt", *derived, status=1, runner=refusal)
    assert listing() == ["data", "data.enc", "old"] and Path("old").read_bytes() == b"kept"


@pytest.mark.parametrize(
    ("written", "read", "words"),
    [
        (f"-m cbc --iv {'a5' * 8}", f"-m cbc --iv {IV}", "IV seems wrong"),
        (f"-m ctr --iv {IV}", f"-m ofb --iv {IV}", "--mode ctr"),
        (f"-m ctr --iv {IV} -p pkcs5", f"-m ctr --iv {IV}", "--padding pkcs5"),
        (f"-m ctr --iv {IV} --encoding hex", f"-m ctr --iv {IV}", "--encoding hex"),
    ],
)
def test_other_evidence_ends_the_excuse(written, read, words):
    encrypted = run("encrypt", *IDEA, *written.split(), given=prose(203)).stdout
    assert words in refusal("decrypt", *IDEA, *read.split(), given=encrypted, status=1)


def test_a_wrong_iv_shows_on_one_card_number():
    encrypted = run("encrypt", *CBC, given=b"4929173650281947").stdout
    assert "IV seems wrong" in refusal("decrypt", *CBC[:-1], noise(8).hex(), given=encrypted, status=1)


def test_a_range_is_judged_by_the_start_of_its_file():
    plain = prose(5000) + noise(5000)
    options = ("--raw", "-c", "idea", "-m", "ctr", "--iv", IV)
    write("data.enc", run("encrypt", *options, "-K", KEY[:32], given=plain).stdout)
    reading = ("decrypt", *options, "--strict", "--offset", "6000", "--length", "100", "data.enc", "-o", "-")
    assert run(*reading, "-K", KEY[:32]).stdout == plain[6000:6100]
    assert "looks random" in refusal(*reading, "-K", KEY[32:], status=1)


@pytest.mark.parametrize("kept", range(1, 8))
def test_no_padding_is_suggested_that_would_spoil_the_end(kept):
    """SunOS des ends in a count of the last block's data, and DCPcrypt in a short block."""
    plain = prose(64 + kept)
    counted = plain + random.Random(kept).randbytes(7 - kept) + bytes([kept])
    encrypted = run("encrypt", *CBC, "-p", "none", given=counted).stdout
    for data in (encrypted, encrypted[:64] + noise(kept)):
        done = run("decrypt", *CBC, given=data, status=None)
        # One byte of data is counted just as one of pkcs5 is.
        assert done.returncode == 1 or (data[-1:] == encrypted[-1:] and kept == 1)
        for padding in ("iso10126", "cs1", "cs3"):
            if f"--padding {padding}" in done.messages:
                assert run("decrypt", *CBC, "-p", padding, given=data).stdout == plain


@pytest.mark.parametrize("padding", ["cs1", "cs3"])
def test_stealing_is_suggested_where_it_gives_text(padding):
    encrypted = run("encrypt", *CBC, "-p", padding, given=prose(67)).stdout
    assert refusal("decrypt", *CBC, given=encrypted, status=1).endswith(f"--padding {padding}")


def test_a_second_file_may_not_share_a_key_stream():
    options = ("encrypt", *IDEA, "-m", "ofb", "--iv", IV, write("one", b"1"), write("two", b"2"))
    assert "--allow-iv-reuse" in run(*options, status=2).messages
    assert len(listing()) < 4
    run(*options, "--allow-iv-reuse", "-f")
    assert listing() == ["one", "one.enc", "two", "two.enc"]


def test_gcm_needs_a_nonce_that_the_next_run_will_not_have():
    options = ("encrypt", "--raw", "-c", "aes-256-gcm", "--kdf", "evp-md5")
    assert "next run" in with_passphrase(*options, status=2, runner=refusal)
    assert "--iv-size" in with_passphrase(*options, "--iv-prefix", "--iv-size", "4", status=2, runner=refusal)
    for fix in (("--iv-prefix",), ("--salt-prefix", "8")):
        assert with_passphrase(*options, *fix).stdout != with_passphrase(*options, *fix).stdout


def test_php_gives_rc4_40_its_whole_key():
    theirs = run("encrypt", "--raw", "-c", "rc4", "-K", b"thirteen long".hex(), "-a", given=prose(40)).stdout
    options = ("--preset", "php-openssl", "-c", "rc4-40")
    assert with_passphrase("decrypt", *options, given=theirs, passphrase="thirteen long").stdout == prose(40)
