#!/usr/bin/env python3
"""Measures how often the searches by passphrase err, and prints the tables of docs/migrating.md.

The plaintexts and settings follow from the seed, and the salts are fresh. It fails if a search opens a file wrongly.
"""

import argparse
import base64
import bz2
import gzip
import io
import json
import lzma
import os
import random
import re
import string
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RANDOM = random.Random(1)
PROSE = b"".join(path.read_bytes() for path in sorted(ROOT.glob("docs/*.md")))
CODE = b"".join(path.read_bytes() for path in sorted(ROOT.glob("core/*/*.cpp")))
WORDS: list[str] = sorted(set(re.findall(r"\b[a-z]{4,9}\b", PROSE.decode())))
CHINESE = (
    "港口的账本保存在冬天的仓库里，每一张发票都记着日期和金额。我们今天去学校上课，老师说这个问题很重要。"
    "请把文件发给公司经理，他明年要检查所有数据。北京天气不错，朋友们喜欢喝茶、看电影，还有人骑车旅行。"
)
RUSSIAN = "Съешь же ещё этих мягких французских булок, да выпей чаю. Книга счетов порта хранилась зимой на складе."

DEFAULT_KDFS = ("evp-md5", "evp-sha256", "pbkdf2-sha256:10000")
BLOCK_CIPHERS = ["des", "3des", "blowfish", "cast5", "idea", "rc2"]
BLOCK_CIPHERS += ["aes-128", "aes-192", "aes-256", "camellia-256", "aria-256", "seed", "sm4"]
SCHEMES = [f"{cipher}-{mode}" for cipher in BLOCK_CIPHERS for mode in ("cbc", "ecb", "cfb", "ofb")]
SCHEMES += ["aes-128-ctr", "aes-256-ctr", "aes-256-cfb8", "chacha20", "rc4"]
JASYPT = ("PBEWithMD5AndDES", "PBEWithHMACSHA512AndAES_256", "PBEWithMD5AndTripleDES", "PBEWithSHA1AndDESede")


def size(least: int = 32, most: int = 20_000) -> int:
    return int(least * (most / least) ** RANDOM.random())


def piece(of: bytes) -> bytes:
    length = size()
    start = RANDOM.randrange(len(of) - length)
    return of[start : start + length]


def password() -> bytes:
    word = RANDOM.choice(WORDS)
    return (RANDOM.choice([word, word.title()]) + RANDOM.choice(["", "1", "42", "2019", "!", "_77"])).encode()


def zipped() -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{RANDOM.choice(WORDS)}.txt", piece(PROSE))
    return file.getvalue()


def chinese() -> str:
    return "".join(RANDOM.choices(CHINESE, k=size(16, 2000)))


def russian() -> str:
    return " ".join(RANDOM.choices(RUSSIAN.split(), k=size(6, 500)))


def archive() -> bytes:
    packers: list[Callable[[bytes], bytes]] = [gzip.compress, bz2.compress, lambda data: lzma.compress(data, preset=0)]
    return zipped() if RANDOM.random() < 0.25 else RANDOM.choice(packers)(piece(CODE))


def token() -> bytes:
    return "".join(
        RANDOM.choices(string.ascii_letters + string.digits + "!#$%&*+-_", k=RANDOM.randint(12, 32))
    ).encode()


def record() -> bytes:
    return json.dumps({RANDOM.choice(WORDS): RANDOM.randrange(10**6) for _ in range(size(2, 200))}).encode()


KINDS: dict[str, Callable[[], bytes]] = {
    "English, source code or JSON": lambda: RANDOM.choice([piece(PROSE), piece(CODE), record()]),
    "Chinese in UTF-8, UTF-16 or GBK": lambda: chinese().encode(RANDOM.choice(["utf-8", "utf-16", "utf-16-le", "gbk"])),
    "Russian in UTF-8, UTF-16 or CP1251": lambda: russian().encode(RANDOM.choice(["utf-8", "utf-16", "cp1251"])),
    "gzip, bzip2, xz or zip": archive,
    "zlib": lambda: zlib.compress(piece(PROSE), RANDOM.choice([1, 6, 9])),
    "a generated token of 12 to 32 characters": token,
    "a password of 4 to 13 characters": password,
}


class Trials:
    """Encrypts a batch of plaintexts, decrypts them in one run, and counts what became of each."""

    def __init__(self, program: Path) -> None:
        self.program = program
        self.wrongly_opened = 0

    def run(self, folder: str, passphrase: str, *args: str) -> str:
        command = [str(self.program), *args, "--passphrase-env", "PASS", "--no-sync"]
        env = {**os.environ, "PASS": passphrase}
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False).stderr

    def count(self, plains: Sequence[bytes], write: Sequence[str], read: Sequence[str], key: str) -> Counter[str]:
        names = [f"f{number}" for number in range(len(plains))]
        with tempfile.TemporaryDirectory() as folder:
            for name, plain in zip(names, plains):
                Path(folder, name).write_bytes(plain)
            self.run(folder, "right", "encrypt", *write, *names)
            for name in names:
                Path(folder, name).unlink()
                stored = Path(folder, f"{name}.enc")
                data = stored.read_bytes()
                stored.write_bytes(b"ENC(%s)" % base64.b64encode(data) if "jasypt" in write else data)
            said = self.run(folder, key, "decrypt", *read, *(f"{name}.enc" for name in names))
            outputs = [path.read_bytes() if path.exists() else None for path in (Path(folder, n) for n in names)]
        counts = Counter(files=len(names), leads=len(set(re.findall(r"(f\d+)\.enc: still possible", said))))
        for plain, output in zip(plains, outputs):
            counts["refused"] += output is None
            counts["wrong"] += output not in (None, plain)
        if not {"-c", "--format"} & set(read):
            self.wrongly_opened += counts["wrong"]
        return counts

    def openssl(self, make: Callable[[], bytes], files: int, schemes: Sequence[str]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for _ in range(files // 4):
            options = ("--format", "openssl", "-c", RANDOM.choice(schemes), "--kdf", RANDOM.choice(DEFAULT_KDFS))
            counts += self.count([make() for _ in range(4)], options, (), "right")
        return counts

    def jasypt(self, files: int, read: Sequence[str], key: str) -> Counter[str]:
        counts: Counter[str] = Counter()
        for algorithm in JASYPT:
            plains = [RANDOM.choice([password, token])() for _ in range(files // len(JASYPT))]
            counts += self.count(plains, ("--format", "jasypt", "--kdf", algorithm), read, key)
        return counts


def mixed(files: int) -> list[bytes]:
    return [RANDOM.choice(list(KINDS.values()))() for _ in range(files)]


def row(*cells: object) -> str:
    return "| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells) + " |"


def false_refusals(trials: Trials, files: int) -> Iterator[str]:
    yield row("right passphrase, and the plaintext is", "refused in AES-256-CBC", "refused in any cipher and mode")
    yield row(*["---"] * 3)
    totals: list[Counter[str]] = [Counter(), Counter()]
    for kind, make in KINDS.items():
        counts = [trials.openssl(make, files, schemes) for schemes in (["aes-256-cbc"], SCHEMES)]
        totals = [total + count for total, count in zip(totals, counts)]
        yield row(kind, *(f"{count['refused']} of {count['files']}" for count in counts))
    yield row("all of these", *(f"{total['refused']} of {total['files']:,}" for total in totals))


def outcomes(trials: Trials, files: int) -> Iterator[str]:
    cbc, ctr = (("-c", f"aes-256-{mode}", "--kdf", "evp-md5") for mode in ("cbc", "ctr"))

    def openssl(share: float, write: Sequence[str], read: Sequence[str], key: str) -> Counter[str]:
        return trials.count(mixed(int(share * files)), ("--format", "openssl", *write), read, key)

    runs: dict[str, Callable[[], Counter[str]]] = {
        "openssl, wrong passphrase": lambda: openssl(0.025, cbc, (), "wrong"),
        "the same with `--kdf`": lambda: openssl(1, cbc, cbc[2:], "wrong"),
        "the same with `--kdf` and `-c`, in CTR": lambda: openssl(1, ctr, ctr, "wrong"),
        "the last with the right passphrase": lambda: openssl(1, ctr, ctr, "right"),
        "Jasypt's `ENC(...)`, wrong passphrase": lambda: trials.jasypt(files, (), "wrong"),
        "the same with `--format jasypt`": lambda: trials.jasypt(files // 2, ("--format", "jasypt"), "wrong"),
        "Jasypt's `ENC(...)`, right passphrase": lambda: trials.jasypt(files // 2, (), "right"),
    }
    yield row("", "files", "refused", "with a lead listed", "opened to wrong bytes")
    yield row(*["---"] * 5)
    for name, run in runs.items():
        counts = run()
        yield row(name, *(counts[column] for column in ("files", "refused", "leads", "wrong")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, nargs="?", default=ROOT / "build", help="the build folder")
    parser.add_argument("--scale", type=float, default=1, help="more or fewer files")
    options = parser.parse_args()
    trials = Trials(options.build.resolve() / "lanecrypt")
    for table in (false_refusals(trials, int(160 * options.scale)), outcomes(trials, int(4000 * options.scale))):
        for line in table:
            print(line, flush=True)
        print()
    if trials.wrongly_opened:
        sys.exit(f"a search opened {trials.wrongly_opened} files wrongly")


if __name__ == "__main__":
    main()
