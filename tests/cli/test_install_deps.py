"""install-deps.sh away from Debian, against stand-ins for the package managers."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, write

MANAGERS = {
    "dnf": ("sudo dnf install -y", "isa-l-devel", "python3-pytest"),
    "pacman": ("sudo pacman -S --needed --noconfirm", "isa-l", "python-pytest"),
    "brew": ("brew install", "isa-l", "pytest"),
}


def install(tools, missing, *groups):
    """As a user who isn't root. Gives the run, and the commands that would have changed the system."""
    os.mkdir("bin")
    for name in ("dirname", "uname"):
        os.symlink(shutil.which(name), f"bin/{name}")
    asked = "|".join(f'*" {package}"' for package in missing) or "none"
    manager = f'case $1 in -q|-T|list) case $* in {asked}) exit 1; esac;; *) echo "${{0##*/}} $*" >>ran; esac'
    for name, text in {"id": "echo 1000", "rpm": manager, **dict.fromkeys(tools, manager)}.items():
        write(f"bin/{name}", f"#!/bin/sh\n{text}\n").chmod(0o755)
    ran = write("ran", "")
    script = ROOT / "packaging" / "install-deps.sh"
    done = subprocess.run([script, *groups], env={"PATH": str(Path("bin").resolve())}, capture_output=True, text=True)
    return done, ran.read_text().splitlines()


@pytest.mark.parametrize("manager", MANAGERS)
@pytest.mark.parametrize("groups", [(), ("--tests",)])
def test_only_what_is_missing_is_installed(manager, groups):
    command, for_build, for_tests = MANAGERS[manager]
    done, ran = install([manager, "sudo"], [for_build, for_tests], *groups)
    assert ran == [" ".join([command, for_build, *[for_tests for _ in groups]])]
    assert done.returncode == 0 and ran[0] in done.stdout


@pytest.mark.parametrize("manager", MANAGERS)
def test_nothing_is_run_when_nothing_is_missing(manager):
    done, ran = install([manager, "sudo"], [], "--tests")
    assert done.returncode == 0 and not ran


def test_without_sudo_the_command_is_printed():
    done, ran = install(["dnf"], ["nasm"])
    assert done.returncode == 1 and not ran and done.stderr.endswith("As root, run: dnf install -y nasm\n")
