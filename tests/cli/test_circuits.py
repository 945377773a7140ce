"""The S-box circuits are data, so they are checked like data."""

import sys

import pytest
from conftest import ROOT

sys.path.insert(0, str(ROOT / "asm" / "des" / "emit"))
import circuits


@pytest.mark.parametrize(("family", "most_gates"), [("two_input", 56), ("three_input", 25)])
def test_the_circuits_are_right_on_all_64_inputs_and_small(family, most_gates):
    assert sum(len(circuit.gates) for circuit in circuits.read_circuits(family)) <= 8 * most_gates


def test_a_wrong_gate_is_noticed():
    text = (circuits.DES_FOLDER / "circuits" / "three_input.txt").read_text()
    start = text.index("gate 6 ") + len("gate 6 ")
    with pytest.raises(ValueError, match="S1 is wrong"):
        circuits.parse_circuits(text[:start] + "00000000" + text[start + 8 :])
