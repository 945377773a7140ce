"""Runs the commands of docs/recipes.md, other than those that need another host."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import KEY, PROGRAM, noise, run, write
from shipped import code_blocks, tool


def recipe(marker):
    """Runs the one block that holds `marker`."""
    (script,) = [block for block in code_blocks("recipes.md", "sh") if marker in block]
    if "parallel" in script and shutil.which("parallel") is None:
        pytest.skip("GNU parallel isn't installed")
    env = {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}", "HOME": os.getcwd(), "PARALLEL": ""}
    return tool("bash", "-ec", script, env=env)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def photos():
    Path("photos/old ones").mkdir(parents=True)
    for number, name in enumerate(["a.jpg", "it's b.jpg", "old ones/c.jpg"]):
        write(f"photos/{name}", noise(70000 * number, number))
    return contents("photos")


@pytest.fixture
def disk():
    write("backup.key", KEY)
    data = noise((5 << 20) + 12345)
    run("encrypt", "-k", "backup.key", write("disk.img", data))
    os.remove("disk.img")
    return data


def test_a_backup_is_restored(photos):
    recipe("tar -cz")
    recipe("mkdir restored")
    assert contents("restored/photos") == photos
    old_key = Path("backup.key").read_text()
    recipe("passwd")
    run("verify", "-k", "new.key", "photos.tar.lnc")
    run("verify", "-K", old_key, "photos.tar.lnc", status=4)


@pytest.mark.parametrize("marker", ["-exec", "parallel -0"])
def test_many_files(photos, marker):
    write("backup.key", KEY)
    recipe(marker)
    for name, data in photos.items():
        assert run("decrypt", "-K", KEY, f"photos/{name}.lnc", "-o", "-").stdout == data


def test_one_file_by_ranges(disk):
    recipe("seq 0")
    assert Path("disk.img").read_bytes() == disk


@pytest.mark.parametrize("kept", [3 << 20, 160 + 64 * (65536 + 16)])
def test_ranges_notice_truncation(disk, kept):
    os.truncate("disk.img.lnc", kept)
    with pytest.raises(AssertionError, match="truncated"):
        recipe("seq 0")
    assert not Path("disk.img").exists()
