"""What inspect makes of other programs' files, and what the errors say of them."""

import base64
import bz2
import gzip
import hashlib
import json
import lzma
import os
import re
import shlex
import shutil
import zipfile
import zlib
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, ROOT, noise, refusal, run, write
from cryptography.fernet import Fernet
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from foreign import PASSPHRASE, encrypt, facts, mcrypt_file, needs, peer, prose

TEXT = prose(3000)


def b64(data):
    return base64.b64encode(data).decode()


def kind(data):
    found = facts(data)
    return found["format"], found["standing"]


def rails_message():
    sealed = AESGCM(noise(16)).encrypt(noise(12, 1), TEXT[:200], None)
    return "--".join(map(b64, (sealed[:-16], noise(12, 1), sealed[-16:])))


def older_rails_message():
    inner = b64(f"{b64(noise(48))}--{b64(noise(16, 1))}".encode())
    return f"{inner}--{hashlib.sha1(inner.encode()).hexdigest()}"


LARAVEL = json.dumps({"iv": b64(noise(16)), "value": b64(noise(32)), "mac": noise(32).hex()}, separators=(",", ":"))
VAULT = "\n".join(noise(32, n).hex() for n in range(3)).encode().hex()
ANSIBLE = "$ANSIBLE_VAULT;1.1;AES256\n" + "".join(f"    {VAULT[at : at + 80]}\n" for at in range(0, len(VAULT), 80))
# The format, a word that errors use, and a value.
VALUES = [
    ("fernet", "Fernet", Fernet(base64.urlsafe_b64encode(noise(32))).encrypt(b"4111 1111").decode()),
    ("rails", "Rails", rails_message()),
    ("rails", "Rails", older_rails_message()),
    ("laravel", "--preset laravel", b64(LARAVEL.encode())),
    ("sqlserver", "--preset sqlserver", "0x01000000" + noise(32).hex().upper()),
    ("sops", "sops", f"ENC[AES256_GCM,data:{b64(noise(9))},iv:{b64(noise(32))},tag:{b64(noise(16))},type:str]"),
    ("jwe", "JSON Web", b64(b'{"alg":"dir","enc":"A128GCM"}').rstrip("=") + f"..{noise(12).hex()}.AAAA.AAAA"),
    ("spring-cloud", "Spring", "{cipher}" + noise(32).hex()),
]
ONLY_INSIDE = [
    ("ansible-vault", "Ansible", "!vault |\n    " + ANSIBLE),
    ("jasypt", "--embedded", f"ENC({b64(noise(16))})"),
    ("jasypt", "--embedded", f"ENC({b64(noise(16))})".replace("=", "\\=")),
    ("openssl", "--lines", b64(b"Salted__" + noise(24))),
]


@pytest.mark.parametrize(("format", "word", "value"), VALUES)
def test_a_value_is_named_alone_and_in_a_column(format, word, value):
    for text in (value, f"{value}\r\n" * 3):
        assert kind(text)[0] == format
        assert word in refusal("decrypt", "-K", KEY, given=text.encode(), status=1)
    assert word in refusal("decrypt", "-K", KEY, "--lines", given=f"{value}\n".encode(), status=1)


@pytest.mark.parametrize(("format", "word", "value"), VALUES + ONLY_INSIDE)
def test_a_value_is_found_in_a_text_however_it_is_saved(format, word, value):
    text = f"port: 5432\nsecret: {value}\n"
    for saved in (text.encode(), text.replace("\n", "\r\n").encode("utf-16"), prose(600_000) + text.encode()):
        assert kind(saved)[0] == format
    assert word in refusal("decrypt", "-K", KEY, given=text.encode(), status=1)


def test_a_column_of_one_of_our_formats_is_no_damage():
    assert kind("".join(b64(b"Salted__" + noise(24, n)) + "\n" for n in range(5)))[0] == "openssl"


@pytest.mark.parametrize(
    "text",
    [
        "Values look like ENC(...) or ENC(SomeLongCamelCaseName), and files start with $ANSIBLE_VAULT;1.1;AES256\n",
        "#define X CODEC(abcdefgh12345678)\n" + "-" * 200,
        "Tokens start with gAAAAA, U2FsdGVkX1 or eyJpdiI6I.\n",
        b64(b'{"alg":"HS256","typ":"JWT"}') + ".e30.c2lnbmF0dXJl\n",
    ],
)
def test_a_mention_is_no_value(text):
    assert kind(text) == ("plain", "unknown")


@needs("ssh-keygen")
def test_only_an_encrypted_ssh_key_counts():
    for name, passphrase in {"locked": "secret word", "open": ""}.items():
        peer("ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", name)
    assert kind(Path("locked").read_bytes())[0] == "openssh-key"
    assert "ssh-keygen" in refusal("decrypt", "-K", KEY, "locked", "-o", "out", status=1)
    assert kind(Path("open").read_bytes())[0] == "plain"


@needs("zip")
@pytest.mark.parametrize("form", [(), ("-fz",)])
def test_any_entry_makes_a_zip_encrypted(form):
    peer("zip", "-q", *form, "a.zip", write("big", noise(200_000)))
    assert kind(Path("a.zip").read_bytes())[0] == "plain"
    peer("zip", "-q", *form, "-P", "word", "a.zip", write("pay", TEXT))
    locked = Path("a.zip").read_bytes()
    assert kind(locked) == ("zip", "broken")
    assert json.loads(run("inspect", "--json", given=locked).stdout)[0]["format"] == "zip"
    assert "password" in refusal("decrypt", "-K", KEY, "a.zip", "-o", "out", status=1)
    with zipfile.ZipFile("outer.zip", "w") as outer:
        outer.write("a.zip")
    assert kind(Path("outer.zip").read_bytes())[0] == "plain"


@needs("7z")
@pytest.mark.parametrize(
    ("options", "format"),
    [
        *((f"-m0={method}", "plain") for method in ("lzma2", "lzma", "bzip2", "ppmd", "copy")),
        ("-pword", "7z"),
        ("-pword -mhe", "7z"),
        ("-pword -tzip -mem=AES256", "zip"),
    ],
)
def test_7z(options, format):
    peer("7z", "a", *options.split(), "a.bin", write("one", TEXT), write("two", TEXT))
    assert kind(Path("a.bin").read_bytes())[0] == format


@needs("qpdf")
def test_pdf():
    peer("qpdf", "--empty", "open.pdf")
    peer("qpdf", "--encrypt", "word", "word", "256", "--", "open.pdf", "locked.pdf")
    assert [kind(Path(name).read_bytes())[0] for name in ("open.pdf", "locked.pdf")] == ["plain", "pdf"]


@pytest.mark.parametrize("size", [16, 48, 1000, 100_000])
def test_noise_is_random_in_any_encoding(size):
    data = noise(size, size)
    assert kind(data) == kind(base64.encodebytes(data)) == ("random", "unknown")
    assert kind(noise(size + 8).hex())[0] == "random"


def test_ecb_and_a_column_of_noise_are_random():
    assert kind(Cipher(algorithms.AES(noise(16)), modes.ECB()).encryptor().update(bytes(4000) + TEXT))[0] == "random"
    assert kind("".join(b64(noise(16, n)) + "\n" for n in range(50)))[0] == "random"


def test_ordinary_files_are_plain():
    packed = [pack(noise(5000)) for pack in (gzip.compress, bz2.compress, lzma.compress, zlib.compress)]
    small = [
        b"",
        b"a\n",
        bytes(100),
        b"alpha\nbeta\ngamma\n" * 9,
        b"1234567890" * 20,
        hashlib.sha1().hexdigest() + "\n",
    ]
    os.mkdir("all")
    for number, data in enumerate([*packed, *small, b64(TEXT), "été".encode("latin-1") * 9, "text".encode("utf-16")]):
        write(f"all/{number}", data)
    shutil.copy(shutil.which("sh"), "all")
    shutil.copytree(ROOT / "core" / "formats" / "inventory", "all/source")
    rows = json.loads(run("inspect", "--json", "--recursive", "all").stdout)
    assert len(rows) > 20 and [row["file"] for row in rows if row["format"] != "plain"] == []


@pytest.mark.parametrize(
    ("options", "standing"),
    [
        (CHEAP_KDF, "sound"),
        ((*CHEAP_KDF, "-c", "idea"), "legacy"),
        ((*CHEAP_KDF, "-c", "des"), "broken"),
        (("--format", "openpgp"), "sound"),
        (("--format", "openssl"), "unknown"),
    ],
)
def test_the_standing_of_our_own_formats(options, standing):
    assert kind(encrypt(TEXT, *options))[1] == standing


def rows_of(report):
    return {Path(row["input"]).name: row for row in map(json.loads, Path(report).read_text().splitlines())}


@pytest.fixture
def share():
    """For each name: the format, the standing with a secret, and the plaintext."""
    os.mkdir("share")
    write("known.txt", f"\ufeffan older one\r\n\r\n{PASSPHRASE}\r\n")
    write("key", KEY)
    openssl, column = ("--format", "openssl", "--kdf", "evp-md5"), b"the first row of it\nand the second row\n"
    config, jasypt = b"port=1\npassword=DEC(a secret of ours)\n", ("--kdf", "PBEWithMD5AndDES")
    raw = run("encrypt", "--raw", "-c", "aes-256", "-m", "gcm", "--iv-prefix", "-k", "key", given=TEXT).stdout
    files = {
        "a.lnc": (encrypt(TEXT, *CHEAP_KDF), "sealed", "sound", TEXT),
        "b.enc": (encrypt(TEXT, *openssl, "-c", "des-cbc"), "openssl", "broken", TEXT),
        "c d.txt": (encrypt(TEXT, *openssl, "-c", "aes-256-cbc", "-a"), "openssl", "legacy", TEXT),
        "e.nc": (mcrypt_file(TEXT), "mcrypt", "legacy", TEXT),
        "column": (encrypt(column, *openssl, "-c", "aes-128-cbc", "--lines"), "openssl", "legacy", column),
        "record": (encrypt(TEXT, "--format", "jasypt", *jasypt, "-a"), "jasypt", "broken", TEXT),
        "config": (encrypt(config, "--embedded", *jasypt), "jasypt", "broken", b"port=1\npassword=a secret of ours\n"),
        "blob": (raw, "raw", "sound", TEXT),
        "vars.yml": ("secret: !vault |\n  " + ANSIBLE, "ansible-vault", "legacy", None),
        "noise": (noise(2000), "random", "unknown", None),
        "notes": (TEXT, "plain", "unknown", None),
    }
    for name, (data, *_) in files.items():
        write(f"share/{name}", data)
    return {name: about for name, (_, *about) in files.items()}


SECRETS = ("--passphrases", "known.txt", "-k", "key")


def test_an_inventory_with_secrets(share):
    done = run("inspect", "--recursive", "share", *SECRETS, "--json", "--report", "report")
    rows, report = {Path(row["file"]).name: row for row in json.loads(done.stdout)}, rows_of("report")
    assert list(rows) == list(report) == sorted(share)
    assert PASSPHRASE not in done.stdout.decode() + done.messages + Path("report").read_text()
    for name, (format, standing, plain) in share.items():
        row, line = rows[name], report[name]
        assert (row["format"], row["standing"]) == (line["format"], line["standing"]) == (format, standing), name
        assert (row.get("authenticated"), row.get("plaintext_size")) == (line["authenticated"], line["bytes"])
        assert row.get("opened_by") == line.get("secret") == (plain and ("key" if name == "blob" else "known.txt:3"))
        if plain:
            words = shlex.split(row["command"])[1:]
            assert run(*words[: words.index(row["file"]) + 1], "-o", "-").stdout == plain, name
            secret = SECRETS[2:] if name == "blob" else SECRETS[:2]
            assert run("decrypt", *secret, *row["options"], row["file"], "-o", "-").stdout == plain, name


def test_a_tree_ends_with_totals(share):
    text = run("inspect", "--recursive", "share", *SECRETS).stdout.decode()
    parts = [part.split("\n", 1) for part in text.split("\nTotals by ")[1:]]
    totals = {by: {name: int(count) for name, count in re.findall(r"(\S+) +(\d+)", rows)} for by, rows in parts}
    assert totals["standing"] == {"sound": 2, "legacy": 4, "broken": 3, "unknown": 1, "plain": 1}
    assert (totals["format"]["openssl"], totals["format"]["random"], totals["cipher"]["des"]) == (3, 1, 1)
    assert totals["secret"] == {"known.txt:3": 7, "key": 1}
    assert text == run("inspect", "--recursive", "share", *SECRETS, "-j", "1").stdout.decode()


def test_a_file_that_no_secret_opens_is_still_described(share):
    only = ("--recursive", "share", "--include", "*.lnc", "--json")
    [row] = json.loads(run("inspect", *only, "--passphrases", write("other", "one\ntwo\n"), status=4).stdout)
    assert (row["standing"], row["opened"]) == ("sound", False) and "options" not in row
    [row] = json.loads(run("inspect", *only, "-k", "key").stdout)
    assert "opened" not in row and "error" not in row


def test_a_walk_says_why_it_passes_over_a_file(share):
    options = ("--recursive", "share", "--output-dir", "new", "--passphrases", "known.txt", "--new-key-file", "key")
    assert "--lines" in run("convert", *options, "--report", "report", status=1).messages
    report = rows_of("report")
    reasons = {name: row["reason"] for name, row in report.items() if row["status"] == "skipped"}
    assert [name for name, reason in reasons.items() if "no sign of" in reason] == ["notes"]
    assert [name for name, reason in reasons.items() if "values" in reason] == ["config", "vars.yml"]
    assert [name for name, reason in reasons.items() if "random" in reason] == ["blob", "noise", "record"]
    for name in ("a.lnc", "b.enc", "c d.txt", "e.nc"):
        row = report[name]
        assert [row["format"], row["standing"], row["bytes"]] == [*share[name][:2], len(TEXT)]
        assert row["authenticated"] == facts(Path("share", name).read_bytes())["authenticated"]


@pytest.mark.parametrize(
    "options", [CHEAP_KDF, ("--kdf-memory", "1", "--format", "age"), ("--format", "openpgp"), ("--format", "openssl")]
)
def test_every_command_reports_a_file_alike(options):
    data = encrypt(TEXT, *options, "--report", "written")
    secret = ("--passphrase-file", write("word", PASSPHRASE))
    run("decrypt", *secret, "--report", "read", given=data)
    run("inspect", *secret, "--report", "inspected", given=data)
    reports = [rows_of(name)["-"] for name in ("written", "read", "inspected")]
    told = {
        tuple(row[field] for field in ("format", "cipher", "authenticated", "bytes", "standing")) for row in reports
    }
    assert len(told) == 1, told


@pytest.mark.parametrize("encoding", ["base64", "hex"])
def test_a_column_with_no_padding_is_not_taken_for_one_message(encoding):
    options = ("--format", "openssl", "-c", "aes-128-ctr", "--kdf", "evp-md5")
    column = encrypt((prose(50).replace(b"\n", b" ") + b"\n") * 2, *options, "--lines", "--encoding", encoding)
    assert b"=" not in column
    assert "--lines" in refusal(
        "decrypt", "--passphrase-file", write("word", PASSPHRASE), *options, given=column, status=1
    )


def test_random_files_are_called_random():
    os.mkdir("all")
    for first in range(256):
        for size in (100, 5000):
            write(f"all/{first}.{size}", bytes([first]) + noise(size, first))
    assert {row["format"] for row in json.loads(run("inspect", "--json", "--recursive", "all").stdout)} == {"random"}


def test_verify_takes_a_magic():
    options = ("--raw", "-c", "aes-256", "-m", "gcm", "--iv-prefix", "-K", KEY, "--magic")
    data = run("encrypt", *options, "cafe", given=TEXT).stdout
    run("verify", *options, "cafe", given=data)
    refusal("verify", *options, "f00d", given=data, status=1)
