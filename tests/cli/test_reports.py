"""The commands that only print: help, list, selftest, speed and inspect."""

import json
import os
import re

from conftest import KEY, refusal, run, write


def report(*args):
    return json.loads(run(*args, "--json").stdout)


def test_help_shows_both_forms_and_version_a_number():
    text = run("--help").stdout.decode()
    assert "encrypt report.pdf" in text and "--raw -c 3des -m cbc -k" in text
    assert run("help", "speed").stdout == run("speed", "-h").stdout != text.encode()
    assert re.fullmatch(rb"lanecrypt \d+\.\d+\.\d+\n", run("--version").stdout)


def test_mistakes_in_the_command_are_usage_errors():
    assert "no command" in refusal(status=2)
    assert "did you mean 'encrypt'" in refusal("encrpyt", status=2)
    assert "doesn't take --offset" in refusal("encrypt", "--offset", "1", status=2)
    assert "--cipher needs a value" in refusal("encrypt", "-c", status=2)
    assert "--cipher is given more than once" in refusal("encrypt", "-c", "idea", "-c", "des", status=2)
    assert "takes no files" in refusal("keygen", "my.key", status=2)


def test_selftest_passes_and_names_each_kernel_that_it_skipped():
    kernels = report("list", "--isa", "sse2")["kernels"]
    lines = run("selftest", "--isa", "sse2").stdout.decode().splitlines()
    for kernel in kernels:
        verdict = "ok" if kernel["available"] else "skipped"
        assert any(line.split(":")[0].split() == [verdict, kernel["cipher"], "on", kernel["name"]] for line in lines)


def test_list_leads_with_what_is_fit_for_new_data_and_gives_each_old_cipher_a_line():
    text = run("list").stdout.decode()
    new, old = text.split("For reading old data")
    assert "aes-256" in new.splitlines()[0] and "Formats" in new and len(text.splitlines()) < 100
    standing = dict(re.findall(r"^  ([^ /]+).*? (legacy|broken)\b", old, re.MULTILINE))
    for cipher in report("list")["ciphers"]:
        assert standing.get(cipher["name"], "sound") == cipher["standing"]
        assert cipher["standing"] != "sound" or cipher["name"] in new.split()


def test_list_says_which_kernels_are_constant_time():
    timing = {kernel["name"]: kernel["constant_time"] for kernel in report("list")["kernels"]}
    assert timing["des-bitsliced-portable-64"] and not timing["des-table-portable"]
    assert all(name.encode() in run("list", "-v").stdout for name in list(timing)[:3])


def test_speed_has_a_row_for_each_mode_and_direction():
    rows = report("speed", "-c", "3des")
    assert [(row["mode"], row["direction"]) for row in rows] == [
        (mode, way) for mode in ("ecb", "cbc", "ctr", "icbc", "cfb", "ofb") for way in ("encrypt", "decrypt")
    ]
    assert all(set(row) == {"cipher", "mode", "direction", "kernel", "lanes", "mb_per_s"} for row in rows)
    assert all(row["cipher"] == "3des" and row["mb_per_s"] > 0 for row in rows)
    assert rows[2]["lanes"] == 1 and rows[3]["lanes"] >= 64
    assert b"Mbit/s" in run("speed", "-c", "idea", "-m", "cfb8").stdout


def test_all_kernels_times_every_kernel_that_runs_here():
    available = {k["name"] for k in report("list")["kernels"] if k["cipher"] == "idea" and k["available"]}
    assert {row["kernel"] for row in report("speed", "-c", "idea", "--all-kernels")} == available
    assert "idea-diminished-one" in available


def test_the_survey_table_has_every_primitive():
    rows = report("speed", "--table")
    assert len(rows) == 25 and all(row["sequential_mb_per_s"] > 0 for row in rows)
    assert next(row for row in rows if row["name"] == "des")["pentium_cycles_per_byte"] == 340 / 8


def test_inspect_gives_valid_json_for_any_file_name():
    name = os.fsdecode(b'odd "\n\xff.lnc')
    write(name, run("encrypt", "-K", KEY, "-c", "rc5-64/24", "-m", "icbc").stdout)
    [facts] = report("inspect", name)
    assert (facts["file"], facts["cipher"], facts["mode"]) == ('odd "\n\ufffd.lnc', "rc5-64/24", "icbc")
    assert "not a lanecrypt file" in refusal("inspect", write("notes", "plain text"), status=1)
