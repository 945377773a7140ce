"""What a release build promises about its ELF files."""

import json
import re
from pathlib import Path

import pytest
from conftest import ROOT
from shipped import BUILD, installed, setting, tool

pytestmark = pytest.mark.skipif(
    setting("CMAKE_BUILD_TYPE") == "Debug" or bool(setting("LANECRYPT_SANITIZE")), reason="not a release build"
)


def readelf(path, *options):
    return tool("readelf", "--wide", *options, path, env={"LC_ALL": "C"})


@pytest.mark.parametrize("pattern", ["bin/lanecrypt", "**/liblanecrypt.so.1"])
def test_installed_files_are_hardened(pattern):
    elf = readelf(installed(pattern), "--file-header", "--segments", "--dynamic", "--dyn-syms")
    assert re.search(r"Type: +DYN", elf) and "TEXTREL" not in elf
    assert "GNU_RELRO" in elf and "BIND_NOW" in elf
    assert re.search(r"GNU_STACK.* RW +0", elf) and " RWE " not in elf
    assert "__stack_chk_fail" in elf


def test_everything_is_compiled_with_fortify():
    # Whether a checked call such as __memcpy_chk is left in the program is up to the optimiser.
    steps = json.loads((BUILD / "compile_commands.json").read_text())
    shipped = {ROOT / "app", ROOT / "core"}
    ours = [step["command"] for step in steps if shipped.intersection(Path(step["file"]).resolve().parents)]
    assert ours and all(re.search(r"-D_FORTIFY_SOURCE=[23]", line) and re.search(r" -O[123s]", line) for line in ours)


@pytest.mark.skipif(setting("LANECRYPT_ASM") != "ON", reason="built without assembly")
def test_every_assembly_object_has_its_notes():
    objects = list(BUILD.glob("asm/**/*.asm.o"))
    assert objects
    for path in objects:
        stack = re.search(r"\.note\.GNU-stack +PROGBITS.*", readelf(path, "--sections"))
        assert stack and "X" not in stack[0], path
        assert "x86 feature: IBT, SHSTK" in readelf(path, "--notes"), path
        entries = re.findall(r"^\w+ <lanecrypt_\w+>:\n.*\t(\w+)", tool("objdump", "-d", path), re.MULTILINE)
        assert entries and set(entries) == {"endbr64"}, path
