"""Runs the commands of the README, the manual and docs/recipes.md."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import CHEAP_KDF, KEY, PROGRAM, ROOT, noise, run, write
from faults import fault
from hosts import hosts  # noqa: F401
from shipped import code_blocks, tool
from test_terminal import Terminal
from trees import attributes, contents, plant, report, varied

PATH = f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"


def recipe(marker, status=0, **env):
    """Runs the one block that holds `marker`, and returns its messages."""
    (script,) = [block for block in code_blocks("recipes.md", "sh") if marker in block]
    for program in ("parallel", "jq"):
        if program in script and shutil.which(program) is None:
            pytest.skip(f"{program} isn't installed")
    env = {**os.environ, "PATH": PATH, "HOME": os.getcwd(), "PARALLEL": "", **env}
    done = subprocess.run(
        ["bash", "-ec", script], env=env, capture_output=True, text=True, errors="replace", timeout=200, check=False
    )
    assert done.returncode == status or (status is None and done.returncode != 0), done.stderr
    return done.stdout + done.stderr


def interrupted(marker, call):
    """Kills a recipe at the third such call, and runs it again."""
    recipe(marker, status=None, **fault(3, FAULT_WIDE="1", FAULT_ONLY=call, FAULT_KILL="1"))
    return recipe(marker)


def opened(folder, *secret):
    run("decrypt", *secret, "--recursive", folder, "--output-dir", "opened")
    return contents(Path("opened", Path(folder).name))


@pytest.fixture
def photos():
    recipe("keygen -o backup.key")
    return varied("photos")


@pytest.fixture
def disk():
    write("backup.key", KEY)
    data = noise((5 << 20) + 12345)
    run("encrypt", "-k", "backup.key", write("disk.img", data))
    os.remove("disk.img")
    return data


def test_a_killed_backup_is_resumed_and_restored(photos):
    before = attributes("photos")
    assert "2 skipped" in interrupted("photos --output-dir backup", "link")
    recipe("--output-dir restored")
    assert contents("restored/photos") == photos and attributes("restored/photos") == before


def test_an_archive_is_restored(photos):
    recipe("mkdir unpacked")
    assert contents("unpacked/photos") == photos


def other_tools_files(folder, name, word):
    """The same text from each tool, under one passphrase."""
    text = f"The minutes of the {name} meeting.\n" * 20
    plant(folder, {f"{name}{number}": text for number in range(4)})
    write(f"{name}.txt", word + "\n")
    first, second, third, fourth = (f"{folder}/{name}{number}" for number in range(4))
    os.makedirs("gnupg", 0o700, exist_ok=True)
    gpg = ("gpg", "--homedir", "gnupg", "--batch", "--pinentry-mode", "loopback", "--s2k-count", 1024)
    tool("openssl", "enc", "-des3", "-md", "md5", "-k", word, "-in", first, "-out", f"{first}.enc")
    tool(*gpg, "--passphrase", word, "-c", second)
    tool("gpgconf", "--homedir", "gnupg", "--kill", "all")
    tool("mcrypt", "-q", "-k", word, "-a", "blowfish", third)
    run("encrypt", "--passphrase-file", f"{name}.txt", *CHEAP_KDF, fourth)
    for path in (first, second, third, fourth):
        os.remove(path)
    return {
        str(Path(path).relative_to(Path(folder).parts[0])): text.encode() for path in (first, second, third, fourth)
    }


@pytest.fixture
def share():
    files = other_tools_files("share/1998", "first", "one word") | other_tools_files("share/2003", "second", "another")
    recipe("> team.pub")
    return files


def test_a_mixed_archive_is_moved_and_proved(share):
    write("known.txt", "wrong\none word\nanother\n")
    assert "8 files: 8 done" in recipe("before.jsonl").splitlines()[-1]
    rows = report("moved.jsonl").values()
    assert {row["format"] for row in rows} == {"openssl", "openpgp", "mcrypt", "sealed"}
    assert [row["secret"] for row in rows] == ["known.txt:2"] * 4 + ["known.txt:3"] * 4
    assert opened("new/share", "-i", "me.txt") == share


def test_a_passphrase_that_turns_up_later_finishes_the_move(share):
    write("known.txt", "one word\n")
    assert "4 done, 0 skipped, 4 failed" in recipe("moved.jsonl --skip-existing", status=None)
    assert recipe("jq -r").count("share/2003/second") == 4
    write("known.txt", "one word\nanother\n")
    assert "4 done, 4 skipped" in recipe("moved.jsonl --skip-existing")
    assert opened("new/share", "-i", "me.txt") == share


@pytest.mark.heavy
def test_a_backup_through_ssh(photos, hosts):  # noqa: F811
    recipe("ssh vault", PATH=f"{hosts}:{PATH}")
    assert contents("fetched/photos") == photos and list(contents("hosts/vault")) == ["photos.tar.lnc"]


@pytest.mark.heavy
def test_a_migration_on_two_hosts(share, hosts):  # noqa: F811
    write("known.txt", "one word\nanother\n")
    recipe("node1,node2", PATH=f"{hosts}:{PATH}")
    assert [row["status"] for row in report("moved.jsonl").values()] == ["done"] * 8
    assert all(len(contents(f"hosts/{name}/new")) == 4 for name in ("node1", "node2"))
    assert opened("new/share", "-i", "me.txt") == share


def test_a_folder_is_encrypted_in_place(photos):
    interrupted("photos -k backup.key --preserve --remove-input", "unlink")
    assert set(contents("photos")) == {f"{name}.lnc" for name in photos}
    assert opened("photos", "-k", "backup.key") == photos


def test_a_tree_gets_a_new_passphrase(photos):
    recipe("photos --output-dir backup")
    write("new.txt", "new words\n")
    assert "it has the new secret: 2" in interrupted("lanecrypt passwd", "rename")
    assert opened("backup/photos", "--passphrase-file", "new.txt") == photos


def test_a_leaked_key_is_replaced(photos):
    recipe("photos --output-dir backup")
    old = Path("backup/photos/a/b/c/long.lnc").read_bytes()
    recipe("keygen -o new.key")
    assert opened("backup/photos", "-k", "new.key") == photos
    spliced = old[:160] + Path("backup/photos/a/b/c/long.lnc").read_bytes()[160:]
    assert run("decrypt", "-k", "backup.key", given=spliced, status=1).stdout == b""


def test_a_damaged_file_is_salvaged(disk):
    damaged = bytearray(Path("disk.img.lnc").read_bytes())
    damaged[1000] ^= 1
    write("disk.img.lnc", damaged)
    assert "0 to 65535" in recipe("--salvage", status=1)
    assert Path("disk.img").read_bytes() == bytes(65536) + disk[65536:]


def test_many_files_through_gnu_parallel(photos):
    recipe("parallel -0")
    assert opened("photos", "-k", "backup.key") == photos


def test_one_file_by_ranges(disk):
    recipe("seq 0")
    assert Path("disk.img").read_bytes() == disk


@pytest.mark.parametrize("kept", [3 << 20, 160 + 64 * (65536 + 16)])
def test_ranges_notice_truncation(disk, kept):
    os.truncate("disk.img.lnc", kept)
    recipe("seq 0", status=None)
    assert not Path("disk.img").exists()


@pytest.mark.heavy
@pytest.mark.parametrize("page", ["README.md", "man/parts/results.md"])
def test_the_examples_run_on_a_terminal(page):
    text = "A line of an old file.\n" * 30
    plant(".", {"report.pdf": text, "dump.sql": text, "photos/a.jpg": text})
    other_tools_files("archive", "old", "word")
    os.remove("archive/old3.lnc")
    plant(".", {"export.csv": "id,card\n1,\n", "known.txt": "word\n"})
    shutil.copy("archive/old0.enc", "backup.enc")
    blocks = re.findall(r"^```sh\n(.*?)^```$", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    script = "".join(block for block in blocks if "lanecrypt " in block)
    terminal = Terminal("-eo", "pipefail", "-c", f"PATH={PATH}\n{script}", program="bash")
    while terminal.process.poll() is None:
        if terminal.read(0.05) and terminal.screen.endswith(b": ") and b"assphrase" in terminal.screen.splitlines()[-1]:
            os.write(terminal.master, b"word\n")
    assert terminal.finish() == 0, terminal.screen
    assert Path("copy.pdf").read_text() == Path("restored.sql").read_text() == text
    assert Path("backup.tar").read_text().startswith("The minutes")
