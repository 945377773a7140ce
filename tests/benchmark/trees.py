"""Many files in one run: chains side by side, and the time and memory that a tree of small files takes."""

import os
from collections.abc import Iterable

from markdown import table
from processes import KEY, MB, Bench


def plant(bench: Bench, name: str, sizes: Iterable[int]) -> None:
    for number, size in enumerate(sizes):
        folder = bench.folder / name / str(number // 500)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / str(number)).write_bytes(os.urandom(size))
    bench.run("sync")


def best(bench: Bench, commands: list[str], turns: int) -> list[float]:
    """Each run gets a new folder, and all are removed afterwards: ext4 is slow to reuse inodes just freed."""
    times: list[list[float]] = [[] for _ in commands]
    for turn in range(turns):
        for number, command in enumerate(commands):
            folder = f"out/{len(list(bench.folder.glob('out/*')))}.{turn}"
            (bench.folder / folder).mkdir(parents=True)
            bench.run("sync")
            times[number].append(bench.run(command.replace("OUT", folder)))
    return [min(taken) for taken in times]


def lanes(bench: Bench) -> str:
    count = 16 if bench.quick else 512
    mixed = [1000 + (number * 7919 % 512) ** 2 * 2 for number in range(count)]
    plant(bench, "even", [200_000] * count)
    plant(bench, "mixed", mixed)
    rows = []
    for label, cipher, digits, files in [
        ("Triple DES, 200 kB each", "3des", 48, "even"),
        ("IDEA, 200 kB each", "idea", 32, "even"),
        ("Triple DES, 1 to 520 kB", "3des", 48, "mixed"),
        ("IDEA, 1 to 520 kB", "idea", 32, "mixed"),
    ]:
        raw = f"lanecrypt encrypt -q --raw -c {cipher} -K {KEY[:digits]} --iv-prefix --no-sync --recursive {files}"
        megabytes = (sum(mixed) if files == "mixed" else count * 200_000) / MB
        modes = ("ctr", "cbc", "cfb", "ofb")
        ctr, *chained = best(bench, [f"{raw} --output-dir OUT -m {mode}" for mode in modes], bench.turns)
        rows.append([label, f"{megabytes / ctr:,.0f}", *(f"{megabytes / s:,.0f} ({ctr / s:.0%})" for s in chained)])
        for file in bench.folder.glob("out/**/*.enc"):
            os.truncate(file, 0)
    bench.run("rm -r out even mixed")
    return table(["MB/s, 512 files", "CTR", "CBC encryption", "CFB encryption", "OFB"], rows)


def small_files(bench: Bench) -> str:
    """Each command runs once, on what the one before it wrote."""
    counts = (100, 200) if bench.quick else (10_000, 100_000)
    commands = {
        "`cp -r`, then `sync`": "cp -r plain copied; sync",
        "`encrypt`": "lanecrypt encrypt -q -k ../key --recursive plain --output-dir sealed",
        "`inspect`": "lanecrypt inspect --recursive sealed",
        "`convert` to another key": "lanecrypt convert -q -k ../key --new-key-file new.key --recursive sealed "
        "--output-dir moved",
        "`compare` with the plaintext": "lanecrypt compare -q -k new.key plain moved/sealed/plain",
    }
    rows = [[name] for name in commands]
    for count in counts:
        plant(bench, f"tree{count}/plain", [4096] * count)
        bench.run(f"lanecrypt keygen -o tree{count}/new.key 2> /dev/null")
        for row, command in zip(rows, commands.values()):
            seconds = bench.run(f"cd tree{count}; /usr/bin/time -f %M -o ../peak {command}")
            row += [f"{seconds:.2f} s", bench.last_peak()]
            bench.run("sync")
    bench.run(f"rm -r {' '.join(f'tree{count}' for count in counts)}")
    return table(["files of 4 KiB", *(cell for count in counts for cell in (f"{count:,} files", "memory"))], rows)
