#!/usr/bin/env python3
"""Builds the benchmark, runs it, and prints the tables of docs/performance.md. It needs 5 GB of disk.

LANECRYPT_PEERS may name a prefix whose gpg, age, openssl, libgcrypt and libcrypto are used in place of the system's.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import age_files
import cms
import library
import openpgp
import passphrases
import trees
import values
from chart import chart
from in_memory import Results, cipher_tables, limit_table, messages_table, papers_table, peer_versions
from processes import Bench, tool_versions

ROOT = Path(__file__).resolve().parents[2]


def cpu_name() -> str:
    facts = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    return f"{facts.get('model name', 'unknown CPU')}, family {facts.get('cpu family')}, model {facts.get('model')}"


class Run:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.build: Path = options.build.resolve()

    @cached_property
    def bench(self) -> Bench:
        return Bench(self.build / "lanecrypt", self.folder, self.options.quick)

    def in_memory(self) -> dict[str, str]:
        results = Results(self.build, 20 if self.options.quick else 1500)
        if self.options.update_docs:
            self.options.page.with_suffix(".svg").write_text(chart(results))
        machine = [
            f"CPU: {cpu_name()}; {len(os.sched_getaffinity(0))} cores, measured at {results.gigahertz():.1f} GHz.",
            f"Libraries: {', '.join(peer_versions(self.build))}.",
            f"Programs: {', '.join(tool_versions())}.",
        ]
        return {
            "machine": "\n".join(f"- {line}" for line in machine),
            **cipher_tables(results),
            "messages": messages_table(results),
            "limit": limit_table(results),
        }


# Each gives tables, under the names that mark their places in the page.
PARTS: dict[str, Callable[[Run], dict[str, str]]] = {
    "memory": Run.in_memory,
    "papers": lambda run: {"papers": papers_table(run.build / "lanecrypt")},
    "age": lambda run: {"age": age_files.rows(run.bench)},
    "openpgp": lambda run: {"openpgp": openpgp.rows(run.bench)},
    "openssl": lambda run: {"openssl": run.bench.races(), "costs": run.bench.costs()},
    "cms": lambda run: {"cms": cms.rows(run.bench)},
    "passphrases": lambda run: {"passphrases": passphrases.rows(run.bench)},
    "values": lambda run: values.tables(run.bench),
    "library": lambda run: {"library": library.rows(run.bench, run.build)},
    "copies": lambda run: {"copies": run.bench.copies()},
    "lanes": lambda run: {"lanes": trees.lanes(run.bench)},
    "trees": lambda run: {"trees": trees.small_files(run.bench)},
}


def update_page(page: Path, tables: dict[str, str]) -> None:
    text = page.read_text()
    for name, content in tables.items():
        before, start, rest = text.partition(f"<!-- {name} -->\n")
        if not start:
            raise LookupError(f"{page} has no place for the table '{name}'")
        text = f"{before}{start}{content}\n{rest[rest.index('<!-- end -->') :]}"
    page.write_text(text)


def run_part(run: Run, part: str) -> bool:
    """A failure is shown, and the other parts still run."""
    start = time.monotonic()
    try:
        tables = PARTS[part](run)
        print(*tables.values(), sep="\n\n", end="\n\n", flush=True)
        if run.options.update_docs:
            update_page(run.options.page, tables)
    except Exception:
        traceback.print_exc()
        return False
    print(f"{part} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return True


def make(build: Path) -> None:
    subprocess.run([ROOT / "packaging" / "install-deps.sh", "--benchmark"], stdout=sys.stderr, check=True)
    command = [ROOT / "packaging" / "build.sh", ROOT, build, "-DLANECRYPT_BENCHMARK=ON"]
    subprocess.run([str(word) for word in command], stdout=sys.stderr, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build-benchmark", help="the build folder")
    parser.add_argument("--no-build", action="store_true", help="use the programs that are in that folder")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument("--quick", action="store_true", help="check that it all runs; the figures mean nothing")
    parser.add_argument("--update-docs", action="store_true", help="also rewrite the page's tables and the chart")
    parser.add_argument("--page", type=Path, default=ROOT / "docs" / "performance.md", help="the page to rewrite")
    options = parser.parse_args()
    if not options.no_build:
        make(options.build)
    if peers := os.environ.get("LANECRYPT_PEERS"):
        os.environ["PATH"] = f"{Path(peers).resolve() / 'bin'}:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        run = Run(options, Path(folder))
        failed = [part for part in options.only if not run_part(run, part)]
    if failed:
        sys.exit(f"These parts failed: --only {' '.join(failed)}")


if __name__ == "__main__":
    main()
