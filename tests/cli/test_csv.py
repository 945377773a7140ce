"""--column, against Python's csv module and its AES."""

import base64
import csv
import io
import random
from pathlib import Path

import pytest
from conftest import KEY, listing, noise, refusal, run, write
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

GCM = ("--raw", "-c", "aes-256-gcm", "-K", KEY)
STORED = (*GCM, "--iv-prefix")
CBC = ("--raw", "-c", "aes-256-cbc", "-K", KEY)
NEW_KEY = "ab" * 32
NOTES = ["plain", "a, b; c\td", 'say "x"', "two\r\nlines", "caf\xe9", " padded ", "=1+1", "a long one " * 9]


def b64(data):
    return base64.b64encode(data).decode()


def gcm(text, iv=None, aad=None, key=KEY):
    start = iv or noise(12, text)
    return b64((b"" if iv else start) + AESGCM(bytes.fromhex(key)).encrypt(start, text.encode(), aad))


def from_gcm(value, iv="", aad=None, key=KEY):
    data = base64.b64decode(iv) + base64.b64decode(value)
    return AESGCM(bytes.fromhex(key)).decrypt(data[:12], data[12:], aad).decode()


def cbc(text, iv, key=KEY):
    fill = 16 - len(text.encode()) % 16
    cipher = Cipher(algorithms.AES(bytes.fromhex(key)), modes.CBC(iv))
    return b64(cipher.encryptor().update(text.encode() + bytes([fill]) * fill))


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def rows_of(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def through(command, text, *options):
    return run(command, *options, given=text.encode()).stdout.decode()


def refused(text, *options, command="decrypt", status=1):
    given = write("in.csv", text)
    error = refusal(command, *(options or (*STORED, "--column", "note")), given, "-o", "out.csv", status=status)
    assert listing() == ["in.csv"]
    return error


@pytest.mark.parametrize("delimiter", ",;\t")
def test_columns_change_and_nothing_else(delimiter):
    def text(change):
        rows = [[change(note), n, note, change(note[::-1])] for n, note in enumerate(NOTES)]
        return table([["Card", "id", "a, b; c", "note"], *rows], delimiter=delimiter)

    options = (*STORED, "--column", "NOTE", "--column", "card")
    assert through("decrypt", text(gcm), *options) == text(str)
    assert through("verify", text(gcm), *options) == ""
    for key, changed in [
        (KEY, through("encrypt", text(str), *options)),
        (NEW_KEY, through("convert", text(gcm), *options, "--new-key", NEW_KEY)),
    ]:
        heading, *rows = rows_of(changed, delimiter=delimiter)
        opened = [[from_gcm(row[0], key=key), *row[1:3], from_gcm(row[3], key=key)] for row in rows]
        assert table([heading, *opened], delimiter=delimiter) == text(str)


def test_a_name_in_another_letter_case_of_any_script():
    text = "id,Stra\xdfe,\u041a\u0430\u0440\u0442\u0430\n1,%s,%s\n"
    options = (*STORED, "--column", "STRASSE", "--column", "\u043a\u0430\u0440\u0442\u0430")
    assert through("decrypt", text % (gcm("one"), gcm("two")), *options) == text % ("one", "two")


def test_nulls_stay_and_strings_that_look_like_them_are_quoted():
    nulls = "id,note\n1,\n2,NULL\n3,\\N\n\n,\n"
    strings = nulls + '4,""\n5,"NULL"\n6,"\\N"\n7,"\\."'
    sealed = through("encrypt", strings, *STORED, "--column", "note")
    assert sealed.startswith(nulls) and [from_gcm(row[1]) for row in rows_of(sealed)[-4:]] == ["", "NULL", "\\N", "\\."]
    assert through("decrypt", sealed, *STORED, "--column", "note") == strings


@pytest.mark.parametrize("charset", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("title", ["", "Cards, as of today\r\n\r\n", "sep=;\r\n"])
def test_a_file_as_people_save_it(charset, title):
    text = title + '"Note";size\r\n%s;5" disk\r\n\r\n;\r\n%s;"\xe9"\r\n'
    wrapped = base64.encodebytes(base64.b64decode(gcm(NOTES[-1]))).decode()
    given = (text % (f" {gcm('one')} ", f'"{wrapped}"')).encode(charset)
    assert run("decrypt", *STORED, "--column", "note", given=given).stdout == (text % ("one", NOTES[-1])).encode(
        charset
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,note\n1,%\n2,a,%\n", "line 3: the row has 3 fields, and the heading has 2"),
        ('id,note\n"1\n",%\n2\n', "line 4: the row has 1 field"),
        ('id,note\n1,%\n2,"%\n', "line 3: a quote is never closed"),
        ('id,note\n"1"x,%\n', "line 2: a field goes on after its closing quote"),
        ("note,id,note\n%,1,%\n", "line 1 repeats the name 'note', in columns 1 and 3"),
        ("id,notes\n1,%\n", "no column 'note'; did you mean 'notes'?"),
        ("id|note\n1|%\n", "commas, semicolons or tabs"),
        ("id,note\r1,%\r", "CR alone"),
        ("", "empty"),
        ('id,note\n1,"' + "x\n" * 600_000, "line 2 is over the limit of 1 MiB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_malformed_file_gets_its_row_and_cause(text, cause):
    assert cause in refused(text.replace("%", gcm("one")))


def test_no_row_is_written_that_could_not_be_read():
    assert "line 3 would be over the limit" in refused(f"id,note\n1,a\n2,{'x' * 900_000}\n", command="encrypt")


def test_a_failed_field_stays_when_salvaging():
    text = "id,note\n1,%s\n2,damaged!\n3\n"
    done = run("decrypt", *STORED, "--column", "note", "--salvage", given=(text % gcm("one")).encode(), status=1)
    assert done.stdout.decode() == text % "one" and "lines 3-4" in done.messages


def test_rows_with_line_ends_cross_batches_on_any_threads():
    rng = random.Random(1)
    rows = [["".join(rng.choices('ab,"\n ', k=rng.randrange(1, 40))) for _ in "xyz"] for _ in range(9000)]
    text = table([["x", "y", "z"], *rows], lineterminator="\n")
    sealed = through("encrypt", text, *STORED, "--column", "y")
    assert [[x, from_gcm(y), z] for x, y, z in rows_of(sealed)[1:]] == rows
    assert all(through("decrypt", sealed, *STORED, "--column", "y", "-j", count) == text for count in "14")


def test_two_columns_share_a_column_of_ivs():
    def text(first, second):
        ivs = [noise(16, note) for note in NOTES]
        return table([["a", "iv", "b"], *([first(n, iv), b64(iv), second(n + "!", iv)] for n, iv in zip(NOTES, ivs))])

    def plain(note, _iv):
        return note

    options = (*CBC, "--iv-column", "iv", "--column", "a")
    assert through("decrypt", text(cbc, cbc), *options, "--column", "b") == text(plain, plain)
    assert through("encrypt", text(plain, cbc), *options) == text(cbc, cbc)
    renewed = text(lambda note, iv: cbc(note, iv, NEW_KEY), cbc)
    assert through("convert", text(cbc, cbc), *options, "--new-key", NEW_KEY) == renewed
    to_gcm = (*options, "--column", "b", "--new-key", NEW_KEY, "--new-cipher", "aes-256-gcm")
    assert "share an IV" in refused(text(cbc, cbc), *to_gcm, "--new-iv-column", "iv", command="convert", status=2)


def test_gcm_gets_a_fresh_iv_in_each_row():
    old = bytes(12)
    text = table([["iv", "note"], *([b64(old), gcm(note, old)] for note in NOTES)])
    options = (*GCM, "--column", "note", "--iv-column", "iv")
    plain = through("decrypt", text, *options)
    for changed in (through("encrypt", plain, *options), through("convert", text, *options, "--new-key", KEY)):
        rows = rows_of(changed)[1:]
        assert [from_gcm(note, iv) for iv, note in rows] == NOTES and len({iv for iv, _ in rows}) == len(NOTES)
    for iv in ("", "AAAA!", "NULL"):
        error = refused(f"iv,note\n{iv},{gcm('one', old)}\n", *options)
        assert "line 2" in error and "IV" in error


def test_a_value_is_bound_to_its_row():
    text = table([["id", "note"], [1, gcm("one")], ['a "b"', gcm("two")]])
    bound = through("convert", text, *STORED, "--column", "note", "--new-key", KEY, "--new-aad-column", "id")
    heading, *rows = rows_of(bound)
    assert [from_gcm(note, aad=id.encode()) for id, note in rows] == ["one", "two"]
    options = (*STORED, "--column", "note", "--aad-column", "id")
    assert rows_of(through("decrypt", bound, *options))[2][1] == "two"
    assert "2 of 2" in refused(table([heading, [1, rows[1][1]], [2, rows[0][1]]]), *options, status=None)


def test_a_half_converted_column_is_finished():
    done, iv = gcm("one", key=NEW_KEY), noise(16)
    text = table([["note"], [done], [cbc("the second", iv)]])
    new = ("--new-cipher", "aes-256-gcm", "--new-iv-prefix", "--new-key", NEW_KEY)
    options = (*CBC, "--iv", iv.hex(), "--column", "note", *new)
    assert "line 2" in refused(text, *options, command="convert")
    finished = run("convert", *options, "--skip-existing", given=text.encode())
    _, (first,), (second,) = rows_of(finished.stdout.decode())
    assert (
        first == done and from_gcm(second, key=NEW_KEY) == "the second" and "1 of 2 values changed" in finished.messages
    )


def test_a_walk_changes_only_the_tables_that_have_values():
    others = {"README": "The column\nnote\nis secret\n", "other.csv": "id,name\n1,a\n", "nulls.csv": "id,note\n1,\n"}
    before = {name: write(name, text).stat().st_ctime_ns for name, text in others.items()}
    tables = {"a.CSV": "A title\nnote\none\n", "b.txt": "id\tnote\n1\tone\n"}
    for name, text in tables.items():
        write(name, text).chmod(0o640)
    run("encrypt", *STORED, "--column", "note", "--in-place", "--recursive", ".")
    assert {name: Path(name).stat().st_ctime_ns for name in others} == before
    for path in map(Path, tables):
        assert from_gcm(path.read_text().split()[-1]) == "one" and path.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((*STORED, "--column", "a", "--lines"), "--lines"),
        ((*GCM, "--lines", "--iv-column", "a"), "--column"),
        ((*STORED, "--column", "a", "--column", "A"), "named twice"),
        ((*STORED, "--column", "a", "--aad-column", "a"), "named twice"),
    ],
)
def test_usage_errors(options, cause):
    assert cause in refused("a,b\n", *options, status=2)
