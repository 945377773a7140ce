"""CMS messages, beside openssl."""

from markdown import ratio, table
from processes import MB, Bench

WRITE = "openssl smime -encrypt -binary -des3 -stream -outform DER"
OURS = "lanecrypt decrypt -q -i cms.key -o /dev/null"


def write_sparse(bench: Bench, name: str, size: int) -> None:
    """A real message with `size` zero bytes in front of its ciphertext. CBC recovers, so its padding still holds."""
    bench.run(f"{WRITE} -in 1kb -out {name} cms.crt")
    message = (bench.folder / name).read_bytes()
    content = message.index(b"\xa0\x80\x04", message.index(bytes.fromhex("2a864886f70d0307")) + 18) + 2
    with (bench.folder / name).open("wb") as file:
        file.write(message[:content] + b"\x04\x88" + size.to_bytes(8, "big"))
        file.seek(size, 1)
        file.write(message[content:])


def rows(bench: Bench) -> str:
    """Uses the bench's 100mb and 1kb. Outputs are discarded."""
    bench.run("openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=cms -keyout cms.key -out cms.crt 2> /dev/null")
    bench.run(f"{WRITE} -in 100mb -out 100mb.p7m cms.crt; sync")
    theirs = "openssl smime -decrypt -binary -inform DER -inkey cms.key -in 100mb.p7m"
    peer, *times = bench.best([theirs, f"{OURS} -j 1 100mb.p7m", f"{OURS} 100mb.p7m"], turns=min(bench.turns, 2))
    megabytes = (bench.folder / "100mb").stat().st_size / MB
    speeds = [
        f"{megabytes / peer:,.0f}",
        *(f"{megabytes / seconds:,.0f} ({ratio(peer / seconds)})" for seconds in times),
    ]
    write_sparse(bench, "5gb.p7m", (50 if bench.quick else 5000) * MB)
    peaks = {
        "100 MB": [bench.peak_mib(theirs), *(bench.peak_mib(f"{OURS} {jobs} 100mb.p7m") for jobs in ("-j 1", ""))],
        "5 GB": ["-", "-", bench.peak_mib(f"{OURS} 5gb.p7m")],
    }
    bench.run("rm cms.key cms.crt 100mb.p7m 5gb.p7m")
    results = [["MB/s at 100 MB", *speeds], *([f"memory at {size}", *cells] for size, cells in peaks.items())]
    return table(["CMS, Triple DES", "`openssl smime`", "one thread", "all threads"], results)
