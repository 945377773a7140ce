"""Whole processes on cached files, beside openssl, cp and cat."""

import json
import os
import subprocess
import time
from pathlib import Path

from markdown import ratio, table

MB = 10**6
KEY = "0123456789abcdef23456789abcdef01456789abcdef0123"
IV = "1234567890abcdef"
RAW = f"--raw -c 3des -m cbc -K {KEY} --iv {IV}"
OPENSSL = f"openssl enc -des-ede3-cbc -K {KEY} -iv {IV}"
GPG = "gpg --homedir gnupg -q --batch --no-symkey-cache --pinentry-mode loopback --passphrase-file passphrase"


def tool_versions() -> list[str]:
    def words(*command: str) -> list[str]:
        return subprocess.check_output(command, text=True).splitlines()[0].split()

    # conda-forge's age doesn't know its own version, but its package does.
    packages = Path(os.environ.get("LANECRYPT_PEERS", "/")).glob("conda-meta/age-*.json")
    age = next((package.name.split("-")[1] for package in packages), words("age", "--version")[-1])
    return [
        f"GnuPG {words('gpg', '--version')[-1]}",
        f"age {age}",
        f"OpenSSL {words('openssl', 'version')[1]}",
    ]


class Bench:
    """A folder with keys and random files. If `quick`, the files are far shorter than their names say."""

    def __init__(self, program: Path, folder: Path, quick: bool) -> None:
        self.folder = folder
        self.quick = quick
        widest = json.loads(subprocess.check_output([program, "list", "--json"]))["isa"]
        self.caps = [widest, "avx2"] if widest == "avx512" else [widest]
        self.turns = 1 if quick else 3
        self.environment = {**os.environ, "PATH": f"{program.parent}:{os.environ['PATH']}"}
        size = 10 * MB if quick else 1000 * MB
        self.run(f"head -c {size} /dev/urandom > 1gb; head -c {size // 10} 1gb > 100mb; head -c 1000 1gb > 1kb")
        self.run("lanecrypt keygen -o key; age-keygen -o age.key 2> /dev/null; echo word > passphrase; sync")

    def run(self, command: str) -> float:
        """Seconds, with standard output discarded. A plain command runs without a shell."""
        words = ["bash", "-eo", "pipefail", "-c", command] if set(command) & set("|<>;") else command.split()
        start = time.perf_counter()
        subprocess.run(words, cwd=self.folder, env=self.environment, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start

    def best(self, commands: list[str], turns: int = 0) -> list[float]:
        return [min(times) for times in zip(*([self.run(c) for c in commands] for _ in range(turns or self.turns)))]

    def races(self) -> str:
        """Raw CBC, with the output discarded."""
        rows = []
        for name, cipher, iv in (("Triple DES", "des-ede3-cbc", IV), ("AES-192", "aes-192-cbc", 2 * IV)):
            theirs = f"openssl enc -{cipher} -K {KEY} -iv {iv}"
            ours = f"-q --raw -c {cipher} -K {KEY} --iv {iv} -o /dev/null"
            self.run(f"{theirs} -in 100mb -out raw.enc; sync")
            for verb, flag, file in (("encrypt", "-e", "100mb"), ("decrypt", "-d", "raw.enc")):
                peer, seconds = self.best([f"{theirs} {flag} -in {file}", f"lanecrypt {verb} {ours} {file}"], turns=2)
                cells = [f"{100 / peer:,.0f}", f"{100 / seconds:,.0f} ({ratio(peer / seconds)})"]
                rows.append([f"{name} CBC, {verb}ion", *cells])
        self.run("rm raw.enc")
        return table(["MB/s, 100 MB", "`openssl enc`", "lanecrypt"], rows)

    def copies(self) -> str:
        seal = "lanecrypt encrypt -k key"
        ways = {
            "file to file, `--no-sync`": ("cp --reflink=never 1gb out", f"{seal} --no-sync 1gb -o out"),
            "file to file, synced": ("cp --reflink=never 1gb out; sync out", f"{seal} 1gb -o out"),
            "pipe to pipe": ("cat 1gb | cat | cat", f"cat 1gb | {seal} | cat"),
        }
        rows = []
        for name, (plain, ours) in ways.items():
            commands = [plain, ours]
            times: list[list[float]] = [[] for _ in commands]
            for _ in range(min(self.turns, 2)):
                for command, taken in zip(commands, times):
                    taken.append(self.run(command))
                    self.run("rm -f out; sync")
            rows.append([name, *(f"{1000 / min(taken):,.0f}" for taken in times)])
        return table(["MB/s, 1 GB", "`cp` or `cat`", "sealed AES-256"], rows)

    def peak_mib(self, command: str) -> str:
        self.run(f"/usr/bin/time -f %M -o peak {command}")
        return self.last_peak()

    def last_peak(self) -> str:
        return f"{int((self.folder / 'peak').read_text()) / 1024:.1f} MiB"

    def costs(self) -> str:
        commands = {
            "sealed AES-256": "lanecrypt encrypt -k key {} -o /dev/null",
            "raw Triple DES CBC": f"lanecrypt decrypt -q {RAW} -p none {{}} -o /dev/null",
            "`openssl enc`, Triple DES CBC": f"{OPENSSL} -d -nopad -in {{}} -out /dev/null",
        }
        times = self.best([command.format("1kb") for command in commands.values()], turns=30 * self.turns)
        rows = []
        for (name, command), seconds in zip(commands.items(), times):
            ours = command.startswith("lanecrypt")
            peaks = (self.peak_mib(command.format(file)) if ours else "-" for file in ("100mb", "1gb"))
            rows.append([name, f"{1000 * seconds:.2f} ms", *peaks])
        return table(["", "time for 1 KB", "memory at 100 MB", "memory at 1 GB"], rows)
