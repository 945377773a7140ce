"""Every value of a column is judged, and a changeover can be finished."""

import base64
import hashlib
import json
import random
import re
import resource
from pathlib import Path

import pytest
from conftest import KEY, listing, noise, refusal, run, write
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from test_values import BY_NEW, BY_OLD, ENV, GCM, IV, OLD, OLD_KEY, TO_NEW, column, jasypt_value, output, text

pytestmark = pytest.mark.filterwarnings("ignore:.*TripleDES")

TO_GCM = ("--new-cipher", "aes-256-gcm", "--new-iv-prefix", "--new-key", KEY)
AES = ("--lines", "--raw", "-c", "aes-256", "-K", KEY)
AES_KEY = bytes.fromhex(KEY)
CARDS = [b"%d" % random.Random(row).randrange(4 * 10**15, 5 * 10**15) for row in range(40)]
NAMES = [f"customer {row:04}, of 1 Rue Hélène".encode() for row in range(40)]
PINS = [b"%04d" % (row * 241) for row in range(40)]


def aes(plain, mode, key=AES_KEY):
    fill = 16 - len(plain) % 16 if isinstance(mode, (modes.CBC, modes.ECB)) else 0
    return Cipher(algorithms.AES(key), mode).encryptor().update(plain + bytes([fill]) * fill)


def lines(values):
    return text(map(base64.b64encode, values))


def opened(converted):
    cipher = AESGCM(AES_KEY)
    return [cipher.decrypt(value[:12], value[12:], None) for value in map(base64.b64decode, converted.split())]


@pytest.mark.parametrize("threads", [1, 4])
def test_one_value_under_another_key_is_found_far_down(threads):
    rows = [b"customer number %d" % row for row in range(9000)]
    values = output("encrypt", *AES, "-m", "ctr", "--iv-prefix", "-j", threads, given=text(rows)).split()
    options = (*AES, "-m", "ctr", "--iv-prefix", "-j", threads)
    assert output("decrypt", *options, given=text(values)) == text(rows)
    values[8765] = base64.b64encode(bytes(16) + aes(rows[8765], modes.CTR(bytes(16)), bytes(32)))
    error = refusal("convert", *options, *TO_GCM, "-o", "out", given=text(values), status=1)
    assert "1 of 9000 values failed, on line 8766" in error and "--accept-doubtful" in error and listing() == []


@pytest.mark.parametrize("rows", [CARDS, NAMES, PINS], ids=["cards", "names", "pins"])
@pytest.mark.parametrize("mode", [modes.CBC, modes.CFB])
def test_a_wrong_iv_is_never_sealed_in(mode, rows):
    values = lines(aes(row, mode(noise(16))) for row in rows)
    options = ("convert", *AES, "-m", mode.name.lower(), *TO_GCM, "--iv")
    assert opened(output(*options, noise(16).hex(), given=values)) == rows
    assert "IV" in refusal(*options, "00" * 16, given=values, status=1)


def test_a_doubt_can_be_accepted():
    rows = [noise(20, seed) for seed in range(5)]
    values = lines(aes(row, modes.CTR(bytes(16))) for row in rows)
    options = ("convert", *AES, "-m", "ctr", "--iv", "00" * 16, *TO_GCM)
    assert "5 of 5 values failed" in refusal(*options, given=values, status=1)
    done = run(*options, "--accept-doubtful", given=values)
    assert opened(done.stdout) == rows and done.messages.count("looks random") == 1


@pytest.mark.parametrize("rows", [CARDS, NAMES], ids=["cards", "names"])
@pytest.mark.parametrize("mode", [modes.CBC, modes.CFB, modes.CFB8])
def test_a_fixed_iv_is_not_taken_for_a_stored_one(mode, rows):
    options = ("decrypt", *AES, "-m", mode.name.lower(), "--iv-prefix")
    assert "fixed IV" in refusal(*options, given=lines(aes(row, mode(noise(16))) for row in rows), status=1)
    stored = (noise(16, at) + aes(row, mode(noise(16, at))) for at, row in enumerate(rows))
    assert output(*options, given=lines(stored)) == text(rows)


@pytest.mark.parametrize(("iv", "count"), [(IV, 2), ("00" * 8, 1)])
@pytest.mark.parametrize("mode", ["cbc", "cfb"])
def test_a_few_card_numbers_show_a_fixed_iv(mode, iv, count):
    options = ("--lines", "--raw", "-c", "3des", "-m", mode, "-K", OLD_KEY)
    values = output("encrypt", *options, "--iv", iv, "--allow-iv-reuse", given=text(CARDS[:count]))
    assert "fixed IV" in refusal("convert", *options, "--iv-prefix", *TO_GCM, given=values, status=1)


@pytest.mark.parametrize("word", [b"CARD", b"N/A"])
def test_a_word_is_known_before_it_is_opened(word):
    options = ("decrypt", *AES, "-m", "ctr", "--iv", "00" * 16)
    error = refusal(*options, given=word + b"\n" + lines([aes(NAMES[0], modes.CTR(bytes(16)))]), status=1)
    assert "looks like a heading" in error or "word for null" in error


@pytest.mark.parametrize("iv", [lambda at: bytes(16), lambda at: at.to_bytes(16, "big"), lambda at: b"%016x" % at])
@pytest.mark.parametrize("mode", [modes.CBC, modes.CFB])
def test_a_stored_iv_need_not_be_random(mode, iv):
    values = lines(iv(at) + aes(row, mode(iv(at))) for at, row in enumerate(NAMES))
    assert output("decrypt", *AES, "-m", mode.name.lower(), "--iv-prefix", given=values) == text(NAMES)


@pytest.mark.parametrize("charset", ["utf-16le", "windows-1251", "shift_jis", "ibm037"])
def test_a_charset_is_inside_the_ciphertext(charset):
    rows = ["Zoë Müller", "Åsa"] if charset == "ibm037" else ["Иван Петров", "plain", "Яна"]
    values = lines(aes(row.encode(charset), modes.ECB()) for row in rows)
    plain = text(row.encode() for row in rows)
    options = (*AES, "-m", "ecb", "--charset", charset)
    assert output("decrypt", *options, given=values) == plain
    assert output("encrypt", *options, given=plain) == values
    assert output("convert", *options, "--new-key", KEY, given=values) == values
    assert text(opened(output("convert", *options, *TO_GCM, given=values))) == plain
    assert output("decrypt", *options[1:], "-a", given=values.split()[0]) == rows[0].encode()
    assert "on line 2" in refusal("encrypt", *options, given=b"fine\n\xff\n", status=1)


def test_an_unknown_charset_is_a_usage_error():
    assert "klingon" in refusal("decrypt", *OLD, "--charset", "klingon", status=2)


@pytest.mark.parametrize("size", [8, 16, 60])
def test_gcm_takes_any_size_of_iv(size):
    cipher, iv = AESGCM(AES_KEY), noise(size)
    value = cipher.encrypt(iv, b"row", None)
    assert output("decrypt", *GCM, "--iv-size", size, given=lines([iv + value])) == b"row\n"
    assert output("decrypt", *AES[1:], "-m", "gcm", "--iv", iv.hex(), given=value) == b"row"
    ours = base64.b64decode(output("encrypt", *GCM, "--iv-size", size, given=b"row\n"))
    assert cipher.decrypt(ours[:size], ours[size:], None) == b"row"
    assert "tag" in refusal("decrypt", *GCM, given=lines([iv + value]), status=1)


@pytest.mark.parametrize("isa", ["portable", "avx512"])
@pytest.mark.parametrize("key", [noise(size, seed) for size in (16, 32) for seed in range(3)], ids=bytes.hex)
def test_gcm_values_of_every_length_open_in_python(key, isa):
    rows = [b"v" * size for size in range(1, 140)] * 20
    options = ("--lines", "--raw", "-c", "aes", "-m", "gcm", "--iv-prefix", "-K", key.hex(), "--aad", key[7:].hex())
    values = [base64.b64decode(line) for line in output("encrypt", *options, "--isa", isa, given=text(rows)).split()]
    assert [AESGCM(key).decrypt(value[:12], value[12:], key[7:]) for value in values] == rows
    assert len({value[:12] for value in values}) == len(rows)


@pytest.mark.parametrize(
    ("kdf", "key"),
    [
        ("sha256", lambda word: hashlib.sha256(word).digest()[:16]),
        ("md5-hex", lambda word: hashlib.md5(word).hexdigest()[:16].encode()),
        ("sha1prng", lambda word: hashlib.sha1(hashlib.sha1(word).digest()).digest()[:16]),
        ("evp-md5:2 --salt-text pinch", lambda word: hashlib.md5(hashlib.md5(word + b"pinch").digest()).digest()),
        ("scrypt:16:2:3 --salt-text pinch", lambda word: hashlib.scrypt(word, salt=b"pinch", n=16, r=2, p=3, dklen=16)),
    ],
)
def test_a_programs_own_key(kdf, key):
    values = lines(aes(row, modes.ECB(), key(ENV["OLD"].encode())) for row in NAMES)
    options = ("--lines", "--raw", "-c", "aes-128-ecb", "--kdf", *kdf.split(), *BY_OLD)
    assert output("decrypt", *options, given=values) == text(NAMES)
    assert output("encrypt", *options, given=text(NAMES)) == values


def test_a_half_converted_column_is_finished():
    done = output("convert", *OLD, *TO_GCM, given=text(column(NAMES[:15])))
    write("column", done + b"\n" + text(column(NAMES[15:])))
    assert "15 of 40" in refusal("convert", *OLD, *TO_GCM, "column", "-o", "out", status=1)
    finished = run("convert", *OLD, *TO_GCM, "--skip-existing", "column", "-o", "out", "--report", "report")
    result = Path("out").read_bytes()
    assert result.startswith(done + b"\n") and opened(result) == NAMES
    entry = json.loads(Path("report").read_text())
    assert (entry["values"], entry["changed"]) == (40, 25) and re.search(r"\b25\b.* value", finished.messages)
    assert output("convert", *OLD, *TO_GCM, "--skip-existing", given=result) == result


def test_only_a_tag_shows_that_a_value_is_converted():
    new = ("--new-key", "f" + OLD_KEY[1:], "--skip-existing")
    done = output("convert", *OLD, *new, given=text(column(NAMES)))
    assert "values failed" in refusal("convert", *OLD, *new, given=done, status=1)


@pytest.mark.parametrize("command", ["verify", "decrypt"])
def test_the_cap_on_output_counts_every_value(command):
    values = output("encrypt", "--lines", "--format", "openpgp", *BY_OLD, given=text([b"a" * 600] * 2))
    run(command, "--lines", *BY_OLD, "--max-output", "1202", given=values, env=ENV)
    assert "--max-output" in refusal(command, "--lines", *BY_OLD, "--max-output", "1K", given=values, env=ENV, status=1)


@pytest.mark.heavy
def test_one_good_row_does_not_buy_a_search_for_each_bad_one():
    def cost(bad_rows):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        values = good + lines(b"Salted__" + noise(40, seed) for seed in range(bad_rows))
        error = run("decrypt", "--lines", *BY_OLD, given=values, env=ENV, status=1).messages
        assert f"{bad_rows} of {bad_rows + 1} values failed" in error
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    good = output("encrypt", "--lines", "--preset", "cryptojs", *BY_OLD, given=NAMES[0])
    assert cost(200) < 20 * cost(1)


@pytest.mark.parametrize(
    "recipe",
    [
        f"--raw -c aes-256-ctr -K {KEY} --iv {IV * 2}",
        f"--raw -c rc4 -K {KEY}",
        "--preset node-createcipher -c aes-256-ofb --passphrase-env OLD",
        f"--format openssl -c aes-256-cfb --kdf evp-md5 --salt {IV} --passphrase-env OLD",
        f"--format jasypt --kdf PBEWithSHA1AndRC4_128 --salt {IV} --passphrase-env OLD",
    ],
)
def test_a_key_stream_is_used_once(recipe):
    options = ("encrypt", "--lines", *recipe.split())
    run(*options, given=b"one\n", env=ENV)
    assert "--allow-iv-reuse" in refusal(*options, given=b"one\ntwo\n", env=ENV, status=2)
    first, second = output(*options, "--allow-iv-reuse", given=b"one\none\n").split()
    assert first == second


def test_new_values_follow_those_in_the_file():
    algorithm = ("--kdf", "PBEWithSHA1AndDESede", "--jasypt-iv")
    old = output("encrypt", "--embedded", *BY_OLD, *algorithm, given=b"b=DEC(jdbc-password)\n")
    write("app.properties", b"a=DEC(before)\n" + old + b"c=DEC(after)\n")
    new = output("encrypt", "--embedded", *BY_OLD, "app.properties", "-o", "-", given=b"")
    values = re.findall(rb"ENC\((.*)\)", new)
    assert old in new and [len(base64.b64decode(value)) for value in values] == [24, 32, 24]
    read = ("decrypt", "--lines", "--format", "jasypt", *BY_OLD, *algorithm)
    assert output(*read, given=text(values)) == b"before\njdbc-password\nafter\n"
    adding = ("encrypt", "--embedded", "app.properties", "-o", "out")
    assert "opens none" in refusal(*adding, *BY_NEW, env=ENV, status=4)
    assert "opens none" in refusal(*adding, *BY_NEW, *algorithm, env=ENV, status=4)
    assert "PBEWithSHA1AndDESede" in refusal(*adding, *BY_OLD, "--kdf", "PBEWithMD5AndDES", env=ENV, status=1)
    assert "--kdf" in refusal("encrypt", "--embedded", *BY_OLD, given=b"a=DEC(alone)\n", env=ENV, status=2)
    assert listing() == ["app.properties"]


def test_values_to_follow_may_stand_far_down():
    write("app.properties", b"a=DEC(first)\n" + b"# filler\n" * 100_000 + b"b=" + jasypt_value(b"jdbc-password"))
    adding = ("encrypt", "--embedded", "app.properties", "-o", "out")
    assert "opens none" in refusal(*adding, *BY_NEW, "--kdf", "PBEWithMD5AndDES", env=ENV, status=4)
    run(*adding, *BY_OLD, env=ENV)
    assert output("decrypt", "--embedded", *BY_OLD, given=Path("out").read_bytes()).startswith(b"a=first\n")


@pytest.mark.parametrize(
    ("options", "needs"),
    [
        ((), []),
        (("--new-kdf", "PBEWithSHA1AndDESede"), ["algorithm=PBEWithSHA1AndDESede"]),
        (("--new-kdf", "PBEWithMD5AndDES:20"), ["key-obtention-iterations=20"]),
        (
            ("--new-kdf", "PBEWithHMACSHA512AndAES_256"),
            ["algorithm=PBEWithHMACSHA512AndAES_256", "iv-generator-classname=org.jasypt.iv.RandomIvGenerator"],
        ),
    ],
)
def test_convert_says_what_the_application_must_change(options, needs):
    done = run("convert", "--embedded", *TO_NEW, *options, given=b"a=" + jasypt_value(b"jdbc-password"), env=ENV)
    assert re.findall(r"jasypt\.encryptor\.(\S+)", done.messages) == needs
