#!/usr/bin/env python3
"""usage: tests/release/speed.py RELEASE NATIVE

Compares the CPU time of two builds of the program, on one thread. Fails if the release is over 5% slower at any job.
"""

import base64
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

ALLOWED = 1.05
# Noise only ever adds time, so a job that seems slow gets more turns to show its best.
FEWEST_TURNS, MOST_TURNS = 5, 40
JOBS = {
    "IDEA CTR": "encrypt --raw -c idea -m ctr -k 16.key --iv-prefix large",
    "Triple DES CBC decryption": "decrypt --raw -c 3des -m cbc -p none -k 24.key --iv-prefix --accept-doubtful large",
    "RC5 ECB": "encrypt --raw -c rc5 -m ecb -k 16.key large",
    "DES CBC encryption": "encrypt --raw -c des -m cbc -k 8.key --iv-prefix small",
    "a sealed AES-256 file": "encrypt -k 32.key large",
    "opening an OpenPGP file": "decrypt --passphrase-file passphrase large.gpg",
    "Triple DES values": "encrypt --raw -c 3des -m cbc -k 24.key --iv-prefix --lines lines",
}


def cpu_time(program: str, job: str) -> float:
    command = [program, *job.split(), "--threads", "1", "--quiet", "-o", "-"]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status != 0:
        sys.exit(f"FAILED: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime


def write_inputs(native: str) -> None:
    noise = random.Random(0).randbytes
    for size in (8, 16, 24, 32):
        Path(f"{size}.key").write_text(noise(size).hex())
    Path("passphrase").write_text("correct horse battery staple")
    Path("small").write_bytes(noise(1 << 23))
    Path("large").write_bytes(noise(1 << 23) * 32)
    Path("lines").write_bytes(base64.encodebytes(noise(57 * 500_000)))
    writing = "encrypt --quiet --format openpgp --passphrase-file passphrase large -o large.gpg"
    subprocess.run([native, *writing.split()], check=True)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    release, native = map(os.path.abspath, sys.argv[1:])
    slow = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_inputs(native)
        for name, job in JOBS.items():
            ours = theirs = float("inf")
            for turn in range(1, MOST_TURNS + 1):
                ours, theirs = min(ours, cpu_time(release, job)), min(theirs, cpu_time(native, job))
                if turn >= FEWEST_TURNS and ours <= theirs * ALLOWED:
                    break
            else:
                slow.append(name)
            print(f"{name}: {ours * 1000:.0f} ms, native {theirs * 1000:.0f} ms, {ours / theirs - 1:+.1%}", flush=True)
    if slow:
        sys.exit(f"FAILED: the release is too slow at {', '.join(slow)}")


if __name__ == "__main__":
    main()
