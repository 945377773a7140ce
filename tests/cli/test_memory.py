"""Memory doesn't grow with the input, and threads start only for a long one."""

import hashlib
import subprocess
import threading
from pathlib import Path

import pytest
from conftest import KEY, PROGRAM, SANITIZED, noise
from shipped import tool
from trees import plant

pytestmark = pytest.mark.skipif(SANITIZED or not Path("/proc/self/status").exists(), reason="needs /proc, unsanitized")


def status_field(process, name):
    return int(Path(f"/proc/{process.pid}/status").read_text().split(f"{name}:")[1].split()[0])


def round_trip(megabytes, encrypt_options=(), decrypt_options=()):
    """Sends a stream through both commands, and returns the peak memory of each."""
    pipes = {"stdout": subprocess.PIPE}
    common = ("-K", KEY, "-j", "2")
    sealer = subprocess.Popen([PROGRAM, "encrypt", *common, *encrypt_options], stdin=subprocess.PIPE, **pipes)
    opener = subprocess.Popen([PROGRAM, "decrypt", *common, *decrypt_options], stdin=sealer.stdout, **pipes)
    sent, received = hashlib.sha1(), hashlib.sha1()

    def drain():
        while block := opener.stdout.read(1 << 20):
            received.update(block)

    reader = threading.Thread(target=drain)
    reader.start()
    filler = noise(999_992)
    for index in range(megabytes):
        block = index.to_bytes(8, "big") + filler
        sent.update(block)
        sealer.stdin.write(block)
    peaks = status_field(sealer, "VmHWM"), status_field(opener, "VmHWM")
    sealer.stdin.close()
    reader.join()
    assert (sealer.wait(), opener.wait()) == (0, 0)
    assert sent.digest() == received.digest()
    return peaks


@pytest.mark.parametrize("options", [(), ("-c", "idea", "-m", "icbc", "-a")])
def test_100_mb_take_under_32_mib(options):
    assert max(round_trip(100, options)) < 32 * 1024


def test_thousands_of_files_that_await_their_commit_take_under_32_mib():
    plant("tree", {f"{number % 9}/{number}": noise(4096) for number in range(6000)})
    tool("time", "-f", "%M", "-o", "peak", PROGRAM, "encrypt", "-q", "-K", KEY, "-j", "2", "--recursive", "tree")
    assert int(Path("peak").read_text()) < 32 * 1024


@pytest.mark.parametrize(("size", "threads"), [(300_000, 1), (5_000_000, 2)])
def test_only_a_long_input_starts_another_thread(size, threads):
    command = [PROGRAM, "encrypt", "-K", KEY, "-j", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        feeder = threading.Thread(target=lambda: (process.stdin.write(bytes(size)), process.stdin.flush()))
        feeder.start()
        # All the whole segments have come through, and the program is waiting for the rest.
        assert process.stdout.read(size - size % 262_144)
        feeder.join()
        assert status_field(process, "Threads") == threads
        process.communicate()


@pytest.mark.slow
@pytest.mark.parametrize("raw", [(), ("--raw", "-c", "aes-256", "-m", "ctr", "--iv-prefix")])
def test_over_4_gib_take_the_same_memory_as_100_mb(raw):
    for small, large in zip(round_trip(100, raw, raw), round_trip(4400, raw, raw)):
        assert large < small + 1024
