"""openssl files under unknown settings and a list of passphrases, beside a loop that is told everything."""

import random
import subprocess
import time
from pathlib import Path

from markdown import ratio, table
from processes import Bench

ERAS = {
    "Triple DES and MD5": "-des3 -md md5",
    "AES-256 and SHA-256": "-aes-256-cbc -md sha256",
    "AES-256 and PBKDF2": "-aes-256-cbc -pbkdf2",
}
KNOWN = ["alder", "birch", "cedar", "damson", "elder"]
PROSE = (Path(__file__).resolve().parents[2] / "docs" / "migrating.md").read_bytes()


def write_list(bench: Bench, name: str, wrong: int, right: list[str]) -> None:
    lines = [*(f"not this one {number}" for number in range(wrong)), *right]
    (bench.folder / name).write_text("".join(f"{line}\n" for line in lines))


def write_old(bench: Bench, name: str, era: str, passphrase: str, plain: bytes) -> None:
    command = ["openssl", "enc", *era.split(), "-k", passphrase, "-out", name]
    subprocess.run(command, cwd=bench.folder, input=plain, stderr=subprocess.DEVNULL, check=True)


def mixed_tree(bench: Bench) -> list[list[str]]:
    """No file tells anything of its neighbour, which is the worst case."""
    chance = random.Random(1)
    (bench.folder / "eras").mkdir()
    loop = []
    for number in range(300):
        era, passphrase = chance.choice(list(ERAS.values())), chance.choice(KNOWN)
        write_old(bench, f"eras/{number}.enc", era, passphrase, PROSE[number : number + chance.randrange(200, 4000)])
        loop.append(f"openssl enc -d {era} -k {passphrase} -in eras/{number}.enc -out looped/{number} 2> /dev/null")
    (bench.folder / "loop.sh").write_text("\n".join(["mkdir -p looped", *loop]))
    write_list(bench, "five", 0, KNOWN)
    ours = "lanecrypt convert -q -f --recursive eras --output-dir moved --passphrases five --new-key-file key"
    peer, seconds = bench.best(["bash -e loop.sh", ours])
    bench.run("rm -r eras looped moved loop.sh five")
    return [
        ["300 small files of three eras under five passphrases: a loop of `openssl enc -d`", f"{peer:.2f}"],
        ["the same files converted and synced, with no settings given", f"{seconds:.2f} ({ratio(peer / seconds)})"],
    ]


def last_line(bench: Bench) -> list[list[str]]:
    write_list(bench, "list", 199, KNOWN[:1])
    results = []
    for name, era in {**ERAS, "Camellia and PBKDF2": "-camellia-256-cbc -pbkdf2"}.items():
        write_old(bench, "one.enc", era, KNOWN[0], PROSE[:2000])
        [seconds] = bench.best(["lanecrypt decrypt -q --passphrases list one.enc -o /dev/null"])
        results.append([f"the last of 200 passphrases, with {name}", f"{seconds:.2f}"])
    return results


def refusing(bench: Bench, options: str) -> float:
    """Seconds. It is an error if one.enc opens."""
    command = ["lanecrypt", "decrypt", *options.split(), "one.enc"]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=bench.folder, env=bench.environment, capture_output=True, text=True, check=False)
    if done.returncode != 1 or "wrong passphrase" not in done.stderr:
        raise RuntimeError(f"{' '.join(command)} didn't refuse a wrong passphrase: {done.stderr}")
    return time.perf_counter() - start


def all_wrong(bench: Bench) -> list[list[str]]:
    write_old(bench, "one.enc", ERAS["Triple DES and MD5"], KNOWN[0], PROSE[:2000])
    results = []
    for threads, option in (("one thread", "-j 1"), ("all threads", "")):
        seconds = min(refusing(bench, f"--passphrase-file passphrase {option}") for _ in range(bench.turns))
        results.append([f"a wrong passphrase through the whole search, on {threads}", f"{seconds:.2f}"])
    write_list(bench, "list", 10_000, [])
    seconds = refusing(bench, "--passphrases list --kdf evp-md5")
    bench.run("rm list one.enc")
    return [*results, ["10,000 wrong passphrases in every cipher with `--kdf evp-md5`; none fits", f"{seconds:.1f}"]]


def rows(bench: Bench) -> str:
    return table(["openssl files", "seconds"], [*mixed_tree(bench), *last_line(bench), *all_wrong(bench)])
