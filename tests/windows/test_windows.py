"""What core/os/windows promises, under Wine. Drive Z: is the root, and Wine keeps a file's rights as its mode."""

import contextlib
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, PROGRAM, in_empty_folder, listing, noise, refusal, run, write  # noqa: F401
from shipped import code_blocks, tool
from test_terminal import Terminal
from trees import contents, many, plant, report

K = ("-K", KEY)
UNICODE = "Müller 日本語 Ελλάδα 🔑"


def on_windows(path):
    return "Z:" + str(Path(path).resolve()).replace("/", "\\")


def is_private(path):
    """Wine gives the user's rights to the group too."""
    return Path(path).stat().st_mode & 0o007 == 0


def wait_until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


class Console(Terminal):
    def answer(self, question, reply):
        """Until Wine has taken the terminal over, a key would still mean what it does on Linux."""
        super().answer(question, b"")
        wait_until(lambda: not self.echoes())
        os.write(self.master, reply)


def temporaries(folder="."):
    return list(Path(folder).rglob(".lanecrypt-*"))


@contextlib.contextmanager
def started(*args):
    with subprocess.Popen([PROGRAM, *args], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def half_way(*args):
    """A decryption from a pipe that has written some plaintext. The rest of its input is in `rest`."""
    sealed = run("encrypt", *K, given=noise(6_000_000)).stdout
    with started("decrypt", *K, "-j1", *args) as process:
        process.stdin.write(sealed[:5_000_000])
        process.stdin.flush()
        wait_until(lambda: any(path.stat().st_size > 0 for path in temporaries()))
        process.rest = sealed[5_000_000:]
        yield process


def test_every_kernel_gives_the_known_answers():
    assert "sse2" in run("selftest", "-v").stdout.decode()


def test_unicode_in_names_arguments_variables_and_messages():
    write(UNICODE, b"text")
    run("encrypt", *CHEAP_KDF, "--passphrase-env", "P", UNICODE, env={"P": UNICODE})
    assert listing() == [UNICODE, UNICODE + ".lnc"]
    write("é.txt", UNICODE + "\r\n")
    assert run("decrypt", "--passphrase-file", "é.txt", UNICODE + ".lnc", "-o", "-").stdout == b"text"
    assert UNICODE + "!" in refusal("verify", *K, UNICODE + "!", status=3)


def test_an_argument_keeps_its_quotes_and_backslashes():
    key = 'a\\"b c\\é*\\\\ /end'[:15]
    recipe = ("--raw", "-c", "blowfish", "-m", "ecb")
    typed = run("encrypt", *recipe, "--key-encoding", "raw", "-K", key, given=b"text").stdout
    assert typed == run("encrypt", *recipe, "-K", key.encode().hex(), given=b"text").stdout


def test_pipes_are_binary():
    data = b"\r\n\n\x1a\0" + noise(3_000_000)
    assert run("decrypt", *K, given=run("encrypt", *K, given=data).stdout).stdout == data


def test_a_pipe_between_two_windows_programs():
    data = b"\r\n\n\x1a\0" + noise(3_000_000)
    write("in", data)
    program = on_windows(os.environ["LANECRYPT_EXE"])
    write("job.bat", f'@"{program}" encrypt -K {KEY} < in | "{program}" decrypt -K {KEY} > out\r\n')
    subprocess.run(["wine", "cmd", "/c", "job.bat"], check=True, timeout=120, stdin=subprocess.DEVNULL)
    assert Path("out").read_bytes() == data


def test_a_reader_that_stops_is_an_error():
    write("in", noise(1_000_000))
    with subprocess.Popen([PROGRAM, "encrypt", *K, "in", "-o", "-"], stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.wait(120) == 3


def test_a_tree_with_long_paths_comes_back_with_its_times():
    deep = "/".join(["a folder with a long name " + UNICODE] * 12)
    files = plant("tree", {**many(20), "empty": b"", f"{deep}/file": b"deep", f"{deep.split('/')[0]}/beside": b"up"})
    for number, path in enumerate([*Path("tree").rglob("*"), Path("tree")]):
        os.utime(path, ns=(10**18, 9 * 10**17 + number * 1_000_000_100))
    run("encrypt", *K, "--recursive", "--preserve", on_windows("tree") + "\\", "--output-dir", "new\\copy")
    run("decrypt", *K, "--recursive", "--preserve", ".\\new\\copy\\tree", "--output-dir", on_windows("back"))
    assert contents("back/tree") == files
    for path in Path("tree").rglob("*"):
        assert ("back" / path).stat().st_mtime_ns == path.stat().st_mtime_ns
    named = on_windows(f"new/copy/tree/{deep}/file.lnc")
    assert len(named) > 500 and run("decrypt", *K, named, "-o", "-").stdout == b"deep"
    run("verify", *K, "\\\\?\\" + named, f"new/copy/tree/{deep}/file.lnc")


def test_a_list_of_full_paths_keeps_them_without_the_drive():
    plant("tree", {UNICODE: b"text"})
    write("list", (on_windows(f"tree/{UNICODE}") + "\r\n").encode("utf-16"))
    run("encrypt", *K, "--files-from", "list", "--output-dir", "new")
    assert list(contents("new")) == [f"{Path.cwd().relative_to('/')}/tree/{UNICODE}.lnc"]
    assert "lead out" in run("encrypt", *K, "--files-from=-", "--output-dir=new", given=b"a\\..\\x", status=2).messages


@pytest.mark.parametrize(
    ("glob", "wanted"),
    [("*.TXT", ["a.txt", "sub/É1.txt"]), ("sub\\é[0-5].*", ["sub/É1.txt"]), ("?[!.]*b*b", ["sub/abab"])],
)
def test_globs_ignore_case_and_take_either_slash(glob, wanted):
    plant("tree", dict.fromkeys(["a.txt", "sub/É1.txt", "sub/é7.doc", "sub/abab"], b"text"))
    run("encrypt", *K, "--recursive", "tree", "--include", glob, "--output-dir", "new")
    assert sorted(contents("new/tree")) == [name + ".lnc" for name in wanted]


@pytest.mark.parametrize("name", ["NUL", "con.txt", "sub\\Aux .c", "COM1", "in:stream", "in.", "in ", "\\\\.\\Z:"])
def test_reserved_names_are_refused(name):
    write("in", b"text")
    assert "Windows reserves that name" in refusal("encrypt", *K, "-f", "in", "-o", name, status=3)
    assert contents(".") == {"in": b"text"}


def test_a_walk_fails_on_a_reserved_name_and_does_the_rest():
    plant("tree", {"nul": b"1", "dot.": b"2", "console": b"3"})
    done = run("encrypt", *K, "--recursive", "--remove-input", "tree", status=3)
    assert done.messages.count("Windows reserves") == 2
    assert listing("tree") == ["console.lnc", "dot.", "nul"]


def test_no_other_spelling_replaces_the_input_or_the_key():
    before = plant(".", {"Input": b"text", "key": KEY.encode()})
    for name in ("INPUT", "z:input", on_windows("Input"), "KEY"):
        assert "same file" in refusal("encrypt", "-k", "key", "-f", "Input", "-o", name, status=2)
    assert contents(".") == before


def test_a_short_name_replaces_nothing():
    before = plant(".", {"in": b"text", "a long name.text": b"kept"})
    asked = ["wine", "winepath", "--short", on_windows("a long name.text")]
    short = subprocess.run(asked, check=True, capture_output=True, text=True).stdout.strip().rpartition("\\")[2]
    assert "short name" in refusal("encrypt", *K, "-f", "in", "-o", short, status=3)
    assert contents(".") == before


def test_a_reparse_point_is_neither_walked_nor_written_through():
    plant(".", {"tree/sub/file": b"text", "outside/secret": b"secret"})
    Path("tree/link").symlink_to("../outside")
    assert "a link" in run("encrypt", *K, "--recursive", "tree", "--output-dir", "new").messages
    assert list(contents("new")) == ["tree/sub/file.lnc"]
    Path("planted/tree").mkdir(parents=True)
    Path("planted/tree/sub").symlink_to("../../outside")
    assert "it is a link" in run("encrypt", *K, "--recursive", "tree", "--output-dir", "planted", status=3).messages
    assert listing("outside") == ["secret"]


def test_plaintext_keys_and_private_folders_are_private():
    plant("tree", {"open/file": b"text", "closed/file": b"text"})
    Path("tree/open").chmod(0o755)
    Path("tree/closed").chmod(0o700)
    run("keygen", "-o", "key")
    run("encrypt", "-k", "key", "--recursive", "tree", "--output-dir", "new")
    run("decrypt", "-k", "key", "new/tree/open/file.lnc", "-o", "plain")
    assert all(map(is_private, ["key", "plain", "new/tree/closed"]))
    assert not any(map(is_private, ["new/tree/open", "new/tree/open/file.lnc"]))


@pytest.mark.parametrize("mode", [0o600, 0o644])
def test_a_file_that_is_replaced_in_place_keeps_its_rights(mode):
    write("file.lnc", run("encrypt", *K, given=b"text").stdout).chmod(mode)
    run("passwd", *K, "--new-key", KEY[::-1], "file.lnc")
    assert listing() == ["file.lnc"] and Path("file.lnc").stat().st_mode & 0o606 == mode & 0o606
    assert run("decrypt", "-K", KEY[::-1], "file.lnc", "-o", "-").stdout == b"text"


def test_an_output_is_the_old_file_until_it_is_the_whole_new_one():
    write("out", b"old")
    with half_way("-f", "-o", "out") as process:
        assert Path("out").read_bytes() == b"old" and all(map(is_private, temporaries()))
        process.communicate(process.rest)
    assert process.returncode == 0 and contents(".") == {"out": noise(6_000_000)}


def test_a_file_that_appears_during_the_run_stays():
    with half_way("-o", "out") as process:
        write("out", b"newer")
        assert b"already exists" in process.communicate(process.rest)[1]
    assert process.returncode == 2 and contents(".") == {"out": b"newer"}


@pytest.mark.parametrize("stop", ["kill", "interrupt", "damage"])
def test_a_run_that_is_stopped_leaves_no_plaintext(stop):
    write("out", b"old")
    with half_way("-f", "-o", "out") as process:
        if stop == "damage":
            process.communicate(process.rest[::-1])
        else:
            process.send_signal(signal.SIGKILL if stop == "kill" else signal.SIGINT)
        assert process.wait(100) != 0 or stop == "interrupt"
    wait_until(lambda: not temporaries())
    assert contents(".") == {"out": b"old"}


def test_what_a_power_cut_left_is_named_and_goes_with_the_next_run():
    with half_way("-o", "out"):
        (name,) = temporaries()
    wait_until(lambda: not temporaries())
    write(name, b"plaintext")
    assert "unfinished output" in run("encrypt", *K, "--recursive", ".", status=1).messages
    run("encrypt", *K, "-o", "out", given=b"text")
    assert listing() == ["out"]


def test_a_live_run_keeps_its_unfinished_file_and_its_report():
    with half_way("-f", "-o", "out", "--report", "report") as process:
        assert "another run is writing" in refusal("encrypt", *K, "-o", "x", "--report", "report", status=3)
        run("encrypt", *K, "-o", "out", given=b"text")
        assert "locked" in run("encrypt", *K, "--remove-input", "report", status=3).messages
        process.communicate(process.rest)
    assert process.returncode == 0 and Path("out").read_bytes() == noise(6_000_000) and list(report()) == ["-"]


def test_an_input_that_is_open_for_writing_is_kept():
    write("log", b"text")
    program = on_windows(os.environ["LANECRYPT_EXE"])
    write("job.bat", f'@"{program}" encrypt -K {KEY} --remove-input log >> log\r\n')
    done = subprocess.run(["wine", "cmd", "/c", "job.bat"], capture_output=True, timeout=120, check=False, input=b"")
    assert b"another program has it open" in done.stderr and Path("log").read_bytes() == b"text"


@pytest.mark.parametrize("moment", ["writing", "naming", "removing"])
def test_a_tree_that_is_killed_while_its_inputs_go_loses_nothing(moment):
    files = plant("tree", many(120))
    job = ("encrypt", *K, "--recursive", "--remove-input", "--skip-existing", "--report", "report", "tree")
    has_come = {"writing": lambda: temporaries("tree"), "naming": Path("tree/0/000.lnc").exists}
    with started(*job):
        wait_until(has_come.get(moment, lambda: not Path("tree/0/000").exists()))
    assert all(Path("tree", name).exists() or Path("tree", name + ".lnc").exists() for name in files)
    run(*job)
    assert sorted(contents("tree")) == sorted(name + ".lnc" for name in files)
    assert {f"tree/{name}" for name in files} <= set(report())
    run("decrypt", *K, "--recursive", "--remove-input", "tree")
    assert contents("tree") == files


@pytest.mark.parametrize("failing", [1, 2, 3, 4])
def test_the_file_and_then_its_folder_are_flushed_before_the_input_goes(failing):
    plant("work", {"in": b"text"})
    tracer = ["strace", "-o", "calls", "-y", "-e", "trace=fsync", "-e", f"inject=fsync:error=EIO:when={failing}"]
    status = subprocess.run([*tracer, PROGRAM, "encrypt", *K, "--remove-input", "work/in"], check=False).returncode
    flushed = re.findall(r"fsync\(\d+<.*/([a-z.]+)[^/]*>", Path("calls").read_text())
    assert flushed == [".lanecrypt", "in.lnc", "work"][:failing]
    assert (status, listing("work")) == {1: (3, ["in"]), 4: (0, ["in.lnc"])}.get(failing, (3, ["in", "in.lnc"]))


def test_the_console_asks_for_a_unicode_passphrase_with_no_echo():
    write("file", b"text")
    terminal = Console("encrypt", *CHEAP_KDF, "file")
    terminal.answer(b"Passphrase", "sésame 日本\r".encode())
    terminal.answer(b"again", "sésame 日本\r".encode())
    assert terminal.finish() == 0 and b"same" not in terminal.screen
    assert run("decrypt", "--passphrase-env", "P", "file.lnc", "-o", "-", env={"P": "sésame 日本"}).stdout == b"text"


def test_the_console_shows_unicode_and_no_ciphertext():
    write("é", b"text")
    terminal = Console("encrypt", *K, "é", "-o", "-")
    assert terminal.finish() == 2 and "é:".encode() in terminal.screen


def test_text_typed_at_the_console_ends_with_control_d():
    terminal = Console("encrypt", *K, "-o", "out")
    terminal.answer(b"Ctrl-D", "één\r\x04".encode())
    assert terminal.finish() == 0
    assert run("decrypt", *K, "out", "-o", "-").stdout == "één\n".encode()


def test_with_no_console_nothing_is_asked():
    assert "no terminal" in refusal("encrypt", given=b"text", status=2)


def test_a_passphrase_may_come_before_the_data_but_from_no_other_descriptor():
    sealed = run("encrypt", *CHEAP_KDF, "--passphrase-fd", "0", given=b"words\r\ntext").stdout
    assert run("decrypt", "--passphrase-env", "P", env={"P": "words"}, given=sealed).stdout == b"text"
    assert "descriptor 3" in refusal("decrypt", "--passphrase-fd", "3", given=sealed, status=3)


@pytest.mark.parametrize("charset", ["utf-16", "utf-16le", "utf-16be", "cp1252", "cp037"])
def test_a_charset_gives_the_same_bytes_as_on_linux(charset):
    recipe = ("--raw", "-c", "aes-256", "-m", "ecb", *K)
    encrypted = run("encrypt", *recipe, "--charset", charset, given="Müller".encode()).stdout
    assert encrypted == run("encrypt", *recipe, given="Müller".encode(charset)).stdout
    assert run("decrypt", *recipe, "--charset", charset, given=encrypted).stdout == "Müller".encode()


def test_post_quantum_age_works():
    run("keygen", "--format", "age", "--pq", "-o", "me")
    (recipient,) = (word for word in Path("me").read_text().split() if word.startswith("age1pq"))
    assert run("decrypt", "-i", "me", given=run("encrypt", "-r", recipient, given=b"text").stdout).stdout == b"text"


def test_the_c_example_runs_on_the_dll():
    stage = Path(os.environ["LANECRYPT_EXE"]).parent
    (example,) = code_blocks("library.md", "c")
    write("convert.c", example)
    tool("x86_64-w64-mingw32-gcc-posix", "convert.c", f"-I{stage}/include", stage / "liblanecrypt.dll")
    old = run("encrypt", "--format=openssl", "-c", "3des", "--passphrase-env=P", env={"P": "old"}, given=b"text\n" * 99)
    env = {**os.environ, "WINEPATH": on_windows(stage), "OLD_PASSPHRASE": "old", "NEW_PASSPHRASE": "new"}
    new = subprocess.run(["wine", "a.exe"], input=old.stdout, env=env, stdout=subprocess.PIPE, timeout=120, check=True)
    assert run("decrypt", "--passphrase-env=P", env={"P": "new"}, given=new.stdout).stdout == b"text\n" * 99
