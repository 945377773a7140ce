"""The shape of the source that docs/architecture.md describes."""

import re

from conftest import ROOT
from shipped import commands, options

# Each may include those before it.
LAYERS = [
    *("base", "os", "os/*", "stream", "digest", "engine", "ciphers/*", "modes", "codec", "keys", "keys/*"),
    *("formats/common", "formats/*", "formats", "values", "operation", "measure", "api"),
    *("cli", "ui", "run", "commands", ""),
]


def sources(top):
    found = {path.relative_to(ROOT / top): path.read_text() for path in (ROOT / top).rglob("*.[ch]pp")}
    return {str(path): text for path, text in found.items() if path.parts[0] != "include"}


def layer(path):
    folder = path.rpartition("/")[0]
    return LAYERS.index(folder if folder in LAYERS else folder.split("/")[0] + "/*")


def is_allowed(path, included):
    if path.split("/")[0] == included.split("/")[0] == "keys":
        return True
    other_format = LAYERS[layer(path)] == "formats/*" and path.split("/")[:2] != included.split("/")[:2]
    return layer(included) < layer(path) or (layer(included) == layer(path) and not other_format)


def spelt_flags(text):
    flags = options().union(*map(options, commands()))
    literals = re.findall(r'"(?:\\.|[^"\\\n])*"', text)
    return {word for literal in literals for word in re.findall(r"(?<![\w-])-[\w-]+", literal) if word in flags}


def test_includes_point_down_and_no_format_includes_another():
    assert not is_allowed("base/text.cpp", "engine/cipher.hpp")
    assert not is_allowed("formats/raw/raw.cpp", "formats/sealed/sealed.hpp")
    for path, text in (sources("core") | sources("app")).items():
        for included in re.findall(r'^#include "(.*/.*)"', text, re.MULTILINE):
            assert is_allowed(path, included), f"{path} includes {included}"


def test_the_core_spells_no_flag():
    assert spelt_flags('throw Error(usage, "give --iv, or -c des");') == {"--iv", "-c"}
    assert {path: flags for path, text in sources("core").items() if (flags := spelt_flags(text))} == {}


def system_headers(text):
    """Those that only an operating system has. The standard library's own ways to files and signals count too."""
    names = r"sys/\w+|linux/\w+|unistd|fcntl|dirent|termios|poll|sched|pthread|signal|dlfcn|fnmatch|cpuid|windows"
    return re.findall(rf"^#include <((?:{names})\.h|csignal|filesystem|fstream)>", text, re.MULTILINE)


def test_every_system_call_is_behind_core_os():
    found = {path: system_headers(text) for path, text in (sources("core") | sources("app")).items()}
    assert "unistd.h" in found["os/posix/file.cpp"]
    assert {path: names for path, names in found.items() if names and not path.startswith("os/")} == {}
