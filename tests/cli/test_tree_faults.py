"""A job over many files, with each system call failed in turn, or killed there."""

import os
import shutil
import signal
from pathlib import Path

import pytest
from conftest import KEY, listing, noise, refusal, run, write
from faults import FILE_SYSTEMS, each_fault, fault, shimmed
from trees import attributes, contents, many, plant, report

K = ("-K", KEY)
NEW_KEY = KEY[::-1]
FILES = {"a": noise(70_000), "sub/b": b"b"}
KILL = {"FAULT_KILL": "1"}
STOPS = {"failing": {}, "killed": KILL}


def fresh(files):
    for name in listing():
        shutil.rmtree(name) if Path(name).is_dir() else os.remove(name)
    plant("t", files)


def opened(data, key=KEY):
    done = run("decrypt", "-K", key, given=data or b"", status=None)
    return done.stdout if done.returncode == 0 else None


def sealed(files):
    return {f"{name}.lnc": run("encrypt", *K, given=data).stdout for name, data in files.items()}


@pytest.mark.parametrize("stop", STOPS)
@pytest.mark.parametrize("file_system", FILE_SYSTEMS)
@pytest.mark.heavy
def test_encrypting_in_place_always_leaves_each_file_whole(stop, file_system):
    args = ("encrypt", *K, "-j1", "--recursive", "t", "--remove-input", "--skip-existing")
    calls = []
    for call, done in each_fault(args, lambda: fresh(FILES), **STOPS[stop], **FILE_SYSTEMS[file_system]):
        calls.append(call)
        now = contents("t")
        for name, data in FILES.items():
            assert now.get(name) == data or opened(now.get(f"{name}.lnc")) == data, call
        assert done.returncode != 0 or not set(FILES) & set(now), call
        run(*args, env=shimmed(**FILE_SYSTEMS[file_system]))
        assert {name: opened(data) for name, data in contents("t").items()} == {f"{n}.lnc": d for n, d in FILES.items()}
    naming = "rename" if file_system == "no-links" else "link"
    assert set(calls) >= {"open", "read", "write", "sync", "close", naming, "unlink"}
    # The data is synced, read back and named, and the name is synced, before anything is removed.
    order = " ".join(calls[: calls.index("unlink")])
    assert "sync" in order.rpartition(naming)[2] and "read" in order.partition("sync")[2].partition(naming)[0]


@pytest.mark.parametrize("file_system", ["usual", "no-tmpfile"])
@pytest.mark.heavy
def test_a_killed_backup_resumes_to_the_same_result(file_system):
    args = ("encrypt", *K, "-j1", "--recursive", "t", "--output-dir", "out", "--preserve", "--skip-existing")
    for call, done in each_fault(args, lambda: fresh(FILES), **KILL, **FILE_SYSTEMS[file_system]):
        assert done.returncode == -signal.SIGKILL
        run(*args, env=shimmed(**FILE_SYSTEMS[file_system]))
        assert {name.removesuffix(".lnc"): it for name, it in attributes("out/t").items()} == attributes("t"), call
        assert [opened(data) for _, data in sorted(contents("out").items())] == list(FILES.values())


@pytest.mark.parametrize("stop", STOPS)
@pytest.mark.parametrize("command", [("passwd",), ("convert", "--remove-input")])
@pytest.mark.heavy
def test_a_new_key_for_a_tree_survives_any_stop(stop, command):
    before = sealed(FILES)
    args = (*command, *K, "--new-key", NEW_KEY, "-j1", "--recursive", "t", "--skip-existing")
    for call, _ in each_fault(args, lambda: fresh(before), **STOPS[stop]):
        now = contents("t")
        for (name, old), plain in zip(before.items(), FILES.values()):
            assert now[name] == old or opened(now[name], NEW_KEY) == plain, call
        run(*args)
        assert [opened(data, NEW_KEY) for _, data in sorted(contents("t").items())] == list(FILES.values()), call


def test_plaintext_left_by_a_kill_goes_with_the_next_run():
    plant(".", {**sealed({"x": b"secret"}), "x": b"older"})
    run("decrypt", *K, "-f", "x.lnc", env=fault(FAULT_ONLY="rename", **KILL), status=-signal.SIGKILL)
    assert len(listing()) == 3 and Path("x").read_bytes() == b"older"
    refusal("decrypt", *K, "x.lnc", status=2)
    assert listing() == ["x", "x.lnc"]


@pytest.mark.parametrize("call", ["read", "write", "link", "wait"])
@pytest.mark.parametrize("options", [(), ("--raw", "-c", "aes-256", "-m", "cbc", "--iv-prefix")])
def test_one_failure_in_a_group_costs_one_file(call, options):
    files = plant("t", many(40))
    args = ("encrypt", *K, *options, "--recursive", "t", "--output-dir", "out", "--report", "report")
    done = run(*args, env=fault(20, FAULT_ONLY=call), status=None)
    if call == "wait" and done.returncode == 0:
        pytest.skip("files are synced one by one on this file system")
    assert done.returncode == 3 and "39 done, 0 skipped, 1 failed" in done.messages
    (failed,) = [name for name, row in report().items() if row["status"] == "failed"]
    run("decrypt", *K, *options, "--recursive", "out/t", "--output-dir", "back")
    assert contents("back/t") == {name: data for name, data in files.items() if f"t/{name}" != failed}


def test_a_failed_sync_of_a_group_names_and_removes_nothing():
    files = plant("t", many(40))
    done = run("encrypt", *K, "--recursive", "t", "--remove-input", env=fault(FAULT_ONLY="syncfs"), status=None)
    if done.returncode == 0:
        pytest.skip("files are synced one by one on this file system")
    kept = {name: data for name, data in contents("t").items() if not name.endswith(".lnc")}
    assert done.returncode == 3 and len(kept) >= 16 and kept.items() <= files.items() and len(contents("t")) == 40


@pytest.mark.parametrize("options", [(), ("--raw", "-c", "aes-256", "-m", "ctr", "--iv", KEY[:32])])
def test_an_output_that_reads_back_wrong_keeps_its_input(options):
    write("a", "precious")
    env = fault(FAULT_ONLY="write", FAULT_FLIP="1")
    assert "the input was kept" in run("encrypt", *K, *options, "--remove-input", "a", env=env, status=None).messages
    assert contents(".") == {"a": b"precious"}


def test_an_older_output_of_other_data_keeps_the_input():
    plant(".", {"a": b"new", **sealed({"a": b"old"})})
    assert "another plaintext" in refusal("encrypt", *K, "--remove-input", "--skip-existing", "a", status=1)
    assert Path("a").read_bytes() == b"new"


@pytest.mark.parametrize(
    "rest",
    [
        ("--no-sync", "a.lnc"),
        ("--length", "1", "a.lnc"),
        ("--salvage", "a.lnc"),
        ("a.lnc", "-o", "-"),
        ("-o", "out"),
        ("link.lnc",),
        ("--raw", "-c", "aes-256", "-m", "ctr", "--iv", KEY[:32], "b.enc"),
    ],
)
def test_removal_is_refused_where_it_could_lose_data(rest):
    before = plant(".", {**sealed({"a": b"a"}), "b.enc": b"unchecked"})
    os.symlink("a.lnc", "link.lnc")
    error = refusal("decrypt", *K, "--remove-input", *rest, given=before["a.lnc"], status=2)
    assert ("no integrity check" if "--raw" in rest else "--remove-input") in error
    assert contents(".") == before


def test_passwd_works_where_permissions_dont():
    plant(".", sealed({"a": b"a"}))
    run("passwd", *K, "--new-key", NEW_KEY, "a.lnc", env=shimmed(FAULT_NO_CHMOD="1"))
    assert opened(Path("a.lnc").read_bytes(), NEW_KEY) == b"a"
