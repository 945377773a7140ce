"""Proof of a migration or a backup: compare, the report, and walks that are narrowed."""

import json
import os
import signal
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, noise, refusal, run, write
from faults import each_fault
from foreign import prose
from test_tree_faults import fresh
from trees import attributes, contents, plant, report, varied

K = ("-K", KEY)
NEW_KEY = KEY[::-1]


def sealed(data, *options):
    return run("encrypt", *(options or K), given=data).stdout


def test_a_backup_equals_its_source_from_either_side_and_nothing_is_written():
    files = varied("t")
    run("encrypt", *K, "--recursive", "t", "--output-dir", "out")
    before = attributes(".")
    for sides in (("t", "out/t"), ("out/t/", "./t"), ("out/t", "out/t")):
        done = run("compare", *K, *sides)
        assert done.stdout == b"" and f"{len(files)} done" in done.messages
    assert attributes(".") == before
    assert "may be out/t" in run("compare", *K, "t", "out", status=1).messages


def test_each_kind_of_difference_is_listed():
    plant("old", {"same": b"1", "changed": b"2", "lost": b"3", "locked": b"4", "cut": noise(100_000)})
    new = {"same": b"1", "changed": b"!", "extra": b"5", "cut": noise(100_000)}
    plant("new", {f"{name}.lnc": sealed(data) for name, data in new.items()})
    write("new/locked.lnc", sealed(b"4", "-K", NEW_KEY))
    os.truncate("new/cut.lnc", 70_000)
    lines = run("compare", *K, "old", "new", "--report", "report", status=1).stdout.decode().splitlines()
    assert [line.split(" and ")[0].split(": ")[:2] for line in lines] == [
        ["differs", "old/changed"],
        ["can't be opened", "new/cut.lnc"],
        ["can't be opened", "new/locked.lnc"],
        ["missing", "old/lost (in no format that lanecrypt opens)"],
        ["only in NEW", "new/extra.lnc"],
    ]
    assert [name for name, row in report().items() if row["status"] == "done"] == ["old/same"]


def test_more_files_in_the_new_tree_are_no_failure():
    plant(".", {"old/a": b"a", "new/a.lnc": sealed(b"a"), "new/b": b"b"})
    assert run("compare", *K, "old", "new").stdout == b"only in NEW: new/b\n"


def test_two_formats_under_two_secrets():
    words = {name: ("--passphrase-file", write(name, name)) for name in ("one", "two")}
    write("a.enc", sealed(prose(500), *words["one"], "--format", "openssl"))
    write("a.lnc", sealed(prose(500), *words["two"], *CHEAP_KDF))
    write("b.lnc", sealed(prose(501), *words["two"], *CHEAP_KDF))
    run("compare", *words["one"], *words["two"], "a.enc", "a.lnc")
    assert run("compare", *words["one"], *words["two"], "a.enc", "b.lnc", status=1).stdout.startswith(b"differs")


def test_an_encrypted_file_may_be_the_plaintext_of_its_backup():
    plant("t", {"x.lnc": sealed(b"inner", "-K", NEW_KEY)})
    run("encrypt", *K, "--recursive", "t", "--output-dir", "out")
    run("compare", *K, "t", "out/t")


def test_what_proves_nothing_fails():
    plant(".", {"file": b"a", "full/a": b"a"})
    os.mkdir("empty")
    run("compare", "empty", "full", status=1)
    refusal("compare", "file", "full", status=2)
    refusal("compare", "file", status=2)
    refusal("compare", "file", "missing", status=3)


@pytest.mark.parametrize(
    ("options", "taken"),
    [
        (("--include", "*.txt"), {"a.txt", "sub/b.txt", "tmp/d.txt"}),
        (("--include", "*.txt", "--include", "c.*", "--exclude", "tmp"), {"a.txt", "sub/b.txt", "sub/c.log"}),
        (("--exclude", "sub/*.log", "--exclude", "tmp/"), {"a.txt", "sub/b.txt"}),
    ],
)
def test_globs_narrow_a_walk(options, taken):
    plant("t", dict.fromkeys(["a.txt", "sub/b.txt", "sub/c.log", "tmp/d.txt"], b"x"))
    run("encrypt", *K, "--recursive", "t", "--output-dir", "out", *options)
    assert set(contents("out/t")) == {f"{name}.lnc" for name in taken}
    run("compare", *K, "t", "out/t", *options)


@pytest.mark.heavy
@pytest.mark.parametrize("suffix", ["lnc", "old"])
def test_a_killed_runs_report_is_true_and_no_resumed_run_forgets_a_cipher(suffix):
    old = {f"{name}.{suffix}": sealed(b"text", *K, "-c", name) for name in ("idea", "3des")}
    args = ("convert", *K, "--new-key", NEW_KEY, "--recursive", "t", "--remove-input", "--skip-existing")
    args = (*args, "-j1", "--report", "report")
    for call, done in each_fault(args, lambda: fresh(old), FAULT_KILL="1"):
        assert done.returncode == -signal.SIGKILL
        for row in report().values() if Path("report").exists() else ():
            if row["status"] == "done":
                run("verify", "-K", NEW_KEY, row["output"])
        run(*args)
        rows = [json.loads(line) for line in Path("report").read_text().splitlines()]
        assert {(row["input"], row["cipher"]) for row in rows} >= {(f"t/{name}", name[:4]) for name in old}, call


def test_the_report_names_the_line_that_fitted_and_never_shows_it():
    write("known.txt", "\ufeffhunter1\r\n\r\nhunter2\r\n")
    plant("t", {"a.lnc": sealed(b"12345", "--passphrase-file", write("word", "hunter2"), *CHEAP_KDF)})
    done = run("verify", "-v", "--passphrases", "known.txt", "--recursive", "t", "--report", "report")
    row = report()["t/a.lnc"]
    assert (row["secret"], row["bytes"], row["authenticated"], row["standing"]) == ("known.txt:3", 5, True, "sound")
    assert "hunter" not in done.messages + Path("report").read_text()
