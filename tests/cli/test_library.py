"""The example of docs/library.md builds against the installed library, and does what the page says."""

import pytest
from conftest import run, write
from shipped import code_blocks, installed, prefix, setting, tool

pytestmark = pytest.mark.skipif(bool(setting("LANECRYPT_SANITIZE")), reason="a sanitized library needs its runtime")


def block(language):
    (text,) = code_blocks("library.md", language)
    return text


def library():
    return installed("**/liblanecrypt.so.1")


def check_example(path):
    assert tool(path, env={"LD_LIBRARY_PATH": str(library().parent)}) == block("text")
    opened = run("decrypt", "-K", bytes(range(16)).hex(), "report.lnc", "-o", "-")
    assert opened.stdout == b"a report of any size"


def test_the_example_builds_with_cmake():
    write("example.cpp", block("cpp"))
    write("CMakeLists.txt", block("cmake"))
    tool("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix()}", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror")
    tool("cmake", "--build", "build")
    check_example("build/example")


def test_the_example_builds_with_pkg_config():
    write("example.cpp", block("cpp"))
    tool("sh", "-ec", block("sh"), env={"PKG_CONFIG_PATH": str(installed("**/lanecrypt.pc").parent)})
    check_example("./example")


def test_only_the_interface_is_exported():
    assert "soname: [liblanecrypt.so.1]" in tool("readelf", "--dynamic", library(), env={"LC_ALL": "C"})
    names = [line.split(maxsplit=2)[2] for line in tool("nm", "-DC", "--defined-only", library()).splitlines()]
    public = ("lanecrypt::v1::", "LANECRYPT_1")
    assert [name for name in names if not name.startswith(public) and "for lanecrypt::Error" not in name] == []
    assert any(name.startswith("lanecrypt::v1::seal(") for name in names)
