"""Prompts and progress, on a real pseudo-terminal."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, PROGRAM, listing, noise, run, write


class Terminal:
    def __init__(self, *args, stdin=None, stdout=None, program=PROGRAM):
        self.master, self.slave = os.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        self.screen = b""
        self.seen = 0
        self.process = subprocess.Popen(
            [program, *args],
            stdin=stdin or self.slave,
            stdout=stdout or self.slave,
            stderr=self.slave,
            start_new_session=True,
            preexec_fn=self.take_control,
        )

    @staticmethod
    def take_control():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        fcntl.ioctl(2, termios.TIOCSCTTY, 0)

    def read(self, patience):
        ready = select.select([self.master], [], [], patience)[0]
        self.screen += os.read(self.master, 65536) if ready else b""
        return ready

    def answer(self, question, reply):
        while question not in self.screen[self.seen :]:
            assert self.read(30), self.screen
        self.seen = len(self.screen)
        os.write(self.master, reply)

    def echoes(self):
        return bool(termios.tcgetattr(self.slave)[3] & termios.ECHO)

    def finish(self):
        status = self.process.wait(60)
        while self.read(0.05):
            pass
        return status


def opened(name, passphrase):
    return run("decrypt", "--passphrase-env", "P", name, "-o", "-", env={"P": passphrase}).stdout


def test_many_files_ask_twice_in_all_and_end_with_one_line():
    names = [str(write(f"f{i}", noise(100_000, i))) for i in range(20)]
    terminal = Terminal("encrypt", *CHEAP_KDF, *names)
    terminal.answer(b"Passphrase", b"open sesame\n")
    terminal.answer(b"again", b"open sesame\n")
    assert terminal.finish() == 0 and terminal.echoes()
    assert (
        terminal.screen
        == b"Passphrase: \r\nPassphrase again: \r\nlanecrypt: 20 files: 20 done, 0 skipped, 0 failed\r\n"
    )
    assert opened("f19.lnc", "open sesame") == noise(100_000, 19)


def test_the_prompt_works_while_data_is_piped_in():
    sealed = run("encrypt", "--passphrase-env", "P", *CHEAP_KDF, given=b"data", env={"P": "word"}).stdout
    terminal = Terminal("decrypt", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    terminal.process.stdin.write(sealed)
    terminal.process.stdin.close()
    terminal.answer(b"Passphrase", b"word\n")
    assert terminal.process.stdout.read() == b"data" and terminal.finish() == 0


@pytest.mark.parametrize(
    ("replies", "words"), [([b"one\n", b"two\n"], b"don't match"), ([b"\n"], b"empty"), ([b"\x04"], b"no passphrase")]
)
def test_a_bad_answer_ends_the_whole_run(replies, words):
    terminal = Terminal("encrypt", str(write("a", "a")), str(write("b", "b")))
    for reply in replies:
        terminal.answer(b": ", reply)
    assert terminal.finish() == 2 and terminal.screen.count(words) == 1
    assert listing() == ["a", "b"]


def test_ctrl_c_restores_the_echo_and_leaves_nothing():
    terminal = Terminal("encrypt", str(write("a", "a")))
    terminal.answer(b"Passphrase", b"half")
    assert not terminal.echoes()
    os.write(terminal.master, b"\x03")
    assert terminal.finish() == -signal.SIGINT and terminal.echoes()
    assert listing() == ["a"]


def test_passwd_asks_for_the_old_passphrase_and_then_twice_for_the_new():
    write("x.lnc", run("encrypt", "--passphrase-env", "P", *CHEAP_KDF, given=b"data", env={"P": "old"}).stdout)
    terminal = Terminal("passwd", "x.lnc")
    terminal.answer(b"Passphrase", b"old\n")
    terminal.answer(b"New passphrase", b"new\n")
    terminal.answer(b"again", b"new\n")
    assert terminal.finish() == 0 and opened("x.lnc", "new") == b"data"


def test_an_existing_output_is_refused_before_the_prompt():
    write("a.lnc", "older")
    terminal = Terminal("encrypt", str(write("a", "a")))
    assert terminal.finish() == 2 and b"Passphrase" not in terminal.screen


def test_ciphertext_reaches_a_terminal_only_in_armour():
    write("a", "data")
    terminal = Terminal("encrypt", "-K", KEY, "a", "-o", "-")
    assert terminal.finish() == 2 and b"--armor" in terminal.screen
    terminal = Terminal("encrypt", "-K", KEY, "a", "-o", "-", "-a")
    assert terminal.finish() == 0 and run("decrypt", "-K", KEY, given=terminal.screen).stdout == b"data"


@pytest.mark.parametrize("options", [(), ("--no-progress",)])
def test_progress_shows_by_itself_after_a_second_and_is_then_erased(options):
    write("big", bytes(8_000_000))
    terminal = Terminal("encrypt", "-K", KEY, "-j", "1", *options, "big", "-o", "-", stdout=subprocess.PIPE)
    terminal.process.stdout.read(2_000_000)
    time.sleep(1.1)
    terminal.process.stdout.read()
    assert terminal.finish() == 0
    bar = re.search(rb"\[#+-+\] \d+%  [\d.]+ MB of 8.0 MB  [\d.]+ [kM]B/s  0:\d\d left", terminal.screen)
    assert terminal.screen == b"" if options else bar and terminal.screen.endswith(b"\r\x1b[K")


def test_off_a_terminal_progress_must_be_asked_for():
    write("big", bytes(2_000_000))
    assert "100%  2.0 MB of 2.0 MB" in run("encrypt", "-K", KEY, "--progress", "big").messages
    assert "100%" in run("digest", "--algorithm", "md5", "--progress", "big").messages
    assert run("encrypt", "-K", KEY, "-f", "big").messages == "" and Path("big.lnc").exists()


@pytest.mark.parametrize(("replies", "status"), [([b"wrod", b"word"], 0), ([b"a", b"b", b"c"], 4)])
def test_the_prompt_gives_three_tries(replies, status):
    write("x.lnc", run("encrypt", "--passphrase-env", "P", *CHEAP_KDF, given=b"data", env={"P": "word"}).stdout)
    terminal = Terminal("decrypt", "x.lnc")
    for reply in replies:
        terminal.answer(b"Passphrase", reply + b"\n")
    assert terminal.finish() == status and Path("x").exists() == (status == 0)


def test_a_tree_asks_once_whatever_fails():
    for name, word in {"a": "other", "b": "word", "c": "other"}.items():
        run("encrypt", "--passphrase-env", "P", *CHEAP_KDF, "-o", f"{name}.lnc", env={"P": word})
    terminal = Terminal("decrypt", "--recursive", ".")
    terminal.answer(b"Passphrase", b"word\n")
    assert terminal.finish() == 4 and terminal.screen.count(b"Passphrase: ") == 1 and Path("b").exists()


@pytest.mark.parametrize(
    "command", [("digest", "--algorithm", "md5"), ("mac", "--algorithm", "cmac", "-c", "aes-256", "-K", KEY)]
)
def test_checksums_send_no_control_codes_to_a_terminal(command):
    terminal = Terminal(*command, str(write("a\x1b[2J\u202eb", "")))
    assert terminal.finish() == 0 and terminal.screen.decode().strip().isprintable()
