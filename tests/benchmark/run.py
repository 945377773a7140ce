#!/usr/bin/env python3
"""Builds the benchmark, runs it, and prints the tables of docs/performance.md. It needs 5 GB of disk."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import age_files
import openpgp
import trees
import values
from chart import chart
from in_memory import Results, limit_table, papers_table, peer_tables
from processes import Bench

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs" / "performance.md"

# Each gives tables, under the names that mark their places in the page.
ON_FILES: dict[str, Callable[[Bench], dict[str, str]]] = {
    "processes": lambda bench: {"processes": bench.races(), "costs": bench.costs()},
    "age": lambda bench: {"age": age_files.rows(bench)},
    "openpgp": lambda bench: {"openpgp": openpgp.rows(bench)},
    "values": values.tables,
    "copies": lambda bench: {"copies": bench.copies()},
    "trees": trees.tables,
}
PARTS = ["memory", *ON_FILES]


def cpu_name() -> str:
    facts = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    return f"{facts.get('model name', 'unknown CPU')}, family {facts.get('cpu family')}, model {facts.get('model')}"


def in_memory(build: Path, turns: int, redraw: bool) -> dict[str, str]:
    program = build / "lanecrypt"
    results = Results(build, 800 * turns)
    gigahertz = results.megahertz("idea") / 1000
    if redraw:
        PAGE.with_suffix(".svg").write_text(chart(results, cpu_name()))
    return {
        "cpu": f"{cpu_name()}: {len(os.sched_getaffinity(0))} cores, measured at {gigahertz:.1f} GHz.",
        **peer_tables(results),
        "limit": limit_table(results),
        "papers": papers_table(program),
        "survey": f"```\n{subprocess.check_output([program, 'speed', '--table'], text=True)}```",
    }


def update_page(sections: dict[str, str]) -> None:
    text = PAGE.read_text()
    for name, content in sections.items():
        before, start, rest = text.partition(f"<!-- {name} -->\n")
        if start:
            text = f"{before}{start}{content}\n{rest[rest.index('<!-- end -->') :]}"
        else:
            print(f"{PAGE.name} has no place for the table '{name}'", file=sys.stderr)
    PAGE.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build-benchmark", help="the build folder")
    parser.add_argument("--turns", type=int, default=3, help="how often each process runs; the best counts")
    parser.add_argument("--update-docs", action="store_true", help="also rewrite the page's tables and the chart")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    options = parser.parse_args()
    build = options.build.resolve()
    subprocess.run([ROOT / "packaging" / "install-deps.sh", "--benchmark"], stdout=sys.stderr, check=True)
    configure = [ROOT / "packaging" / "build.sh", ROOT, build, "-DLANECRYPT_BENCHMARK=ON"]
    subprocess.run(configure, stdout=sys.stderr, check=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = None
        for part in options.only:
            start = time.monotonic()
            if part in ON_FILES:
                bench = bench or Bench(build / "lanecrypt", Path(folder), options.turns)
                sections = ON_FILES[part](bench)
            else:
                sections = in_memory(build, options.turns, options.update_docs)
            print(*sections.values(), sep="\n\n", end="\n\n", flush=True)
            print(f"{part} took {time.monotonic() - start:.0f} s", file=sys.stderr)
            if options.update_docs:
                update_page(sections)


if __name__ == "__main__":
    main()
