"""Nothing is lost: an output name holds the old file or the whole new one, whatever fails."""

import itertools
import os
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import KEY, PROGRAM, listing, noise, refusal, run, write
from faults import FILE_SYSTEMS, shimmed

PLAIN = noise(800_000)
OLDER = b"the older output"
NEW_KEY = KEY[::-1]


def opens_to_plain(sealed, key):
    return run("decrypt", "-K", key, given=sealed, status=None).stdout == PLAIN


def fail_each_call(args, prepare, check, file_system, log):
    """Fails the first call, then the second, and so on until a run meets no fault. Returns the calls' names."""
    calls = set()
    for position in itertools.count(1):
        prepare()
        log.unlink(missing_ok=True)
        env = shimmed(FAULT_AT=str(position), FAULT_LOG=str(log), **FILE_SYSTEMS[file_system])
        done = run(*args, env=env, status=None)
        assert done.returncode == (3 if log.exists() else 0), (position, done.messages)
        check(finished=not log.exists())
        if not log.exists():
            return calls
        assert "Input/output error" in done.messages
        calls.add(log.read_text())


@pytest.mark.heavy
@pytest.mark.parametrize("file_system", FILE_SYSTEMS)
@pytest.mark.parametrize("older", [OLDER, None], ids=["replacing", "fresh"])
@pytest.mark.parametrize("command", ["encrypt", "decrypt", "convert"])
def test_each_call_fails_in_turn(command, older, file_system, tmp_path_factory):
    source = PLAIN if command == "encrypt" else run("encrypt", "-K", KEY, given=PLAIN).stdout
    write("key", KEY)
    write("in", source)
    out = Path("out")

    def prepare():
        out.write_bytes(older) if older else out.unlink(missing_ok=True)

    def check(finished):
        content = out.read_bytes() if out.exists() else None
        if finished or content != older:
            assert content == PLAIN if command == "decrypt" else opens_to_plain(content, KEY)
        assert Path("in").read_bytes() == source
        assert set(listing()) <= {"in", "key", "out"}

    options = [*(["-f"] if older else []), *(["--new-key-file", "key"] if command == "convert" else [])]
    args = (command, "-k", "key", *options, "in", "-o", "out")
    calls = fail_each_call(args, prepare, check, file_system, tmp_path_factory.mktemp("log") / "call")
    assert calls >= {"read", "write", "sync", "close", "rename" if older or file_system == "no-links" else "link"}


@pytest.mark.parametrize("file_system", ["usual", "no-tmpfile"])
def test_each_call_of_passwd_fails_in_turn(file_system, tmp_path_factory):
    sealed = run("encrypt", "-K", KEY, given=PLAIN).stdout

    def check(finished):
        content = Path("x.lnc").read_bytes()
        assert (content == sealed and not finished) or opens_to_plain(content, NEW_KEY)
        assert listing() == ["x.lnc"]

    args = ("passwd", "-K", KEY, "--new-key", NEW_KEY, "x.lnc")
    log = tmp_path_factory.mktemp("log") / "call"
    calls = fail_each_call(args, lambda: write("x.lnc", sealed), check, file_system, log)
    assert calls >= {"read", "write", "sync", "close", "rename"}


def test_short_and_interrupted_calls_are_carried_on():
    assert opens_to_plain(run("encrypt", "-K", KEY, given=PLAIN, env=shimmed(FAULT_SHORT="1")).stdout, KEY)


def start_encrypting(*args, env):
    """Returns once the program has written part of its output, and is waiting for more input."""
    process = subprocess.Popen(
        [PROGRAM, "encrypt", "-K", KEY, *args],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, **env},
        preexec_fn=lambda: [signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGHUP)],
    )
    process.stdin.write(PLAIN * 5)
    process.stdin.flush()
    return process


@pytest.mark.parametrize(
    ("name", "file_system"),
    [*itertools.product(["SIGINT", "SIGTERM", "SIGHUP"], ["usual", "no-tmpfile"]), ("SIGKILL", "usual")],
)
def test_a_signal_in_mid_run_leaves_only_the_older_output(name, file_system):
    if name == "SIGKILL":
        try:
            os.close(os.open(".", os.O_TMPFILE | os.O_WRONLY))
        except OSError:
            pytest.skip("this file system has no O_TMPFILE")
    write("out", OLDER)
    with start_encrypting("-f", "-o", "out", env=shimmed(**FILE_SYSTEMS[file_system])) as process:
        assert file_system == "usual" or len(listing()) == 2
        process.send_signal(signal.Signals[name])
        assert process.wait() == -signal.Signals[name]
    assert listing() == ["out"] and Path("out").read_bytes() == OLDER


@pytest.mark.parametrize("file_system", FILE_SYSTEMS)
def test_a_file_that_appears_during_the_run_is_not_replaced(file_system):
    with start_encrypting("-o", "out", env=shimmed(**FILE_SYSTEMS[file_system])) as process:
        write("out", OLDER)
        assert b"already exists" in process.communicate()[1]
    assert process.returncode == 2 and listing() == ["out"] and Path("out").read_bytes() == OLDER


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("args", [("encrypt", "-K", KEY), ("keygen",), ("list",), ("--help",)])
def test_a_full_device_is_status_3(args):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([PROGRAM, *args], input=PLAIN, stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 3 and b"No space left" in done.stderr


def test_a_file_size_limit_is_an_ordinary_error():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    write("out", OLDER)
    assert "too large" in refusal("encrypt", "-K", KEY, "-f", "-o", "out", given=PLAIN, status=3, preexec_fn=limit)
    assert listing() == ["out"] and Path("out").read_bytes() == OLDER


def test_a_closed_pipe_or_descriptor_is_status_3():
    write("in", PLAIN * 4)
    for redirection in ("in -o - | true; exit ${PIPESTATUS[0]}", "in -o - >&-", "-o out <&-"):
        done = subprocess.run(["bash", "-c", f'"$0" encrypt -K {KEY} {redirection}', PROGRAM], check=False)
        assert done.returncode == 3, redirection
    assert listing() == ["in"]


@pytest.mark.parametrize("victim", ["in", "key"])
@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_an_output_that_is_the_input_or_the_key_is_refused_even_with_force(victim, link):
    write("in", PLAIN)
    write("key", KEY)
    if link:
        link(victim, "alias")
    assert "same file" in refusal("encrypt", "-k", "key", "-f", "in", "-o", "alias" if link else victim, status=2)
    assert Path("in").read_bytes() == PLAIN and Path("key").read_text() == KEY


def test_the_same_holds_for_redirections_and_other_inputs():
    write("in", PLAIN)
    write("in.lnc", OLDER)
    for redirection in ("-f -o in < in", "in -o - >> in", "-f in in.lnc", "-f --output= in < /dev/null"):
        done = subprocess.run(["sh", "-c", f'"$0" encrypt -K {KEY} {redirection}', PROGRAM], check=False)
        assert done.returncode == 2, redirection
    assert Path("in").read_bytes() == PLAIN and Path("in.lnc").read_bytes() == OLDER


def test_an_existing_output_needs_force_and_survives_a_wrong_key():
    write("x.lnc", run("encrypt", "-K", KEY, given=PLAIN).stdout)
    write("x", OLDER)
    assert "--force" in refusal("decrypt", "-K", KEY, "x.lnc", status=2)
    refusal("decrypt", "-K", NEW_KEY, "-f", "x.lnc", status=4)
    assert Path("x").read_bytes() == OLDER
    run("decrypt", "-K", KEY, "-f", "x.lnc")
    assert Path("x").read_bytes() == PLAIN


def test_a_pipe_is_written_directly_without_force():
    os.mkfifo("fifo")
    with subprocess.Popen(["cat", "fifo"], stdout=subprocess.PIPE) as reader:
        run("decrypt", "-K", KEY, "-o", "fifo", given=run("encrypt", "-K", KEY, given=b"data").stdout)
        assert reader.stdout.read() == b"data"
    assert Path("fifo").is_fifo()
