#!/usr/bin/env python3
"""usage: tests/release/arm_instructions.py PROGRAM SYSROOT

Counts the instructions that the aarch64 release runs for each byte, beside the libgcrypt in SYSROOT, under qemu.
Two sizes of input are run, so that starting up cancels out. A count is no timing: instructions differ in cost.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

KEY = b"Twenty-four bytes of key"
KEY_SIZES = {"idea": 16, "des": 8, "3des": 24, "rc5": 16}
JOBS = [("ecb", "encrypt"), ("ctr", "encrypt"), ("cbc", "decrypt"), ("cbc", "encrypt")]
SIZE = 1 << 16


def count(command: list[str], size: int) -> tuple[int, bytes]:
    """qemu logs each block of code as it translates it, and then each time that it runs it."""
    lengths: dict[int, int] = {}
    total = length = 0
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(random.Random(0).randbytes(size))
        given.seek(0)
        traced = ["qemu-aarch64", "-cpu", "neoverse-n1", "-d", "in_asm,exec,nochain", *command]
        with subprocess.Popen(traced, stdin=given, stdout=output, stderr=subprocess.PIPE) as qemu:
            for line in qemu.stderr or ():
                if line.startswith(b"Trace"):
                    block = int(line.split()[2], 16)
                    if length > 0:
                        lengths[block], length = length, 0
                    total += lengths[block]
                elif line.startswith(b"0x"):
                    length += 1
        if qemu.returncode != 0:
            sys.exit(f"FAILED: {' '.join(command)}")
        output.seek(0)
        return total, output.read()


def for_each_byte(command: list[str]) -> tuple[float, bytes]:
    (fewer, _), (more, output) = count(command, SIZE), count(command, 2 * SIZE)
    return (more - fewer) / SIZE, output


def cell(program: str, peer: str, cipher: str, mode: str, direction: str) -> str:
    options = ["--raw", "-c", cipher, "-m", mode, "-K", KEY[: KEY_SIZES[cipher]].hex(), "--threads", "1", "--quiet"]
    options += [] if mode == "ecb" else ["--iv", "00" * 8]
    options += [] if mode == "ctr" else ["-p", "none"]
    options += ["--accept-doubtful"] if direction == "decrypt" else []
    ours, output = for_each_byte([program, direction, *options])
    if cipher == "rc5":  # libgcrypt has none
        return f"{ours:.1f}"
    theirs, expected = for_each_byte([peer, cipher, mode, direction])
    if output != expected:
        sys.exit(f"FAILED: {cipher} {mode} differs from libgcrypt's")
    return f"{ours:.1f} ({theirs:.1f})"


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, sysroot = sys.argv[1:]
    libraries = f"{sysroot}/usr/lib/aarch64-linux-gnu"
    with tempfile.TemporaryDirectory() as folder:
        peer = f"{folder}/gcrypt_peer"
        source = str(Path(__file__).with_name("gcrypt_peer.c"))
        flags = [f"--sysroot={sysroot}", f"-B{libraries}", f"-L{libraries}", "-O2", "-static", "-o", peer]
        subprocess.run(["aarch64-linux-gnu-gcc", *flags, source, "-lgcrypt", "-lgpg-error"], check=True)
        print("| instructions a byte (libgcrypt's) |", " | ".join(f"{m.upper()} {d}" for m, d in JOBS), "|")
        print("| --- " * (len(JOBS) + 1) + "|")
        for cipher in KEY_SIZES:
            print(f"| {cipher} |", " | ".join(cell(program, peer, cipher, *job) for job in JOBS), "|", flush=True)


if __name__ == "__main__":
    main()
