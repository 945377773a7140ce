"""What --salvage gets out of a damaged sealed file."""

import random
from pathlib import Path

import pytest
from conftest import KEY, listing, noise, refusal, run, write
from trees import report

HEADER, CHUNK, TAG = 160, 65536, 16
PLAIN = noise(20 * CHUNK + 1000)


def stored_at(chunk):
    return HEADER + chunk * (CHUNK + TAG)


def without(chunks):
    plain = bytearray(PLAIN)
    for chunk in chunks:
        plain[chunk * CHUNK : (chunk + 1) * CHUNK] = bytes(CHUNK)
    return bytes(plain)


def sealed(*options):
    return bytearray(run("encrypt", "-K", KEY, *options, given=PLAIN).stdout)


def salvaged(damaged, *options, status=1):
    return run("decrypt", "-K", KEY, "--salvage", *options, given=bytes(damaged), status=status)


@pytest.mark.parametrize("options", [(), ("-c", "3des", "-m", "cbc"), ("-c", "idea", "-m", "icbc")])
def test_only_the_damaged_chunks_are_lost_and_they_are_listed(options):
    damaged = sealed(*options)
    damaged[stored_at(2) + 5] ^= 1
    damaged[stored_at(8) - 2048 : stored_at(8) + 2048] = bytes(4096)
    done = salvaged(damaged[: stored_at(18) + 116])
    assert done.stdout == without([2, 7, 8])[: 18 * CHUNK] + bytes(100)
    for first, end in [(2 * CHUNK, 3 * CHUNK), (7 * CHUNK, 9 * CHUNK), (18 * CHUNK, 18 * CHUNK + 100)]:
        assert f"{first} to {end - 1}" in done.messages
    assert "cut off" in done.messages


@pytest.mark.parametrize("seed", range(4))
def test_random_damage_costs_the_same_on_any_number_of_threads(seed):
    chance = random.Random(seed)
    chunks = chance.sample(range(20), 5 * seed + 1)
    damaged = sealed()
    for chunk in chunks:
        damaged[stored_at(chunk) + chance.randrange(CHUNK + TAG)] ^= 1 << chance.randrange(8)
    one, four = (salvaged(damaged, "-j", threads) for threads in (1, 4))
    assert one.stdout == four.stdout == without(chunks) and one.messages == four.messages


def test_a_whole_file_is_status_0():
    assert salvaged(sealed(), status=0).stdout == PLAIN


def test_a_cut_between_chunks_and_an_addition_are_told_apart():
    cut = salvaged(sealed()[: stored_at(3)])
    assert cut.stdout == PLAIN[: 3 * CHUNK] and f"cut off after byte {3 * CHUNK - 1}" in cut.messages
    longer = salvaged(sealed() + b"junk")
    assert longer.stdout == PLAIN and "other data follows" in longer.messages


@pytest.mark.parametrize("options", [(), ("-c", "3des", "-m", "cbc")])
@pytest.mark.parametrize("lost", [[], [19]])
def test_the_zeros_of_dd_conv_sync_cost_nothing(options, lost):
    damaged = sealed(*options)
    for chunk in lost:
        damaged[stored_at(chunk) : stored_at(chunk) + 512] = bytes(512)
    done = salvaged(damaged + bytes(-len(damaged) % (1 << 20)))
    assert done.stdout == without(lost) and "other data follows" in done.messages


def test_a_stray_character_in_armour_costs_nothing_before_it():
    text = sealed("-a")
    at = len(text) * 3 // 4
    assert salvaged(text[:at] + b"*" + text[at:]).stdout[: 14 * CHUNK] == PLAIN[: 14 * CHUNK]


def test_the_error_suggests_it_and_then_a_file_is_kept():
    damaged = sealed()
    damaged[stored_at(1)] ^= 1
    write("x.lnc", damaged)
    assert "--salvage" in refusal("decrypt", "-K", KEY, "x.lnc", status=1)
    run("decrypt", "-K", KEY, "x.lnc", "--salvage", "--report", "report", status=1)
    row = report()["x.lnc"]
    assert Path("x").read_bytes() == without([1])
    assert (row["status"], row["output"], row["authenticated"]) == ("failed", "x", False)
    run("convert", "-K", KEY, "--new-key", KEY, "--salvage", "x.lnc", "-o", "y.lnc", status=1)
    assert run("decrypt", "-K", KEY, "y.lnc", "-o", "-").stdout == without([1])


def test_nothing_is_written_with_a_wrong_key_or_a_damaged_header():
    refusal("decrypt", "-K", KEY[::-1], "--salvage", write("x.lnc", sealed()), status=4)
    damaged = sealed()
    damaged[90] ^= 1
    refusal("decrypt", "-K", KEY, "--salvage", write("x.lnc", damaged), status=1)
    assert listing() == ["x.lnc"]
