"""Runs that could lose or leak data and still end well: rivals, stale outputs, names that prove nothing."""

import fcntl
import os
import resource
import shutil
import signal
import stat
import subprocess
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, PROGRAM, SANITIZED, listing, noise, refusal, run, write
from faults import fault
from test_age import IDENTITY, RECIPIENT
from test_terminal import Terminal
from trees import contents, many, plant, report

K = ("-K", KEY)
NEW_KEY = KEY[::-1]
BACKUP = ("encrypt", *K, "--recursive", "t", "--output-dir", "out", "--preserve", "--skip-existing")


def sealed(data, key=KEY):
    return run("encrypt", "-K", key, given=data).stdout


def opened(name, key=KEY):
    return run("decrypt", "-K", key, name, "-o", "-").stdout


def mode_of(name):
    return stat.S_IMODE(os.stat(name).st_mode)


@pytest.mark.parametrize("round_", range(3))
def test_two_runs_that_undo_each_other_lose_nothing(round_):
    files = many(60, 100 + round_)
    plant("t", files)
    run("encrypt", *K, "--recursive", "t")
    rest = (*K, "-q", "--recursive", "t", "--remove-input", "--skip-existing")
    rivals = [subprocess.Popen([PROGRAM, name, *rest], stderr=subprocess.DEVNULL) for name in ("encrypt", "decrypt")]
    assert all(rival.wait(100) in (0, 1, 3) for rival in rivals)
    run("decrypt", *K, "--recursive", "t", "--output-dir", "back", status=None)
    assert (contents("back/t") | contents("t")).items() >= files.items()


@pytest.mark.parametrize("held", ["a", "a.lnc"])
def test_an_input_stays_while_another_run_holds_either_file(held):
    run("encrypt", *K, write("a", "precious"))
    with open(held, "rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "locked" in refusal("encrypt", *K, "--remove-input", "--skip-existing", "a", status=3)
    assert listing() == ["a", "a.lnc"]


@pytest.fixture(params=["ntfs", "exfat"])
def caseless(request):
    """A folder that ignores case. On exFAT each spelling has its own inode."""
    make, mount = {
        "ntfs": ("mkntfs -FQq image", "lowntfs-3g -o ignore_case image stick"),
        "exfat": ("mkfs.exfat image", "mount -o loop -t exfat-fuse image stick"),
    }[request.param]
    os.mkdir("stick")
    script = f"truncate -s 8M image && {make} && {mount}"
    if subprocess.run(script, shell=True, capture_output=True, check=False).returncode != 0:
        pytest.skip(f"{request.param} can't be mounted here")
    stick = Path("stick").resolve()
    yield request.param
    subprocess.run(["umount", stick], check=True)


@pytest.mark.parametrize("options", [("-f", "--remove-input"), ("--skip-existing",)], ids=len)
def test_names_that_differ_in_case_never_share_an_output(caseless, options):
    files = plant("t", {"Notes.txt": b"first", "notes.txt": b"second"})
    done = run("encrypt", *K, "--recursive", "t", "--output-dir", "stick", *options, status=None)
    assert done.returncode != 0 and "1 done" in done.messages and "1 failed" in done.messages
    assert {*contents("t").values(), opened("stick/t/notes.txt.lnc")} == set(files.values())


@pytest.mark.parametrize("victim", ["my.key", "data"])
def test_another_spelling_of_the_key_or_input_is_never_replaced(caseless, victim):
    files = plant("stick", {"my.key": KEY.encode(), "data": b"data"})
    refusal("encrypt", "-k", "stick/my.key", "stick/data", "-f", "-o", f"stick/{victim.upper()}", status=2)
    assert contents("stick") == files


def test_a_key_that_others_could_read_is_not_written(caseless):
    assert "private" in refusal("keygen", "-o", "stick/my.key", status=1)
    assert listing("stick") == []
    run("keygen", "-o", "stick/my.key", "--accept-doubtful")


@pytest.mark.parametrize("options", [("-f",), ("--skip-existing",), ("-f", "--skip-existing", "--remove-input")])
def test_a_name_doesnt_make_a_file_an_output(options):
    plant("t", {"x.age": run("encrypt", "-r", RECIPIENT, given=b"one").stdout, "x.lnc": sealed(b"another")})
    secrets = (*K, "-i", write("me", IDENTITY), "--new-key", NEW_KEY)
    assert run("convert", *secrets, "--recursive", "t", *options, status=None).returncode != 0
    assert opened("t/x.lnc", NEW_KEY if "--remove-input" in options else KEY) == b"another"
    assert Path("t/x.age").exists()


SPOILT = {
    "stale": lambda: write("t/a", b"edited"),
    "stale, with its old time": lambda: (write("t/a", b"SOUND"), shutil.copystat("out/t/a.lnc", "t/a")),
    "cut": lambda: os.truncate("out/t/a.lnc", 170),
    "empty": lambda: os.truncate("out/t/a.lnc", 0),
    "under another key": lambda: write("out/t/a.lnc", sealed(b"sound", NEW_KEY)),
    "not encrypted": lambda: write("out/t/a.lnc", b"sound"),
}


@pytest.mark.parametrize("how", SPOILT)
def test_a_backup_keeps_only_outputs_that_are_right(how):
    plant("t", {"a": b"sound", "b": b"b"})
    run(*BACKUP)
    SPOILT[how]()
    before = contents("out")
    assert "--force" in (done := run(*BACKUP, status=None)).messages and done.returncode != 0
    assert contents("out") == before
    assert "1 done, 1 skipped" in run(*BACKUP, "--force").messages
    assert opened("out/t/a.lnc") == Path("t/a").read_bytes() and contents("out")["t/b.lnc"] == before["t/b.lnc"]


def test_one_files_output_is_not_taken_for_anothers():
    word = ("--passphrase-file", write("word", "word"))
    run("encrypt", *word, "--format", "openssl", "-o", "pay.csv.enc", given=b"name,pay\nann,100\nbob,200\n" * 9)
    run("encrypt", *word, "--format", "openpgp", "-o", "pay.csv.gpg", given=b"name,pay\nann,300\nbob,400\n" * 9)
    run("decrypt", *word, "pay.csv.enc")
    assert "another plaintext" in refusal("decrypt", *word, "--skip-existing", "pay.csv.gpg", status=1)


def test_a_salvaged_file_is_not_taken_for_a_whole_one():
    whole = sealed(noise(200_000))
    run("decrypt", *K, "--salvage", write("a.lnc", whole[:500] + b"?" + whole[501:]), status=1)
    os.utime(write("a.lnc", whole), (0, 0))
    assert "another plaintext" in refusal("decrypt", *K, "--skip-existing", "a.lnc", status=1)


def test_a_plaintext_named_as_an_output_is_encrypted_too():
    plant("t", {"notes.enc": b"Plain notes, whatever the name says.\n", "notes.lnc": b"And more of them.\n"})
    raw = ("--raw", "-c", "aes-256", "-m", "ctr", "--iv-prefix")
    run("encrypt", *K, *raw, "--recursive", "t", "--skip-existing", "--include", "*.enc")
    run("encrypt", *K, "--recursive", "t", "--skip-existing", "--include", "*.lnc")
    assert listing("t") == ["notes.enc", "notes.enc.enc", "notes.lnc", "notes.lnc.lnc"]


def test_a_tree_of_age_files_gets_a_new_key():
    plant("t", {"a.age": run("encrypt", "-r", RECIPIENT, given=b"a").stdout})
    new = run("keygen", "--format", "age", "-o", "new").stdout.decode().strip()
    rekey = ("convert", "-i", write("old", IDENTITY), "--new-recipient", new, "--recursive", "t", "--skip-existing")
    assert "--remove-input" in run(*rekey, status=2).messages
    assert "1 done" in run(*rekey, "--remove-input", "-i", "new").messages
    assert run("decrypt", "-i", "new", "t/a.age", "-o", "-").stdout == b"a"
    run("verify", "-i", "old", "t/a.age", status=4)


def test_a_restored_file_that_is_encrypted_too_is_kept_on_resuming():
    inner = sealed(b"inner")
    plant("t", {"x.lnc.lnc": sealed(inner)})
    for _ in range(2):
        run("decrypt", *K, "--recursive", "t", "--remove-input", "--skip-existing", status=None)
        assert contents("t")["x.lnc"] == inner and "x" not in contents("t")


def test_a_private_folder_stays_private():
    plant("t", {"private/a": b"a"})
    os.chmod("t/private", 0o700)
    run("encrypt", *K, "--recursive", "t", "--output-dir", "out")
    run("decrypt", *K, "--recursive", "out/t", "--output-dir", "back")
    assert mode_of("out/t/private") == mode_of("back/t/private") == 0o700


def test_a_walk_names_plaintext_that_a_kill_left():
    plant("t", {"x.lnc": sealed(b"secret"), "x": b"older"})
    run("decrypt", *K, "-f", "t/x.lnc", env=fault(FAULT_ONLY="rename", FAULT_KILL="1"), status=-signal.SIGKILL)
    os.remove("t/x.lnc")
    done = run("encrypt", *K, "--recursive", "t", "--remove-input", status=1)
    assert "t/.lanecrypt-" in done.messages and "may hold plaintext" in done.messages


@pytest.mark.parametrize(
    "option", ["-k", "--passphrase-file", "--passphrase-env", "--passphrase-fd", "--key-env", "-i", "--passphrases"]
)
def test_a_secret_typed_in_place_of_a_name_is_not_shown(option):
    done = run("decrypt", option, "hunter2", write("a.lnc", sealed(b"a")), "--report", "report", status=None)
    assert done.returncode in (2, 3) and "hunter2" not in done.messages + str(contents("."))


@pytest.mark.parametrize("text", [b"-----BEGIN PRIVATE KEY-----\nMC4CAQAw\n", b"Q\n" + noise(62), b"a\0b"])
def test_only_one_line_of_text_is_a_passphrase_to_write_with(text):
    refusal("encrypt", "--passphrase-file", write("word", text), *CHEAP_KDF, status=2)
    refusal("convert", *K, "--new-passphrase-file", "word", given=sealed(b"a"), status=2)
    if b"\0" not in text:
        refusal("encrypt", "--passphrase-env", "P", *CHEAP_KDF, env={"P": os.fsdecode(text)}, status=2)


@pytest.mark.parametrize(
    ("text", "encoding", "words"),
    [("sixteen letters!\n", "raw", "newline"), (f"{KEY}\n{NEW_KEY}\n", "hex", "several keys")],
)
def test_a_key_file_that_holds_more_than_a_key_is_refused(text, encoding, words):
    assert words in refusal("encrypt", "-k", write("key", text), "--key-encoding", encoding, status=2)


def test_nothing_replaces_a_file_with_less():
    write("out", "precious")
    assert "empty" in refusal("encrypt", *K, "-f", "-o", "out", status=1)
    assert "replaces nothing" in refusal("decrypt", *K, "--salvage", "-f", "-o", "out", given=sealed(b"a"), status=2)
    run("decrypt", *K, "--offset", "2", "-f", "-o", "out", write("a.lnc", sealed(b"a")), status=1)
    assert Path("out").read_text() == "precious"


@pytest.mark.parametrize("command", ["decrypt", "verify", "convert", "passwd"])
def test_a_walk_that_finds_nothing_to_do_fails(command):
    plant("t", {"plain": b"text"})
    new = ("--new-key", NEW_KEY) if command in ("convert", "passwd") else ()
    run(command, *K, *new, "--recursive", "t", status=1)


def test_passwd_locks_the_old_key_out():
    old = sealed(noise(1000))
    run("passwd", *K, "--new-key", NEW_KEY, write("a.lnc", old))
    assert opened("a.lnc", NEW_KEY) == noise(1000)
    assert run("decrypt", *K, given=old[:160] + Path("a.lnc").read_bytes()[160:], status=1).stdout == b""


def test_binary_plaintext_reaches_a_terminal_only_when_asked_for():
    write("a.lnc", sealed(b"\x1b]0;title\x07\0\1\2"))
    for options, status in (((), 2), (("-o", "-"), 0)):
        with open("a.lnc", "rb") as file:
            terminal = Terminal("decrypt", *K, *options, stdin=file)
        assert terminal.finish() == status and (b"title" in terminal.screen) == (status == 0)


@pytest.mark.parametrize("command", ["encrypt", "decrypt", "convert"])
def test_a_dry_run_refuses_what_a_run_would(command):
    assert "nonsense" in refusal(command, "--dry-run", "-c", "nonsense", write("a.enc", "a"), status=2)


def test_armour_in_convert_describes_the_old_file_alone():
    old = run("encrypt", *K, "-a", given=b"a").stdout
    assert run("convert", *K, "--new-key", KEY, "-a", given=sealed(b"a"), status=None).stdout[:8] != old[:8]
    assert run("convert", *K, "--new-key", KEY, "-a", given=old).stdout[:8] == sealed(b"")[:8]


@pytest.mark.skipif(SANITIZED, reason="sanitizers reserve memory")
@pytest.mark.parametrize("mebibytes", [60, 90, 140, 300])
def test_a_lack_of_memory_is_an_error_and_the_report_stays_true(mebibytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

    plant("t", many(100, 20_000))
    done = run("encrypt", *K, "--recursive", "t", "-j", 64, "--report", "report", status=None, preexec_fn=limit)
    assert done.returncode in (0, 3), done.messages
    named = (
        {row["output"] for row in report().values() if row["status"] == "done"} if Path("report").exists() else set()
    )
    assert all(map(os.path.exists, named)) and (len(named) == 100 or done.returncode == 3)


# Refuses the first block that libcrypto asks for while it looks up a derivation.
STARVING = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
void *__libc_malloc(size_t);
static int refusals;
void *malloc(size_t size) { return refusals > 0 && refusals-- ? NULL : __libc_malloc(size); }
void *EVP_KDF_fetch(void *library, const char *name, const char *properties) {
    void *(*real)(void *, const char *, const char *) = dlsym(RTLD_NEXT, __func__);
    refusals = 1;
    return real(library, name, properties);
}
"""


@pytest.mark.skipif(SANITIZED, reason="sanitizers have their own malloc")
def test_libcrypto_never_goes_on_without_its_memory():
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", "starve.so"], input=STARVING.encode(), check=True)
    before = {write("plain", b"text"), "starve.so"}
    done = run("encrypt", *K, "plain", status=3, env={"LD_PRELOAD": os.path.abspath("starve.so")})
    assert done.messages == "lanecrypt: out of memory\n" and set(os.listdir()) == set(map(str, before))
