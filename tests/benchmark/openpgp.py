"""Opening gpg's files, beside gpg itself."""

import itertools
import random

from markdown import ratio, table
from processes import GPG, MB, Bench

# What gpg is told when it writes, and how much text it gets. The slow ones get less.
FILES = {
    "AES-256": ("-z 0 --cipher-algo AES256", 200 * MB),
    "AES-256 in OCB": ("-z 0 --cipher-algo AES256 --force-ocb", 200 * MB),
    "Camellia-256": ("-z 0 --cipher-algo CAMELLIA256", 200 * MB),
    "CAST5": ("-z 0 --cipher-algo CAST5", 100 * MB),
    "IDEA": ("-z 0 --cipher-algo IDEA", 50 * MB),
    "Triple DES": ("-z 0 --cipher-algo 3DES", 50 * MB),
    "AES-256, compressed": ("--cipher-algo AES256", 100 * MB),
    "the same, armoured": ("--cipher-algo AES256 -a", 100 * MB),
    "AES-256, bzip2": ("--cipher-algo AES256 --compress-algo bzip2", 20 * MB),
}


def text(size: int) -> bytes:
    """Made-up words at Zipf's frequencies, which deflate to about the third that English does."""
    generator = random.Random(0)
    letters = "eeeettttaaaooiiinnsshhrrdlcumwfgypb"
    words = ["".join(generator.choices(letters, k=generator.randint(2, 9))) for _ in range(20_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(words) + 1)))
    lines = [" ".join(generator.choices(words, cum_weights=weights, k=12)) for _ in range(50_000)]
    # The repeats lie further apart than either compressor looks.
    part = "\n".join(lines).encode()
    return (part * (size // len(part) + 1))[:size]


def race(bench: Bench, size: int, destination: str) -> list[str]:
    """The peer is the faster of the first gpg on the path and the system's."""
    commands = [f"{GPG} -d", f"/usr/bin/{GPG} -d", "lanecrypt decrypt -q --no-sync --passphrase-file passphrase"]
    taken: list[list[float]] = [[] for _ in commands]
    for _ in range(min(bench.turns, 3)):
        for command, times in zip(commands, taken):
            times.append(bench.run(f"{command} {destination}"))
            (bench.folder / "out").unlink(missing_ok=True)
    *peers, ours = map(min, taken)
    peer = min(peers)
    return [f"{size / MB / peer:,.0f}", f"{size / MB / ours:,.0f} ({ratio(peer / ours)})"]


def rows(bench: Bench) -> str:
    """Uses the bench's passphrase. S2K is at its cheapest, the pipe leads to cat, and no file is synced."""
    (bench.folder / "gnupg").mkdir(mode=0o700, exist_ok=True)
    share = 100 if bench.quick else 1
    plain = text(max(size for _, size in FILES.values()) // share)
    results = []
    for label, (options, full_size) in FILES.items():
        size = full_size // share
        (bench.folder / "text").write_bytes(plain[:size])
        bench.run(
            f"{GPG} --yes --allow-old-cipher-algos -c --s2k-count 65536 {options} -o text.gpg text; rm text; sync"
        )
        results.append([label, *race(bench, size, "-o - text.gpg | cat"), *race(bench, size, "-o out text.gpg")])
    bench.run("gpgconf --homedir gnupg --kill all; rm -r gnupg text.gpg")
    heading = [
        "MB/s of plaintext",
        "`gpg`, to a pipe",
        "lanecrypt, to a pipe",
        "`gpg`, to a file",
        "lanecrypt, to a file",
    ]
    return table(heading, results)
