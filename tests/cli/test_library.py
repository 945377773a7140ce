"""The examples of docs/library.md build against the installed library, and do what the page says."""

import base64
import subprocess

import pytest
from conftest import noise, run, write
from cryptography.hazmat.primitives import ciphers, padding
from foreign import prose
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
    public = ("lanecrypt::v1::", "lanecrypt_", "LANECRYPT_1")
    assert [name for name in names if not name.startswith(public) and "for lanecrypt::Error" not in name] == []
    assert any(name.startswith("lanecrypt::v1::seal(") for name in names)


def test_the_c_example_converts_an_openssl_file():
    write("convert.c", block("c"))
    strictly = block("bash").replace("cc ", "cc -std=c99 -Wall -Wextra -Wpedantic -Werror ")
    tool("sh", "-ec", strictly, env={"PKG_CONFIG_PATH": str(installed("**/lanecrypt.pc").parent)})
    tool("openssl", "enc", "-des3", "-md", "md5", "-k", "old", "-in", write("plain", prose(5000)), "-out", "old.enc")

    def convert(old):
        env = {"LD_LIBRARY_PATH": str(library().parent), "OLD_PASSPHRASE": old, "NEW_PASSPHRASE": "new"}
        return subprocess.run("./convert < old.enc", shell=True, env=env, capture_output=True, check=False)

    opened = run("decrypt", "--passphrase-file", write("new", "new"), given=convert("old").stdout)
    assert opened.stdout == prose(5000)
    wrong = convert("wrong")
    assert (wrong.returncode, wrong.stdout) == (1, b"") and b"--" not in wrong.stderr and b"passphrase" in wrong.stderr


def test_the_python_example_reads_a_column():
    key = noise(24)

    def value(plain, iv):
        padder = padding.PKCS7(64).padder()
        cipher = ciphers.Cipher(ciphers.algorithms.TripleDES(key), ciphers.modes.CBC(iv)).encryptor()
        return base64.b64encode(iv + cipher.update(padder.update(plain) + padder.finalize()))

    example = {}
    exec(block("python").replace("liblanecrypt.so.1", str(library())), example)
    plain = [f"customer {number}".encode() for number in range(5000)]
    values = [value(text, noise(8, number)) for number, text in enumerate(plain)]
    values[7], values[4000], plain[7], plain[4000] = b"not base64!", values[4000][:-12], None, None
    assert example["decrypt_column"](values, key) == plain
    with pytest.raises(ValueError, match="5 bytes"):
        example["decrypt_column"](values, b"short")
