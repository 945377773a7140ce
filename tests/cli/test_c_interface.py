"""The C interface, through ctypes, against the program."""

import ctypes
import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import KEY, ROOT, SANITIZED, noise, run, write
from foreign import prose
from shipped import BUILD, ciphers
from test_age import IDENTITY, RECIPIENT

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized library needs its runtime")
ENCRYPT, DECRYPT, VERIFY, CONVERT = range(4)
POINTER, SIZE = ctypes.c_void_p, ctypes.c_size_t
READER = ctypes.CFUNCTYPE(ctypes.c_ssize_t, POINTER, POINTER, SIZE)
WRITER = ctypes.CFUNCTYPE(ctypes.c_int, POINTER, POINTER, SIZE)
KEY_BYTES = bytes.fromhex(KEY)
GCM = {"raw": None, "cipher": "aes", "mode": "gcm", "iv-prefix": None}


@pytest.fixture(scope="module")
def lib():
    library = ctypes.CDLL(str(BUILD / "core/api/liblanecrypt.so"))
    for name in ("version", "name", "error", "hint", "results_error"):
        getattr(library, f"lanecrypt_{name}").restype = ctypes.c_char_p
    for name in ("new", "results_bytes", "results_offsets", "results_statuses"):
        getattr(library, f"lanecrypt_{name}").restype = POINTER
    return library


class Operation:
    def __init__(self, lib, purpose, settings=(), **secrets):
        self.lib, self.handle = lib, POINTER(lib.lanecrypt_new(purpose))
        for name, value in dict(settings).items():
            lib.lanecrypt_set(self.handle, name.encode(), value and value.encode())
        for name, secret in secrets.items():
            side = () if name == "identity" else (int(name.startswith("new_")),)
            getattr(lib, f"lanecrypt_add_{name.removeprefix('new_')}")(self.handle, *side, secret, SIZE(len(secret)))
        self.status = lib.lanecrypt_prepare(self.handle)

    def __del__(self):
        self.lib.lanecrypt_free(self.handle)

    def stream(self, data, status=0, room=1 << 30):
        source, output = io.BytesIO(data), bytearray()

        def read(_, where, size):
            piece = source.read(min(size, 70_001))
            ctypes.memmove(where, piece, len(piece))
            return len(piece)

        def take(_, where, size):
            output.extend(ctypes.string_at(where, size))
            return -(len(output) > room)

        assert self.lib.lanecrypt_stream(self.handle, READER(read), WRITER(take), None) == status, self.error()
        return bytes(output)

    def many(self, messages):
        """Each result, or else its status and error."""
        lib, results, count = self.lib, POINTER(), len(messages)
        sizes = (SIZE * count)(*map(len, messages))
        status = lib.lanecrypt_many(self.handle, b"".join(messages), sizes, SIZE(count), ctypes.byref(results))
        assert results, self.error()
        ends = (SIZE * (count + 1)).from_address(lib.lanecrypt_results_offsets(results))[:]
        data = ctypes.string_at(lib.lanecrypt_results_bytes(results), ends[-1])
        statuses = ctypes.string_at(lib.lanecrypt_results_statuses(results), count)
        errors = [lib.lanecrypt_results_error(results, SIZE(at)) for at in range(count)]
        lib.lanecrypt_results_free(results)
        assert status == next(filter(None, statuses), 0)
        return [(statuses[at], errors[at]) if errors[at] else data[ends[at] : ends[at + 1]] for at in range(count)]

    def error(self):
        return f"{self.lib.lanecrypt_error().decode()}; {self.lib.lanecrypt_hint().decode()}"


def names(lib, kind):
    return {name.decode() for at in range(500) if (name := lib.lanecrypt_name(kind.encode(), SIZE(at)))}


def test_names_are_those_of_the_program(lib):
    assert run("--version").stdout.split()[1] == lib.lanecrypt_version()
    assert names(lib, "cipher") == ciphers() and "openpgp" in names(lib, "format") and not names(lib, "nonsense")
    text = "".join(run(command, "-v", "--help").stdout.decode() for command in ("encrypt", "decrypt"))
    assert set(re.findall(r"--([\w-]+) [A-Z]+ ", text)) >= names(lib, "setting") >= {"iv", "kdf", "recipient", "preset"}
    assert set(re.findall(r"--([\w-]+)   ", text)) >= names(lib, "switch") >= {"raw", "jasypt-iv"}


@pytest.mark.parametrize("format", ["sealed", "age", "openssl", "openpgp"])
def test_streams_go_both_ways_with_the_program(lib, format):
    plain, word = prose(600_000), ("--passphrase-file", write("word", "word"))
    settings = {"format": format} | ({"kdf-memory": "1"} if format in ("sealed", "age") else {})
    made = Operation(lib, ENCRYPT, settings, passphrase=b"word").stream(plain)
    assert run("decrypt", *word, given=made).stdout == plain
    made = run("encrypt", *word, *(f"--{name}={value}" for name, value in settings.items()), given=plain).stdout
    assert Operation(lib, DECRYPT, passphrase=b"word").stream(made) == plain


def test_an_identity_opens_what_was_converted_for_its_recipient(lib):
    old = run("encrypt", "-K", KEY, given=b"data").stdout
    new = Operation(lib, CONVERT, {"new-recipient": RECIPIENT}, key=KEY_BYTES).stream(old)
    assert Operation(lib, DECRYPT, identity=IDENTITY.encode()).stream(new) == b"data"


def test_each_failure_has_its_status(lib):
    sealed = run("encrypt", "-K", KEY, given=noise(200_000)).stdout
    Operation(lib, DECRYPT, key=bytes(32)).stream(sealed, status=4)
    Operation(lib, VERIFY, key=KEY_BYTES).stream(sealed[:-1], status=1)
    Operation(lib, DECRYPT, key=KEY_BYTES).stream(sealed, status=3, room=10)
    kept = Operation(lib, DECRYPT, {"salvage": None}, key=KEY_BYTES).stream(sealed[:-1], status=1)
    assert kept[:65536] == noise(200_000)[:65536]
    assert lib.lanecrypt_new(9) is None and lib.lanecrypt_prepare(None) == 2


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"cihper": "idea"}, "cipher"),
        ({"cipher": "nonsense"}, "the list of names"),
        ({"cipher": None}, "needs a value"),
        ({"accept-doubtful": "false"}, "takes no value"),
        ({"new-cipher": "idea"}, "only converting"),
        ({"raw": None, "cipher": "aes", "mode": "cbc"}, "IV"),
    ],
)
def test_a_bad_setting_stops_the_operation_and_its_hint_names_no_command(lib, settings, words):
    operation = Operation(lib, ENCRYPT, settings, key=KEY_BYTES)
    assert operation.status == 2 and words in operation.error() and not re.search("--|'lanecrypt ", operation.error())
    assert operation.stream(b"data", status=2) == b""


def test_no_hint_in_the_core_spells_a_command():
    spelt = [path.name for path in (ROOT / "core").rglob("*.cpp") if "'lanecrypt " in path.read_text()]
    assert spelt == []


def test_many_messages_each_have_a_status(lib):
    plain = [prose(size) for size in range(3000)]
    made = Operation(lib, ENCRYPT, GCM, key=KEY_BYTES).many(plain)
    opened = run("decrypt", "--raw", "-c", "aes-256", "-m", "gcm", "--iv-prefix", "-K", KEY, given=made[2500])
    assert opened.stdout == plain[2500]
    made[5], made[2222] = made[5][:-1], bytes((1 << 20) + 1)
    results = Operation(lib, DECRYPT, GCM, key=KEY_BYTES).many(made)
    assert [at for at in range(3000) if results[at] != plain[at]] == [5, 2222]
    assert b"tag" in results[5][1] and results[2222] == (1, b"it is over the limit of 1048576 bytes")
    assert Operation(lib, DECRYPT, GCM, key=KEY_BYTES).many([]) == []


def test_jasypt_values_are_converted_by_threads_that_share_an_operation(lib):
    plain = [f"password {number}".encode() for number in range(200)]
    jasypt = ("--format", "jasypt", "--kdf", "PBEWithMD5AndDES", "--passphrase-file", write("word", "word"))
    old = run("encrypt", *jasypt, "--lines", given=b"\n".join(plain)).stdout.split()
    settings = {"format": "jasypt", "encoding": "base64"} | {f"new-{name}": value for name, value in GCM.items()}
    convert = Operation(lib, CONVERT, settings, passphrase=b"word", new_key=KEY_BYTES)
    with ThreadPoolExecutor(4) as pool:
        for new in pool.map(convert.many, [old] * 4):
            assert Operation(lib, DECRYPT, GCM, key=KEY_BYTES).many(new) == plain


def test_noise_is_never_given_as_a_value(lib):
    ctr = {**GCM, "mode": "ctr"}
    made = Operation(lib, ENCRYPT, ctr, key=KEY_BYTES).many([prose(100)] * 50)
    assert {result[0] for result in Operation(lib, DECRYPT, ctr, key=bytes(32)).many(made)} == {1}
