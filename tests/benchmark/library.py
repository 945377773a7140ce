"""The Python example of docs/library.md on a column of Triple DES values, beside the package `cryptography`."""

import base64
import importlib
import re
import time
from pathlib import Path
from typing import Any

from markdown import ratio, table
from processes import KEY, Bench

PAGE = Path(__file__).resolve().parents[2] / "docs" / "library.md"
PEER_COUNT = 50_000


def peer_seconds(values: list[bytes], wanted: list[bytes]) -> float:
    ciphers = importlib.import_module("cryptography.hazmat.primitives.ciphers")
    try:
        algorithms = importlib.import_module("cryptography.hazmat.decrepit.ciphers.algorithms")
    except ImportError:  # before version 43
        algorithms = ciphers.algorithms
    cipher = algorithms.TripleDES(bytes.fromhex(KEY))
    start = time.perf_counter()
    plain = []
    for value in map(base64.b64decode, values):
        padded = ciphers.Cipher(cipher, ciphers.modes.CBC(value[:8])).decryptor().update(value[8:])
        plain.append(padded[: -padded[-1]])
    seconds = time.perf_counter() - start
    if plain != wanted:
        raise RuntimeError("cryptography gave other plaintexts")
    return seconds


def rows(bench: Bench, build: Path) -> str:
    count = PEER_COUNT if bench.quick else 1_000_000
    wanted = [b"%016d" % (number * 7919) for number in range(count)]
    (bench.folder / "cards").write_bytes(b"\n".join(wanted))
    bench.run(f"lanecrypt encrypt -q --raw -c 3des -m cbc --iv-prefix -K {KEY} --lines cards -f")
    values = (bench.folder / "cards.enc").read_bytes().split()
    (code,) = re.findall(r"^```python\n(.*?)^```$", PAGE.read_text(), re.MULTILINE | re.DOTALL)
    example: dict[str, Any] = {}
    exec(code.replace("liblanecrypt.so.1", str(build / "core/api/liblanecrypt.so")), example)
    times = []
    for _ in range(bench.turns):
        start = time.perf_counter()
        plain = example["decrypt_column"](values, bytes.fromhex(KEY))
        times.append(time.perf_counter() - start)
        if plain != wanted:
            raise RuntimeError("the library gave other plaintexts")
    ours = count / min(times)
    peer = PEER_COUNT / min(peer_seconds(values[:PEER_COUNT], wanted[:PEER_COUNT]) for _ in range(bench.turns))
    name = f"`cryptography` {importlib.import_module('cryptography').__version__}"
    cells = [f"{count:,} Triple DES values", f"{peer:,.0f}", f"{ours:,.0f} ({ratio(ours / peer)})"]
    return table(["values a second, from Python", name, "`lanecrypt_many`"], [cells])
