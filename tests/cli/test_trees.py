"""Folders, lists of names, reports and dry runs."""

import base64
import ctypes
import os
import resource
import shutil
import stat
import subprocess
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, PROGRAM, listing, noise, refusal, run, write
from shipped import tool
from trees import ODD_NAMES, attributes, contents, many, plant, report, varied

K = ("-K", KEY)


def without_privilege():
    """Makes root obey permissions, by dropping CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH."""
    for capability in (1, 2):
        ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)


def sealed(data, key=KEY):
    return run("encrypt", "-K", key, given=data).stdout


def test_a_tree_comes_back_with_its_times_and_permissions():
    files = varied("a/photos")
    before = attributes("a/photos")
    done = run("encrypt", *K, "--recursive", "a/photos/", "--output-dir", "backup", "--preserve")
    assert done.messages == f"lanecrypt: {len(files)} files: {len(files)} done, 0 skipped, 0 failed\n"
    assert set(contents("backup")) == {f"photos/{name}.lnc" for name in files}
    arguments = ("decrypt", *K, "--recursive", "backup/photos", "--output-dir", "x/y", "--preserve")
    run(*arguments, preexec_fn=without_privilege)
    assert contents("x/y/photos") == files and attributes("x/y/photos") == before
    assert "0 done" in run(*arguments, "--skip-existing", preexec_fn=without_privilege).messages
    assert attributes("x/y/photos") == before


def test_without_preserve_plaintext_is_private():
    plant("t", {"a.lnc": sealed(b"a")})
    run("decrypt", *K, "--recursive", "t")
    assert stat.S_IMODE(os.stat("t/a").st_mode) == 0o600


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give files away")
def test_owners_are_kept_where_allowed():
    os.chown(write("a", "a"), 123, 456)
    run("encrypt", *K, "--preserve", "a")
    run("decrypt", *K, "-f", "a.lnc")
    assert {(os.stat(name).st_uid, os.stat(name).st_gid) for name in ("a", "a.lnc")} == {(123, 456)}


def test_links_and_special_files_are_counted_and_never_followed():
    plant(".", {"t/file": b"in", "outside/secret": b"out"})
    os.symlink(".", "t/loop")
    os.symlink("../outside", "t/away")
    os.mkfifo("t/fifo")
    done = run("encrypt", *K, "--recursive", "t", "--output-dir", "out", "--report", "report")
    assert "1 done, 3 skipped (a link: 2, a special file: 1)" in done.messages
    assert list(contents("out")) == ["t/file.lnc"] and report()["t/loop"]["reason"] == "a link"


def test_a_run_skips_its_own_key_report_and_outputs():
    plant("t", {"key": KEY, "a": b"a"})
    for options in (("--output-dir", "t/out"), ("--output-dir", "t/out", "--skip-existing")):
        run("encrypt", "-k", "t/key", "--recursive", "t", "--report", "t/report", *options)
        assert set(contents("t")) == {"key", "a", "report", "out/t/a.lnc"}
    shutil.rmtree("t/out")
    for _ in range(2):
        run("encrypt", "-k", "t/key", "--recursive", "t", "--report", "t/report", "--skip-existing")
        assert set(contents("t")) == {"key", "a", "report", "a.lnc"}


@pytest.mark.parametrize("link", ["out/t", "out/t/sub", "out/t/sub/a.lnc"])
@pytest.mark.parametrize("options", [(), ("-f",), ("-f", "--preserve"), ("--skip-existing",)])
def test_a_planted_link_leads_no_write_outside(link, options):
    plant(".", {"t/sub/a": b"a", "victim/a.lnc": b"precious"})
    before = attributes("victim")
    Path(link).parent.mkdir(parents=True)
    os.symlink(Path("victim/a.lnc" if link.endswith(".lnc") else "victim").resolve(), link)
    done = run("encrypt", *K, "--recursive", "t", "--output-dir", "out", *options, status=None)
    assert contents("victim") == {"a.lnc": b"precious"} and attributes("victim") == before
    assert (done.returncode == 0) == (link.endswith(".lnc") and "-f" in options), done.messages


def test_an_unreadable_folder_or_file_fails_alone():
    plant("t", {"closed/a": b"a", "open/b": b"b", "open/c": b"c"})
    os.chmod("t/closed", 0)
    os.chmod("t/open/b", 0)
    done = run("encrypt", *K, "--recursive", "t", "--report", "report", status=3, preexec_fn=without_privilege)
    assert "t/closed: can't open the folder: Permission denied" in done.messages
    statuses = {name: row["status"] for name, row in report().items()}
    assert statuses == {"t/closed": "failed", "t/open/b": "failed", "t/open/c": "done"}


def test_a_file_that_vanishes_or_is_swapped_fails_alone():
    plant("t", {"a": b"a", "b": b"b", "c": b"c", "../secret": b"secret"})
    os.mkfifo("slow")
    with subprocess.Popen([PROGRAM, "encrypt", *K, "-j1", "--recursive", "slow", "t", "--report", "report"]) as process:
        with open("slow", "wb"):  # the program has walked the folder, and waits here
            os.remove("t/a")
            os.remove("t/b")
            os.symlink("../secret", "t/b")
        assert process.wait() == 3
    assert [row["status"] for row in report().values()] == ["done", "failed", "failed", "done"]
    assert "No such file" in report()["t/a"]["error"] and listing("t") == ["b", "c", "c.lnc"]


@pytest.mark.parametrize(("options", "status"), [((), 1), (("--accept-doubtful",), 0), (("--recursive",), 3)])
def test_a_file_that_grows_is_named(options, status):
    write("log", bytes(8_000_000))
    command = [PROGRAM, "encrypt", *K, "-j1", *options, "log", "-o", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(1000)
        with open("log", "ab") as log:
            log.write(b"more")
        assert b"log: it changed while it was read" in process.communicate()[1]
    assert process.returncode == status


def test_odd_names_stay_text_on_the_terminal_and_whole_in_a_report():
    plant("t", {f"{name}.lnc": b"damaged" for name in ODD_NAMES})
    done = run("decrypt", *K, "--recursive", "t", "--report", "report", status=1)
    lines = done.stderr.decode().split("\n")
    assert len(lines) == len(ODD_NAMES) + 2 and all(line.isprintable() for line in lines)
    rows = report().values()
    names = {base64.b64decode(row["input_base64"]) if "input_base64" in row else row["input"].encode() for row in rows}
    assert names == {os.fsencode(f"t/{name}.lnc") for name in ODD_NAMES}
    assert "\x1b" not in run("decrypt", "--dry-run", "--recursive", "t").stdout.decode()


def test_a_report_says_what_became_of_every_file():
    plant("t", {"good.lnc": sealed(b"12345"), "other.lnc": sealed(b"x", KEY[::-1]), "plain": b"text"})
    run("decrypt", *K, "--recursive", "t", "--report", "report", status=4)
    good, other, plain = report().values()
    assert good == {
        **{"input": "t/good.lnc", "output": "t/good", "status": "done", "format": "sealed", "cipher": "aes-256"},
        **{"authenticated": True, "bytes": 5, "error": None, "standing": "sound"},
    }
    assert (other["status"], other["output"], other["authenticated"]) == ("failed", None, False)
    assert "key" in other["error"] and plain["status"] == "skipped" and set(good) - {"standing"} <= set(plain)


def test_a_report_replaces_only_a_report():
    write("a", "a")
    write("notes", "precious")
    assert "isn't a report" in refusal("encrypt", *K, "a", "--report", "notes", status=2)
    assert "same file" in refusal("encrypt", "-k", write("key", KEY), "a", "--report", "key", status=2)
    assert contents(".") == {"a": b"a", "notes": b"precious", "key": KEY.encode()}


@pytest.mark.parametrize(
    "text", [b"a/x\nb/x\n", b"a/x\r\nb/x\r\n", b"\xef\xbb\xbfa/x\n\n./b/x", "a/x\r\nb/x\r\n".encode("utf-16")]
)
def test_a_list_as_people_save_it_keeps_its_paths(text):
    plant(".", {"a/x": b"1", "b/x": b"2"})
    run("encrypt", *K, "--files-from", "-", "--output-dir", "out", given=text)
    assert set(contents("out")) == {"a/x.lnc", "b/x.lnc"}


def test_a_list_with_zero_bytes_takes_any_name():
    plant(".", dict.fromkeys([*ODD_NAMES, "-"], b"x"))
    names = b"\0".join(map(os.fsencode, listing()))
    assert "--null" in refusal("encrypt", *K, "--files-from", "-", given=names, status=2)
    run("encrypt", *K, "--files-from", "-", "-0", "--output-dir", "out", given=names)
    assert listing("out") == sorted(f"{name}.lnc" for name in [*ODD_NAMES, "-"])


def test_a_listed_name_never_leads_out_of_the_output_folder():
    plant(".", {"a/x": b"1"})
    done = run("encrypt", *K, "--files-from", "-", "--output-dir", "out", given=b"a/../a/x", status=2)
    assert "would lead out" in done.messages and contents("out") == {}
    run("encrypt", *K, "--files-from", "-", "--output-dir", "out", given=bytes(Path("a/x").resolve()))
    assert list(contents("out")) == [f"{Path('a/x.lnc').resolve()}"[1:]]


def test_an_empty_list_is_no_work_and_an_endless_name_is_refused():
    assert "0 files" in run("encrypt", *K, "--files-from", "-").messages
    assert "4096" in refusal("encrypt", *K, "--files-from", "-", given=b"x" * 100_000, status=2)


def test_a_dry_run_needs_no_secret_and_touches_nothing():
    plant("t", {"a": b"a", "sub/b": b"b"})
    before = attributes(".")
    done = run("encrypt", "--recursive", "t", "--output-dir", "out", "--remove-input", "--dry-run", "--report", "r")
    assert done.stdout.decode().splitlines() == [
        "read t/a, write out/t/a.lnc, remove t/a",
        "read t/sub/b, write out/t/sub/b.lnc, remove t/sub/b",
    ]
    assert attributes(".") == before
    write("t/a.lnc", "older")
    assert "already exists" in refusal("encrypt", "--dry-run", "t/a", status=2)


def test_verify_and_inspect_walk_too():
    plant("t", {"a.lnc": sealed(b"a"), "renamed": sealed(b"b"), "plain": b"text"})
    assert "2 done, 1 skipped" in run("verify", *K, "--recursive", "t").messages
    assert run("inspect", "--recursive", "t").stdout.partition(b"Totals")[0].count(b"aes-256") == 2


def test_a_tree_has_one_salt_and_so_one_key_derivation():
    plant("t", many(40))
    run("encrypt", "--passphrase-file", write("word", "word"), *CHEAP_KDF, "--recursive", "t", "--output-dir", "out")
    headers = [data[:160] for data in contents("out").values()]
    shared = [len({header[at] for header in headers}) == 1 for at in range(160)]
    key_file = sealed(b"")
    assert sum(shared[at] and headers[0][at] != key_file[at] for at in range(160)) >= 14


def test_progress_counts_the_files_of_the_run():
    plant("t", many(20, 100_000))
    assert "20/20 files" in run("encrypt", *K, "--recursive", "t", "--progress").messages


@pytest.mark.parametrize("limit", [16, 40, 200])
@pytest.mark.parametrize("options", [(), ("--raw", "-c", "aes-256", "-m", "cbc", "--iv-prefix")])
def test_few_descriptors_are_enough(limit, options):
    def lower():
        resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))

    files = plant("t", many(120))
    run("encrypt", *K, *options, "--recursive", "t", "--output-dir", "out", "--preserve", preexec_fn=lower)
    run("decrypt", *K, *options, "--recursive", "out/t", "--output-dir", "back", preexec_fn=lower)
    assert contents("back/t") == files


@pytest.mark.parametrize("cipher", ["3des", "idea"])
@pytest.mark.parametrize("mode", ["cbc", "cfb", "ofb"])
def test_files_in_lanes_get_the_bytes_of_one_at_a_time(cipher, mode):
    sizes = [0, 1, 7, 8, 9, 4096, 70_001, 300_000, *range(1000, 1100)]
    plant("t", {str(size): noise(size, size) for size in sizes})
    key = KEY[: 48 if cipher == "3des" else 32]
    raw = ("encrypt", "--raw", "-c", cipher, "-m", mode, "-K", key, "--iv", KEY[:16], "--allow-iv-reuse")
    run(*raw, "--recursive", "t", "--output-dir", "out", "--no-sync")
    for size in sizes[:10]:
        assert Path(f"out/t/{size}.enc").read_bytes() == run(*raw, given=noise(size, size)).stdout
    if cipher == "3des":
        tool("openssl", "enc", f"-des-ede3-{mode}", "-K", key, "-iv", KEY[:16], "-in", "t/70001", "-out", "theirs")
        assert Path("theirs").read_bytes() == Path("out/t/70001.enc").read_bytes()


@pytest.mark.parametrize("command", ["encrypt", "decrypt"])
@pytest.mark.parametrize("flag", ["-r", "-R"])
def test_other_tools_spelling_of_recursive_is_met_with_ours(command, flag):
    assert "give --recursive" in refusal(command, *K, flag, ".", status=2)


def test_names_piped_in_are_never_taken_for_data():
    assert "--files-from -" in refusal("encrypt", *K, "-0", given=b"a\0b\0", status=2)


def test_a_locked_zip_fails_and_an_open_one_is_skipped():
    plant("t", {name: b"PK\3\4\x14\0" + flags + bytes(40) for name, flags in {"open": b"\0", "locked": b"\1"}.items()})
    run("verify", *K, "--recursive", "t", "--report", "report", status=1)
    assert [row["status"] for row in report().values()] == ["failed", "skipped"]
