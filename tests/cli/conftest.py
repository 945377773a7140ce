"""Runs the built program as a user would. LANECRYPT names it; the default is build/lanecrypt."""

import os
import random
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("LANECRYPT", ROOT / "build" / "lanecrypt")).resolve())
KEY = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
CHEAP_KDF = ("--kdf-memory", "1", "--kdf-time", "1")
# Sanitizers reserve memory of their own, so limits on it mean nothing under them.
SANITIZED = any(name in Path(PROGRAM).read_bytes() for name in (b"__asan_init", b"__tsan_init"))


def noise(size, seed=0):
    return random.Random(seed).randbytes(size)


def run(*args, given=b"", status=0, env=None, **options):
    """Runs with no controlling terminal, and checks the exit status unless that is None."""
    done = subprocess.run(
        [PROGRAM, *map(str, args)],
        input=given,
        capture_output=True,
        env={**os.environ, **(env or {})},
        start_new_session=True,
        timeout=120,
        check=False,
        **options,
    )
    done.messages = done.stderr.decode(errors="replace")
    assert status is None or done.returncode == status, done.messages
    return done


def refusal(*args, status, **options):
    """The error of a run that must fail: one line, with nothing on standard output."""
    done = run(*args, status=status, **options)
    errors = [line for line in done.messages.splitlines() if not line.startswith("lanecrypt: warning:")]
    assert len(errors) == 1 and errors[0].startswith("lanecrypt: "), done.messages
    assert done.stdout == b""
    return errors[0]


def write(name, data):
    path = Path(name)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def listing(folder="."):
    return sorted(os.listdir(folder))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """With LANECRYPT_ALL_TOOLS set, a test that is skipped for a tool that isn't installed fails."""
    report = (yield).get_result()
    if os.environ.get("LANECRYPT_ALL_TOOLS") and report.skipped and "installed" in str(report.longrepr[-1]):
        report.outcome, report.longrepr = "failed", report.longrepr[-1]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LANECRYPT_ISA", raising=False)
