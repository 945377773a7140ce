"""Memory doesn't grow with the input."""

import hashlib
import subprocess
import threading
from pathlib import Path

import pytest
from conftest import KEY, PROGRAM, SANITIZED, noise

pytestmark = pytest.mark.skipif(SANITIZED or not Path("/proc/self/status").exists(), reason="needs /proc, unsanitized")


def peak_kib(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0])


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
    peaks = peak_kib(sealer), peak_kib(opener)
    sealer.stdin.close()
    reader.join()
    assert (sealer.wait(), opener.wait()) == (0, 0)
    assert sent.digest() == received.digest()
    return peaks


@pytest.mark.parametrize("options", [(), ("-c", "idea", "-m", "icbc", "-a")])
def test_100_mb_take_under_32_mib(options):
    assert max(round_trip(100, options)) < 32 * 1024


@pytest.mark.slow
@pytest.mark.parametrize("raw", [(), ("--raw", "-c", "aes-256", "-m", "ctr", "--iv-prefix")])
def test_over_4_gib_take_the_same_memory_as_100_mb(raw):
    for small, large in zip(round_trip(100, raw, raw), round_trip(4400, raw, raw)):
        assert large < small + 1024
