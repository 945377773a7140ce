"""Runs the commands of docs/values.md."""

import base64
import glob
import hashlib
import json
import os
import runpy
import shutil
import tempfile
from pathlib import Path

import pytest
from conftest import KEY, PROGRAM, noise, run, write
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from shipped import code_blocks, tool
from test_csv import b64, from_gcm, gcm, table
from test_programs import laravel
from test_values import ENV, OLD_KEY, ROWS, column, jasypt_value, text, triple_des

pytestmark = pytest.mark.filterwarnings("ignore:.*TripleDES")

MARKERS = [
    "export.csv",
    "notes.csv",
    "cards.plain",
    "coproc",
    "cards.gcm",
    "psql",
    "--in-place",
    "draft.yml",
    "laravel",
]
MARKERS += ["keycheck", "DESede", "php-openssl", "cryptojs"]


def recipe(marker, **options):
    (script,) = [block for block in code_blocks("values.md", "sh") if marker in block]
    path = f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"
    return tool("bash", "-ec", script, env={"PATH": path}, **options)


def decrypted(algorithm, iv, value):
    context = Cipher(algorithm, modes.CBC(iv)).decryptor()
    plain = context.update(value) + context.finalize()
    return plain[: -plain[-1]]


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    secrets = {
        "old.key": OLD_KEY,
        "partner.key": OLD_KEY,
        "old.txt": ENV["OLD"],
        "new.txt": ENV["NEW"],
        "secret.txt": "word",
    }
    for name, secret in secrets.items():
        write(name, secret + "\n")
    write("cards.txt", b"\xef\xbb\xbf" + text(column(ROWS), b"\r\n"))


@pytest.fixture
def database(monkeypatch):
    """A server of the test's own, reached only by a socket in its folder."""
    folders = glob.glob("/usr/lib/postgresql/*/bin")
    if not folders:
        pytest.skip("PostgreSQL isn't installed")
    user = {"user": "postgres"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as home:
        if user:
            shutil.chown(home, "postgres")
        control = (f"{folders[0]}/pg_ctl", "-D", f"{home}/data", "-l", f"{home}/log")
        tool(f"{folders[0]}/initdb", "-D", f"{home}/data", "-N", "-A", "trust", "-U", "clerk", cwd=home, **user)
        tool(*control, "-o", f"-F -h '' -k {home}", "start", cwd=home, **user)
        for name in [name for name in os.environ if name.startswith("PG")]:
            monkeypatch.delenv(name)
        for name, value in {"PGHOST": home, "PGUSER": "clerk", "PGDATABASE": "postgres", "PSQLRC": os.devnull}.items():
            monkeypatch.setenv(name, value)
        yield
        tool(*control, "-m", "immediate", "stop", cwd=home, **user)


def test_every_block_has_a_test():
    assert all(any(marker in block for marker in MARKERS) for block in code_blocks("values.md", "sh"))


def test_columns_are_decrypted():
    def export(values):
        return table([["id", "Card", "note"], *([id, value, value] for id, value in enumerate(values))])

    write("export.csv", export(value.decode() for value in column(ROWS)))
    recipe("export.csv")
    assert Path("plain.csv").read_bytes() == export(row.decode() for row in ROWS).encode()


def test_a_column_of_ivs():
    write("app.key", KEY)
    heading, iv = "encrypted_note,encrypted_note_iv\n", noise(12)
    write("notes.csv", f"{heading}{gcm('a note', iv)},{b64(iv)}\n")
    assert recipe("notes.csv") == f"{heading}a note,{b64(iv)}\n"


def test_lines_are_decrypted():
    recipe("cards.plain")
    assert Path("cards.plain").read_bytes() == text(ROWS)
    assert recipe("coproc").encode() == text(ROWS[:1])


def test_a_column_moves_to_gcm():
    recipe("cards.gcm")
    key = Path("new.key").read_text()
    assert [line and from_gcm(line, key=key) for line in Path("cards.gcm").read_text().splitlines()] == [
        row.decode() for row in ROWS
    ]


def test_a_table_moves_to_gcm(database):
    def stored():
        return dict(json.loads(tool("psql", "-Atc", "select json_agg(json_build_array(id, card)) from cards")))

    def insert(id):
        tool("psql", "-c", f"insert into cards values ({id}, encode('\\x{triple_des(cards[id]).hex()}', 'base64'))")

    run("keygen", "-c", "aes-256", "-o", "new.key")
    application = runpy.run_path(write("reader.py", *code_blocks("values.md", "python")))
    # The server wraps the long one's base64.
    cards = {1: b"4111 1111 1111 1111", 2: b"", 3: 'Zo\xeb, "the second"\n'.encode() * 9, 4: b"a late one"}
    tool("psql", "-c", "create table cards (id bigint, card text); insert into cards values (8, null), (9, '')")
    for id in (1, 2, 3):
        insert(id)
    assert "UPDATE 3" in recipe("psql")
    insert(4)
    half = stored()
    assert "UPDATE 1" in recipe("psql") and "UPDATE 0" in recipe("psql")
    done = stored()
    assert done == {**half, 4: done[4], 8: None, 9: ""} and all(done[id].startswith("v2:") for id in cards)
    for rows in (half, done):
        assert {id: application["read_card"](id, rows[id]) for id in cards} == cards
    with pytest.raises(InvalidTag):
        application["read_card"](2, done[1])


def test_a_jasypt_passphrase_is_changed():
    config = b"# the shop\r\ndb.user=clerk\r\ndb.password = %b\r\n"
    Path("shop").mkdir()
    path = write("shop/application.properties", config % jasypt_value(b"ingot618"))
    recipe("--in-place", cwd="shop")
    assert run("decrypt", "--embedded", "--passphrase-file", "new.txt", path, "-o", "-").stdout == config % b"ingot618"


def test_a_laravel_column():
    key, iv = noise(32), noise(12)
    sealed = AESGCM(key).encrypt(iv, b's:5:"token";', None)
    write("app-key.txt", f"base64:{b64(key)}\n")
    write("users.csv", f"id,token\n1,{laravel(key, iv, sealed[:-16], sealed[-16:])}\n")
    assert recipe("laravel") == "id,token\n1,token\n"


def test_new_jasypt_values():
    write("draft.yml", "db:\n  password: DEC(ingot618)\n")
    assert recipe("draft.yml") == "db:\n  password: ingot618\n"
    value = base64.b64decode(Path("application.yml").read_text().partition("ENC(")[2])
    key = hashlib.pbkdf2_hmac("sha512", ENV["NEW"].encode(), value[:16], 1000, 32)
    assert decrypted(algorithms.AES(key), value[16:32], value[32:]) == b"ingot618"


def test_a_value_for_java():
    key = algorithms.TripleDES(bytes.fromhex(OLD_KEY))
    assert recipe("keycheck").strip().lower() == Cipher(key, modes.ECB()).encryptor().update(bytes(8))[:3].hex()
    value = base64.b64decode(recipe("DESede"))
    assert decrypted(key, value[:8], value[8:]) == b"order 17"


def test_a_value_for_php():
    script = 'echo openssl_decrypt($argv[1], "aes-256-cbc", "word", 0, "sixteen letters!");'
    assert tool("php", "-r", script, "--", recipe("php-openssl")) == "order 17"


def test_a_value_for_cryptojs():
    """Its format with a passphrase is that of openssl enc with MD5, on one line."""
    options = ("-d", "-aes-256-cbc", "-md", "md5", "-a", "-A", "-k", "word")
    assert tool("openssl", "enc", *options, input=recipe("cryptojs")) == "order 17"
