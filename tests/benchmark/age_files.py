"""Sealed and age files, beside age itself."""

from markdown import ratio, table
from processes import MB, Bench

# The plaintext, and the options with which lanecrypt writes and reads it. age does the same work in its own format.
FILES = {
    "sealed AES-256": ("1gb", "-k key", "-k key"),
    "sealed IDEA": ("1gb", "-k key -c idea", "-k key"),
    "age": ("1gb", "-R age.pub", "-i age.key"),
    "age, armoured": ("100mb", "-R age.pub -a", "-i age.key"),
}


def race(bench: Bench, plain: str, theirs: str, ours: str) -> list[str]:
    megabytes = (bench.folder / plain).stat().st_size / MB
    ours = f"lanecrypt {ours} -q -o /dev/null"
    peer, *times = bench.best([f"age {theirs}", f"{ours} -j 1", ours], turns=min(bench.turns, 2))
    return [f"{megabytes / peer:,.0f}", *(f"{megabytes / taken:,.0f} ({ratio(peer / taken)})" for taken in times)]


def rows(bench: Bench) -> str:
    """Uses the bench's 1gb, 100mb, key and age.key. Outputs are discarded."""
    bench.run("age-keygen -y age.key > age.pub")
    results = []
    for label, (plain, writing, reading) in FILES.items():
        by_age = f"-e -R age.pub {'-a' if '-a' in writing.split() else ''}"
        results.append([f"{label}, written", *race(bench, plain, f"{by_age} {plain}", f"encrypt {writing} {plain}")])
        bench.run(f"age {by_age} -o theirs {plain}; lanecrypt encrypt -q {writing} {plain} -o ours; sync")
        results.append([f"{label}, read", *race(bench, plain, "-d -i age.key theirs", f"decrypt {reading} ours")])
        bench.run("rm theirs ours")
    bench.run("rm age.pub")
    return table(["MB/s", "`age`", "lanecrypt, one thread", "lanecrypt, all threads"], results)
