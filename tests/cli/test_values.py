"""--lines and --embedded."""

import base64
import hashlib
import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, PROGRAM, SANITIZED, listing, refusal, run, write
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

pytestmark = pytest.mark.filterwarnings("ignore:.*TripleDES")

OLD_KEY = "0123456789abcdef23456789abcdef01456789abcdef0123"
OTHER_KEY = "f" + OLD_KEY[1:]
IV = "0011223344556677"
RECIPE = ("--lines", "--raw", "-c", "3des", "-m", "cbc", "--iv", IV)
OLD = (*RECIPE, "-K", OLD_KEY)
GCM = ("--lines", "--raw", "-c", "aes-256-gcm", "--iv-prefix", "-K", KEY)
ROWS = [b"4111 1111 1111 1111", b"", "Zoë Müller".encode(), b" padded ", b"x", b"exactly 16 bytes"]
ENV = {"OLD": "old passphrase", "NEW": "new passphrase"}
BY_OLD = ("--passphrase-env", "OLD")
BY_NEW = ("--passphrase-env", "NEW")
TO_NEW = (*BY_OLD, "--new-passphrase-env", "NEW")
MIB = 1 << 20


def triple_des(plain, key=OLD_KEY):
    context = Cipher(algorithms.TripleDES(bytes.fromhex(key)), modes.CBC(bytes.fromhex(IV))).encryptor()
    fill = 8 - len(plain) % 8
    return context.update(plain + bytes([fill]) * fill) + context.finalize()


def text(rows, end=b"\n"):
    return b"".join(row + end for row in rows)


def column(rows, encode=base64.b64encode):
    return [encode(triple_des(row)) if row else b"" for row in rows]


def many(count):
    chance = random.Random(count)
    return [
        (b"customer %d of the shop on the corner " % row * 6)[: chance.choice([0, 3, 8, 21, 40, 200])]
        for row in range(count)
    ]


def output(*args, given, **options):
    return run(*args, given=given, env=ENV, **options).stdout


@pytest.mark.parametrize(
    "saved",
    [
        text,
        lambda rows: text(rows, b"\r\n"),
        lambda rows: b"\xef\xbb\xbf" + text(rows),
        lambda rows: text(rows)[:-1],
        lambda rows: text(rows, b"\r\n").decode().encode("utf-16"),
    ],
)
def test_a_column_as_people_save_it(saved):
    done = run("decrypt", *OLD, "--strict", given=saved(column(ROWS)))
    assert (done.stdout, done.messages) == (text(ROWS), "")
    assert output("encrypt", *OLD, given=saved(ROWS)) == text(column(ROWS))


@pytest.mark.parametrize("prefix", [b"", b"\\x", b"\\\\x", b"0x"])
def test_hex_is_read_and_keeps_its_prefix(prefix):
    rows = column(ROWS, lambda value: prefix + value.hex().encode())
    padded = text(b" " + row.upper().replace(b"X", b"x") + b"  " for row in rows)
    assert output("decrypt", *OLD, "--encoding", "hex", given=padded) == text(ROWS)
    assert output("convert", *OLD, "--encoding", "hex", "--new-key", OLD_KEY, given=text(rows)) == text(rows)
    assert "--encoding hex" in refusal("decrypt", *OLD, given=text(rows), status=1)


@pytest.mark.parametrize("isa", ["portable", "avx512"])
def test_many_batches_match_python(isa):
    rows = many(5000)
    expected = text(column(rows))
    assert output("encrypt", *OLD, "--isa", isa, given=text(rows)) == expected
    assert output("decrypt", *OLD, "--isa", isa, given=expected) == text(rows)


@pytest.mark.parametrize(
    "recipe",
    [
        f"-c idea -m ecb -p zero -K {KEY[:32]}",
        f"-c aes -m ctr -p pkcs5 --iv-prefix -K {KEY}",
        f"-c blowfish -m cfb8 --iv-prefix -K {KEY}",
        f"-c rijndael-256 -m cbc -p iso10126 --iv-prefix -K {KEY}",
        f"-c rc4 -K {KEY}",
        f"-c des -m icbc --iv {IV * 3} -K {KEY[:16]}",
        f"-c aes-256-gcm --iv-prefix --aad 0102 -K {KEY}",
        "-c aes-128-cbc --kdf pbkdf2-sha1:2 --salt-prefix 8 --passphrase-env OLD",
        "--preset mysql-des --passphrase-env OLD",
    ],
)
def test_a_line_is_the_same_as_a_file(recipe):
    options = ("--raw", *recipe.split())
    rows = many(300)
    values = output("encrypt", "--lines", *options, "--allow-iv-reuse", given=text(rows))
    assert output("decrypt", "--lines", *options, "--strict", given=values) == text(rows)
    longest = rows.index(max(rows, key=len))
    assert output("decrypt", "-a", *options, given=values.splitlines()[longest]) == rows[longest]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (CHEAP_KDF, ()),
        (("--format", "age", "--kdf-memory", "1"), ()),
        (("--preset", "cryptojs"), ()),
        (("--format", "openssl", "-c", "des-ede3-cbc", "--kdf", "evp-sha256", "--encoding", "hex"), ()),
        (("--format", "jasypt", "--kdf", "PBEWithSHA1AndDESede"), ("--format", "jasypt")),
    ],
)
def test_other_formats_and_their_short_values(written, read):
    rows = [b"ab", b"a sentence that is long enough to prove the settings, and then some", b"", b"7"]
    values = output("encrypt", "--lines", *written, *BY_OLD, given=text(rows))
    done = run("decrypt", "--lines", *read, *BY_OLD, "--strict", given=values, env=ENV)
    assert done.stdout == text(rows) and done.messages.count("these options fit") <= 1


@pytest.mark.parametrize(
    "recipe",
    [
        "--format openssl -c bf-cbc --kdf evp-md5",
        "--format jasypt --kdf PBEWithHMACSHA256AndAES_128",
        "--format jasypt --kdf PBEWithMD5AndDES --jasypt-iv",
    ],
)
def test_convert_keeps_the_settings_that_it_finds(recipe):
    rows = [b"a sentence that is long enough to prove the settings, and then some", b"short"]
    options = recipe.split()
    values = output("encrypt", "--lines", *options, *BY_OLD, "--encoding", "hex", given=text(rows))
    converted = output("convert", "--lines", *options[:2], *TO_NEW, given=values)
    assert re.fullmatch(rb"[0-9a-f\n]+", converted) and len(converted) == len(values)
    assert output("decrypt", "--lines", *options, *BY_NEW, given=converted) == text(rows)


def test_convert_keeps_a_raw_recipe_unless_another_is_begun():
    values = text(column(ROWS))
    rekeyed = output("convert", *OLD, "--new-key", OTHER_KEY, given=values)
    assert base64.b64decode(rekeyed.split()[0]) == triple_des(ROWS[0], OTHER_KEY)
    prefixed = output("convert", *OLD, "--new-key", OTHER_KEY, "--new-iv-prefix", given=values)
    assert output("decrypt", *RECIPE[:-2], "--iv-prefix", "-K", OTHER_KEY, given=prefixed) == text(ROWS)
    begun = ("--new-key", KEY, "--new-cipher", "aes-256-cbc")
    assert "--new-iv-prefix" in refusal("convert", *OLD, *begun, given=values, status=2)
    sealed = output("convert", *OLD, "--new-key", KEY, "--new-format", "sealed", given=values)
    assert output("decrypt", "--lines", "-K", KEY, given=sealed) == text(ROWS)


def test_convert_to_gcm_keeps_empty_plaintexts_and_line_ends():
    plain = [b"", b"two\nlines", b"same", b"same"]
    values = text(base64.b64encode(triple_des(row)) for row in plain)
    new = ("--new-cipher", "aes-256", "--new-mode", "gcm", "--new-iv-prefix", "--new-key", KEY)
    stored = [base64.b64decode(line) for line in output("convert", *OLD, *new, given=values).splitlines()]
    assert [AESGCM(bytes.fromhex(KEY)).decrypt(value[:12], value[12:], None) for value in stored] == plain
    assert len({value[:12] for value in stored}) == len(plain)


def test_a_wrong_key_is_counted_and_writes_nothing():
    rows = [b"customer number %d" % row for row in range(3000)]
    write("column", text(column(rows)))
    error = refusal("decrypt", *RECIPE, "-K", OTHER_KEY, "column", "-o", "out", status=1)
    assert 2970 < int(re.search(r"(\d+) of 3000 values failed, on lines 1-", error)[1]) <= 3000
    assert "wrong key" in error and listing() == ["column"]
    refusal("decrypt", *RECIPE, "-K", OTHER_KEY, "column", "-o", "-", status=1)


def test_a_wrong_key_with_no_padding_is_doubted():
    recipe = ("--lines", "--raw", "-c", "3des", "-m", "ctr", "--iv-prefix")
    values = output("encrypt", *recipe, "-K", OLD_KEY, given=text(b"name %d" % row for row in range(100)))
    wrong = ("convert", *recipe, "-K", OTHER_KEY, "--new-key", OLD_KEY)
    assert "looks random" in refusal(*wrong, given=values, status=1)


def test_a_wrong_iv_is_doubted():
    values = text(column([b"a value of more than two blocks, number %d" % row for row in range(50)]))
    assert "IV seems wrong" in refusal("decrypt", *RECIPE[:-1], "f0" * 8, "-K", OLD_KEY, given=values, status=1)


def test_bad_values_are_named_and_can_be_salvaged():
    rows = [b"customer number %d" % row for row in range(3000)]
    values = column(rows)
    bad = {2: b"not base64!", 3: values[2][:-4], 4: b"NULL", 2500: base64.b64encode(triple_des(b"row", OTHER_KEY))}
    for line, value in bad.items():
        values[line - 1], rows[line - 1] = value, b""
    write("column", text(values))
    error = refusal("decrypt", *OLD, "column", "-o", "out", status=1)
    assert "4 of 3000 values failed, on lines 2-4, 2500" in error and "--salvage" in error
    done = run("decrypt", *OLD, "column", "-o", "out", "--salvage", "-v", status=1)
    assert Path("out").read_bytes() == text(rows)
    assert sorted(map(int, re.findall(r"column: line (\d+):", done.messages))) == list(bad)


@pytest.mark.parametrize(("between", "cause"), [(b"\r", "CR"), (b" ", "gap"), (b"\t", "--column"), (b",", "--column")])
def test_two_values_on_a_line_are_never_joined(between, cause):
    first, second = column([b"twenty bytes of text", b"twenty bytes of more"])
    assert cause in refusal("decrypt", *OLD, given=first + between + second, status=1)


def test_line_ends_in_a_plaintext_need_null():
    rows = [b"one", b"two\nlines", b"", b"return\r"]
    values = output("encrypt", *OLD, "--null", given=text(rows, b"\0"))
    assert values == text(column(rows))
    error = refusal("decrypt", *OLD, given=values, status=1)
    assert "lines 2, 4" in error and "--null" in error
    assert output("decrypt", *OLD, "-0", given=values) == text(rows, b"\0")
    assert "zero byte" in refusal("decrypt", *OLD, "-0", given=text(column([b"two fields\0in one value"])), status=1)
    assert "CR" in refusal("encrypt", *OLD, given=b"one\rtwo\r", status=1)


def test_a_fixed_iv_warns_once_and_gcm_refuses_it():
    assert run("encrypt", *OLD, given=text(many(5000))).messages.count("share one key and IV") == 1
    assert "share" not in run("encrypt", *OLD, given=b"only one\n").messages
    fixed = ("--lines", "--raw", "-c", "aes-256-gcm", "--iv", "00" * 12, "-K", KEY)
    assert "--iv-prefix" in refusal("encrypt", *fixed, given=b"one\ntwo\n", status=2)


def test_verify_checks_every_tag():
    values = output("encrypt", *GCM, given=text(ROWS)).splitlines()
    assert "OK" in run("verify", *GCM, given=text(values)).messages
    values[2] = values[2].swapcase()[:20] + values[2][20:]
    assert "1 of 5 values failed, on line 3" in refusal("verify", *GCM, given=text(values), status=1)
    assert "no integrity check" in refusal("verify", *OLD, given=text(column(ROWS)), status=1)
    assert "no value" in refusal("verify", *GCM, given=b"\n", status=1)


def test_slow_values_are_not_all_tried_under_a_wrong_key():
    values = output("encrypt", "--lines", "-K", KEY, given=b"row\n" * 50)
    assert "the first 20 values all failed" in refusal("decrypt", "--lines", "-K", OLD_KEY, given=values, status=4)


def test_the_limit_on_a_line():
    longest = b"a" * (MIB // 4 * 3 - 1)
    values = output("encrypt", *OLD, given=b"first\n" + longest)
    assert len(values.split()[1]) == MIB
    assert output("decrypt", *OLD, given=values.replace(b"\n", b"\r\n")) == text([b"first", longest])
    assert "1 MiB" in refusal("encrypt", *OLD, given=longest + b"a", status=1)
    assert "line 1 is over the limit of 1 MiB" in refusal("decrypt", *OLD, "/dev/zero", "-o", "-", status=1)


@pytest.mark.parametrize("option", ["--embedded", "--encoding binary", "--offset 1", "--remove-input"])
def test_options_that_make_no_sense(option):
    assert option.split()[0] in refusal("decrypt", *OLD, *option.split(), status=2)


@pytest.mark.skipif(SANITIZED, reason="sanitizers reserve memory")
def test_memory_is_flat():
    def peak(copies):
        command = [PROGRAM, "convert", *OLD, "--new-key", OLD_KEY, "-q"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
            process.stdin.writelines([values] * copies)
            status = Path(f"/proc/{process.pid}/status").read_text()
        assert process.returncode == 0
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1])

    values = text(column(many(1000)))
    # The margin allows for a thread that has had no full batch yet.
    assert peak(2000) < min(peak(200) + 4096, 32 * 1024)


def jasypt_value(plain, salt=b"saltsalt"):
    """PBEWithMD5AndDES, by RFC 8018."""
    derived = ENV["OLD"].encode() + salt
    for _ in range(1000):
        derived = hashlib.md5(derived).digest()
    context = Cipher(algorithms.TripleDES(derived[:8] * 3), modes.CBC(derived[8:])).encryptor()
    fill = 8 - len(plain) % 8
    return b"ENC(" + base64.b64encode(salt + context.update(plain + bytes([fill]) * fill) + context.finalize()) + b")"


CONFIG = b"\xef\xbb\xbf# wrap secrets in ENC(...) or DEC(...)\r\ncaf\xe9=CODEC(x) ENC()\r\n"
CONFIG += b"url: '%b:%b@host' (main)\n\nlast=%b"
SECRETS = (b"clerk", b"p(a)ss w0rd", b"the final one")


def test_embedded_values_change_and_nothing_else():
    config = CONFIG % tuple(map(jasypt_value, SECRETS))
    assert output("decrypt", "--embedded", *BY_OLD, "--strict", given=config) == CONFIG % SECRETS
    converted = output("convert", "--embedded", *TO_NEW, given=config)
    assert converted != config and len(converted) == len(config)
    assert output("decrypt", "--embedded", *BY_NEW, given=converted) == CONFIG % SECRETS
    draft = CONFIG % tuple(b"DEC(" + secret + b")" for secret in SECRETS)
    options = ("--kdf", "PBEWithMD5AndDES", "--salt-text", "saltsalt", "--accept-doubtful")
    assert output("encrypt", "--embedded", *BY_OLD, *options, given=draft) == config


def test_escaped_values_and_a_line_of_wrapped_ones():
    value = jasypt_value(b"abc")
    for escape in (b"\\=", b"\\u003d"):
        assert output("decrypt", "--embedded", *BY_OLD, given=b"a=" + value.replace(b"=", escape)) == b"a=abc"
    assert re.fullmatch(rb"ENC\(.{24}\)\n", output("convert", "--lines", *TO_NEW, given=value))


def test_a_tree_of_configuration_files():
    Path("config").mkdir()
    write("config/a.yml", b"key: " + jasypt_value(b"a long secret"))
    run("convert", "--embedded", "--recursive", "config", "--output-dir", "new", "--report", "report", *TO_NEW, env=ENV)
    assert (
        output("decrypt", "--embedded", *BY_NEW, given=Path("new/config/a.yml").read_bytes()) == b"key: a long secret"
    )
    entry = json.loads(Path("report").read_text())
    assert (entry["status"], entry["format"], entry["cipher"]) == ("done", "jasypt", "PBEWithMD5AndDES")


def test_a_heading_is_suspected():
    error = refusal("decrypt", *OLD, given=text([b"card", *column(ROWS)]), status=1)
    assert "on line 1" in error and "heading" in error


@pytest.mark.parametrize("encoding", ["base64", "hex"])
@pytest.mark.parametrize("scheme", [("-m", "ecb"), ("-m", "ecb", "-p", "zero"), ("-m", "cbc", "--iv", IV)])
def test_a_column_that_decodes_as_one_message_is_doubted(scheme, encoding):
    options = ("--raw", "-c", "3des", "-K", OLD_KEY, *scheme, "--encoding", encoding)
    rows = text([b"4111 1111 1111 1111", "Zoë Müller-Schmidt".encode(), b"5500 0000 0000 0004"])
    values = output("encrypt", "--lines", *options, given=rows)
    assert "--lines" in refusal("decrypt", "--strict", *options, given=values, status=1)
    assert output("decrypt", "--strict", "--lines", *options, given=values) == rows
    for plain in (rows, b"name".ljust(100, b"\0") + rows):
        assert output("decrypt", "--strict", *options, given=output("encrypt", *options, given=plain)) == plain


def test_values_are_not_converted_in_place():
    write("app.yml", CONFIG % tuple(map(jasypt_value, SECRETS)))
    message = refusal("convert", "--embedded", *TO_NEW, "app.yml", "-f", "-o", "app.yml", env=ENV, status=2)
    assert message.endswith("is the same file as the input; name another with -o")


def test_many_values_given_as_one_point_to_the_option():
    assert "--lines" in refusal("decrypt", *OLD[1:], given=text(column(ROWS)), status=1)
    assert "--lines" in refusal("decrypt", "-a", *OLD[1:], given=text(column(ROWS)), status=1)
    config = CONFIG % tuple(map(jasypt_value, SECRETS))
    assert "--embedded" in refusal("decrypt", *BY_OLD, given=config, env=ENV, status=1)
