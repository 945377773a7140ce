"""For the tests of what is installed and documented."""

import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, run

BUILD = Path(os.environ.get("LANECRYPT_BUILD", Path(PROGRAM).parent)).resolve()
SCRATCH = tempfile.TemporaryDirectory()


def tool(*args, env=None, **options):
    """Another program's output. The test is skipped if that program is missing, and fails if it fails."""
    if shutil.which(str(args[0])) is None:
        pytest.skip(f"{args[0]} isn't installed")
    done = subprocess.run(
        list(map(str, args)),
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        timeout=300,
        check=False,
        **options,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def setting(name):
    """A value from the build's CMake cache."""
    found = re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found else ""


@functools.cache
def prefix():
    """An installed tree, moved afterwards to show that it can be."""
    first = Path(SCRATCH.name, "first")
    # Naming the component keeps the manifest of the user's own installation.
    tool("cmake", "--install", BUILD, "--prefix", first, "--component", "Unspecified", env={"DESTDIR": ""})
    return first.rename(first.with_name("moved"))


def installed(pattern):
    (path,) = prefix().glob(pattern)
    return path


def code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


@functools.cache
def commands():
    section = run("--help").stdout.decode().partition("Commands:\n")[2].partition("\n\n")[0]
    names = set(re.findall(r"^  (\w+)", section, re.MULTILINE))
    assert {"encrypt", "speed"} <= names
    return names


@functools.cache
def options(*command):
    text = run(*command, "-v", "--help").stdout.decode().partition("ptions:\n")[2]
    rows = re.findall(r"^ +(?:(-\w), *)?(--[\w-]+)", text, re.MULTILINE)
    names = {name for row in rows for name in row if name} | set(re.findall(r"--new-[\w-]+", text))
    assert "-h" in names
    return names


@functools.cache
def listed():
    return json.loads(run("list", "--json").stdout)


def ciphers():
    return {cipher["name"] for cipher in listed()["ciphers"]}


def algorithms(command):
    """What the program offers when --algorithm is left out."""
    names = run(command, status=2).messages.partition("one of ")[2].strip().split(", ")
    assert len(names) >= 3
    return set(names)
