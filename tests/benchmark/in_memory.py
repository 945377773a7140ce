"""One core, in memory: lanecrypt beside the other libraries, and the papers' experiments."""

import json
import os
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from markdown import ratio, table

MAIN = {
    "3des": "Triple DES",
    "des": "DES",
    "idea": "IDEA",
    "rc5-32/16": "RC5-32/16",
    "blowfish": "Blowfish",
    "cast5": "CAST5",
    "twofish": "Twofish",
    "serpent": "Serpent",
    "sm4": "SM4",
    "aria-256": "ARIA-256",
    "camellia-256": "Camellia-256",
    "aes-256": "AES-256",
}
# The rest of those that a peer has. Other key sizes and byte orders run on the same kernels.
OTHERS = [
    "aes-128",
    "aria-128",
    "camellia-128",
    "2des",
    "desx",
    "rijndael-192",
    "rijndael-256",
    "rc2",
    "cast256",
    "seed",
    "xtea",
    "gost",
    "safer-k64",
    "safer-sk128",
    "safer+-mcrypt",
    "shark",
    "square",
    "loki97-mcrypt",
    "misty1",
    "3-way",
    "chacha20",
    "rc4",
    "seal",
    "wake-ofb-le",
    "wake-mcrypt",
    "enigma-mcrypt",
]
CAPS = {"avx512": "AVX-512", "avx2": "AVX2", "portable": "portable"}
PARALLEL = ["ecb encrypt", "ctr encrypt", "cbc decrypt", "cfb decrypt"]
CHAINED = "cbc encrypt"
STREAM = "stream encrypt"
# Vector operations and bytes in a batch or a set, counted from the source: the rounds, then the way in and out.
OPERATIONS = {
    ("idea", "avx512"): (8 * 34 + 14 + 24, 256),
    ("idea", "avx2"): (8 * 42 + 18 + 24, 128),
    ("des", "avx512"): (16 * 222 + 2 * 640, 4096),
    ("des", "avx2"): (16 * 406 + 2 * 1088, 2048),
    ("3des", "avx512"): (48 * 222 + 64 + 2 * 640, 4096),
    ("3des", "avx2"): (48 * 406 + 64 + 2 * 1088, 2048),
}


@dataclass(frozen=True)
class Result:
    cipher: str
    operation: str
    contender: str
    kernel: str
    rate: float


def peer_benchmark(build: Path, *arguments: str) -> list[str]:
    """Runs on the system's libraries, and again on the newer ones, since either build may be the faster."""
    peers = os.environ.get("LANECRYPT_PEERS")
    environments = [None, {**os.environ, "LD_LIBRARY_PATH": f"{peers}/lib"}] if peers else [None]
    command = [str(build / "peer-benchmark"), *arguments]
    return [line for env in environments for line in subprocess.check_output(command, env=env, text=True).splitlines()]


def peer_versions(build: Path) -> list[str]:
    return sorted({line.removesuffix("-unknown") for line in peer_benchmark(build)}, key=str.lower)


class Results:
    def __init__(self, build: Path, milliseconds: int) -> None:
        lines = (line.split("\t") for line in peer_benchmark(build, str(milliseconds), *MAIN, *OTHERS))
        self.all = [Result(c, f"{mode} {way}", who, kernel, float(rate)) for c, mode, way, who, kernel, rate in lines]
        self.caps = [cap for cap in CAPS if any(result.contender == cap for result in self.all)]

    def matching(self, cipher: str, operation: str) -> list[Result]:
        return [result for result in self.all if (result.cipher, result.operation) == (cipher, operation)]

    def ours(self, cipher: str, operation: str, cap: str = "") -> Result:
        found = (result for result in self.matching(cipher, operation) if result.contender == (cap or self.caps[0]))
        return max(found, key=lambda result: result.rate)

    def peers(self, cipher: str, operations: list[str]) -> list[Result]:
        return [result for op in operations for result in self.matching(cipher, op) if result.contender not in CAPS]

    def closest(self, cipher: str, operations: list[str]) -> tuple[Result, Result]:
        """Ours and a peer's, in the operation and against the library that give the lowest ratio."""
        pairs = ((self.ours(cipher, peer.operation), peer) for peer in self.peers(cipher, operations))
        return min(pairs, key=lambda pair: pair[0].rate / pair[1].rate)

    def gigahertz(self) -> float:
        return statistics.median(result.rate for result in self.all if result.contender == "clock") / 1000


def comparison(results: Results, cipher: str, operations: list[str], caps: list[str]) -> list[str]:
    ours, peer = results.closest(cipher, operations)
    narrower = (f"{results.ours(cipher, ours.operation, cap).rate:,.0f}" for cap in caps)
    return [f"{peer.rate:,.0f} ({peer.contender})", f"{ours.rate:,.0f} ({ratio(ours.rate / peer.rate)})", *narrower]


def cipher_tables(results: Results) -> dict[str, str]:
    narrower = results.caps[1:]
    heading = ["MB/s", "parallel: fastest peer", "lanecrypt", *(f"`--isa {cap}`" for cap in narrower)]
    heading += ["one chain: fastest peer", "lanecrypt"]

    def row(cipher: str, name: str) -> list[str]:
        if results.matching(cipher, STREAM):
            return [name, *["-"] * (2 + len(narrower)), *comparison(results, cipher, [STREAM], [])]
        return [name, *comparison(results, cipher, PARALLEL, narrower), *comparison(results, cipher, [CHAINED], [])]

    others = [cipher for cipher in OTHERS if results.peers(cipher, [CHAINED, STREAM])]
    return {
        "ciphers": table(heading, (row(cipher, name) for cipher, name in MAIN.items())),
        "others": table(heading, (row(cipher, f"`{cipher}`") for cipher in others)),
    }


def messages_table(results: Results) -> str:
    rows = []
    for cipher in ("3des", "idea", "blowfish", "camellia-256", "aes-256"):
        many, one, ecb = (results.ours(cipher, op).rate for op in ("cbc-2048 encrypt", CHAINED, "ecb encrypt"))
        rows.append([MAIN[cipher], f"{one:,.0f}", f"{many:,.0f} ({ratio(many / one)})", f"{many / ecb:.0%}"])
    return table(["CBC encryption, MB/s", "one message", "2,048 messages", "share of ECB's rate"], rows)


def limit_table(results: Results) -> str:
    rows = []
    for (cipher, cap), (operations, size) in OPERATIONS.items():
        if cap in results.caps:
            rate = results.ours(cipher, "ecb encrypt", cap).rate
            limit = results.ours(cipher, "- peak", cap).rate * size / operations
            cells = [f"{operations / size:.2f}", f"{limit:,.0f}", f"{rate:,.0f} ({rate / limit:.0%})"]
            rows.append([f"{MAIN[cipher]}, {CAPS[cap]}", *cells])
    return table(["ECB", "operations a byte", "the limit, MB/s", "reached"], rows)


def papers_table(program: Path) -> str:
    rates: dict[tuple[str, str], float] = {}
    for cipher in ("idea", "des") * 2:
        for row in json.loads(subprocess.check_output([program, "speed", "-c", cipher, "--all-kernels", "--json"])):
            if row["direction"] == "encrypt":
                rates[row["kernel"], row["mode"]] = max(rates.get((row["kernel"], row["mode"]), 0), row["mb_per_s"])
    experiments = [
        ("Lipmaa: IDEA on four blocks in MMX registers, against one", "2.64×", "idea-mmx", "idea-mmx-one-way", "ecb"),
        ("Lipmaa: the same, against scalar code", "4.35×", "idea-mmx", "idea-scalar", "ecb"),
        (
            "May, Penna and Clark: DES bitsliced in MMX, against tables",
            "1.35×",
            "des-bitsliced-mmx",
            "des-table",
            "ecb",
        ),
        (
            "Sessions: DES's S-boxes joined in pairs, against single",
            "0.45×",
            "des-table-12bit",
            "des-table-portable",
            "cbc",
        ),
    ]
    rows = [
        [name, theirs, f"{ratio(rates[a, mode] / rates[b, mode])} ({rates[a, mode]:,.0f} / {rates[b, mode]:,.0f} MB/s)"]
        for name, theirs, a, b, mode in experiments
        if (a, mode) in rates and (b, mode) in rates
    ]
    best = max(rate for (kernel, _), rate in rates.items() if kernel.startswith("idea"))
    rows.append(
        ["Hämäläinen, Tommiska and Skyttä: IDEA on an FPGA", "6.78 Gbit/s", f"{best / 125:.1f} Gbit/s on one core"]
    )
    return table(["experiment", "the paper", "here"], rows)
