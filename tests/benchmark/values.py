"""Columns of short values: raw ones beside a Python loop, Jasypt's beside libcrypto's hashes, and CSV."""

import base64
import hashlib
import os
import random
import subprocess
import timeit
from collections.abc import Callable

from markdown import ratio, table
from processes import IV, KEY, RAW, Bench

TO_GCM = f"--new-cipher aes-192-gcm --new-iv-prefix --new-key {KEY}"
CORES = len(os.sched_getaffinity(0))
COUNT = 2_000_000
PYTHON_COUNT = 20_000
ITERATIONS = 1000  # Jasypt's default
# Run by the system's Python, which has the package. It times only its loop.
LOOP = f"""
import base64, itertools, sys, time, warnings
warnings.simplefilter("ignore")
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
cipher = Cipher(algorithms.TripleDES(bytes.fromhex("{KEY}")), modes.CBC(bytes.fromhex("{IV}")))

def decrypt(line):
    context = cipher.decryptor()
    padded = context.update(base64.b64decode(line)) + context.finalize()
    return padded[: -padded[-1]]

def encrypt(line):
    context = cipher.encryptor()
    fill = 8 - (len(line) - 1) % 8
    return base64.b64encode(context.update(line[:-1] + bytes([fill]) * fill) + context.finalize())

work = globals()[sys.argv[1]]
start = time.perf_counter()
for line in itertools.islice(open(sys.argv[2], "rb"), {PYTHON_COUNT}):
    sys.stdout.buffer.write(work(line) + b"\\n")
print(time.perf_counter() - start, file=sys.stderr)
"""
# A name, the command, and the suffix of its input.
JOBS = [
    ("decrypt", "decrypt", "b64"),
    ("encrypt", "encrypt", "txt"),
    ("convert to AES-GCM", f"convert {TO_GCM}", "b64"),
]


def plaintexts(count: int) -> list[bytes]:
    chance = random.Random(1)
    return [base64.b64encode(chance.randbytes(30))[: chance.randint(16, 40)] for _ in range(count)]


def write_columns(bench: Bench, count: int) -> None:
    """The same values as lines and as CSV, and a tenth of the CSV."""
    plain = plaintexts(count // 10) * 10
    (bench.folder / "lines.txt").write_bytes(b"\n".join(plain) + b"\n")
    bench.run(f"lanecrypt encrypt --lines {RAW} -q lines.txt -o lines.b64")
    for suffix, values in (("txt", plain), ("b64", (bench.folder / "lines.b64").read_bytes().split())):
        records = [b"id,secret,joined\n", *(b"%d,%b,2009-04-17\n" % record for record in enumerate(values))]
        (bench.folder / f"csv.{suffix}").write_bytes(b"".join(records))
        (bench.folder / f"tenth.{suffix}").write_bytes(b"".join(records[: count // 10 + 1]))


def python_rate(bench: Bench, direction: str, source: str) -> float:
    command = ["/usr/bin/python3", "-c", LOOP, direction, str(bench.folder / f"lines.{source}")]
    expected = (bench.folder / ("lines.b64" if source == "txt" else "lines.txt")).read_bytes()
    runs = [subprocess.run(command, capture_output=True, check=True) for _ in range(min(bench.turns, 3))]
    if not all(done.stdout and expected.startswith(done.stdout) for done in runs):
        raise RuntimeError("Python and lanecrypt disagree")
    return PYTHON_COUNT / min(float(done.stderr) for done in runs)


def raw_tables(bench: Bench) -> dict[str, str]:
    """Triple DES CBC, 16 to 40 bytes a value, in base64."""
    count = PYTHON_COUNT if bench.quick else COUNT
    write_columns(bench, count)
    lines, csv = [], []
    for name, words, source in JOBS:
        command = f"lanecrypt {words} {RAW} -q -o -"
        as_lines, as_csv = f"{command} --lines lines.{source}", f"{command} --column secret"
        seconds = bench.best([f"{as_lines} -j 1", as_lines, f"{as_csv} csv.{source}"], turns=3 * bench.turns)
        one, every, in_csv = (count / taken for taken in seconds)
        peer = python_rate(bench, name, source) if name == words else 0
        beside = f"{peer / 1e6:.3f} ({ratio(one / peer)})" if peer else "-"
        lines.append([name, f"{one / 1e6:.1f}", f"{every / 1e6:.1f} ({ratio(every / one)})", beside])
        peaks = [bench.peak_mib(f"{as_csv} {size}.{source}") for size in ("tenth", "csv")]
        csv.append([name, f"{in_csv / 1e6:.1f}", ratio(in_csv / every), *peaks])
    bench.run("rm lines.txt lines.b64 csv.txt csv.b64 tenth.txt tenth.b64")
    return {
        "values": table(["million values a second", "one thread", f"{CORES} threads", "Python, one thread"], lines),
        "csv": table(
            ["CSV", "million rows a second", "against `--lines`", "memory at 200,000 rows", "at 2 million"], csv
        ),
    }


def rate_of(work: Callable[[], bytes], values: int) -> float:
    return values / min(timeit.repeat(work, number=1, repeat=20))


def jasypt_table(bench: Bench) -> str:
    """The peer does only the hashing: MD5 in bulk, a block for each iteration, or its own PBKDF2."""
    blocks = bytes(100 * ITERATIONS * 64)
    md5 = rate_of(lambda: hashlib.md5(blocks).digest(), 100)
    pbkdf2 = rate_of(lambda: hashlib.pbkdf2_hmac("sha512", b"word", bytes(16), 10 * ITERATIONS, 32), 10)
    found = []
    most = 2000 if bench.quick else 100_000
    for algorithm, count, peer in (
        ("PBEWithMD5AndDES", most, md5),
        ("PBEWithHMACSHA512AndAES_256", most // 10, pbkdf2),
    ):
        (bench.folder / "jasypt.txt").write_bytes(b"\n".join(plaintexts(count)) + b"\n")
        options = f"--lines --format jasypt --passphrase-file passphrase --kdf {algorithm} -q"
        bench.run(f"lanecrypt encrypt {options} jasypt.txt -o jasypt.b64")
        command = f"lanecrypt decrypt {options} jasypt.b64 -o -"
        *capped, every = bench.best([*(f"{command} -j 1 --isa {cap}" for cap in bench.caps), command])
        cells = [f"{count / seconds:,.0f} ({ratio(count / seconds / peer)})" for seconds in capped]
        found.append([algorithm, f"{peer:,.0f}", *cells, f"{count / every:,.0f} ({ratio(capped[0] / every)} one)"])
        bench.run("rm jasypt.txt jasypt.b64")
    caps = (f"one thread, `--isa {cap}`" for cap in bench.caps)
    return table(["values decrypted a second", "libcrypto", *caps, f"{CORES} threads"], found)


def tables(bench: Bench) -> dict[str, str]:
    return {**raw_tables(bench), "jasypt": jasypt_table(bench)}
