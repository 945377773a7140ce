"""Reads the DES tables and the S-box circuits, and checks each circuit on all 64 inputs."""

import re
from dataclasses import dataclass
from pathlib import Path

DES_FOLDER = Path(__file__).resolve().parents[1]
CORE_FOLDER = DES_FOLDER.parents[1] / "core" / "ciphers" / "des"


def standard_table(name: str) -> list[int]:
    text = (CORE_FOLDER / "tables.hpp").read_text()
    body = text.split(f"> {name}{{", 1)[1].split("};", 1)[0]
    return [int(number) for number in re.findall(r"\d+", body)]


IP, E, P, S = (standard_table(name) for name in ("IP", "E", "P", "S"))


@dataclass(frozen=True)
class Gate:
    """Signals 0 to 5 are the inputs. `truth` lists the output for operands counting up from all zeros."""

    signal: int
    truth: tuple[int, ...]
    operands: tuple[int, ...]


@dataclass(frozen=True)
class Circuit:
    gates: list[Gate]
    outputs: list[int]
    complemented: list[int]


def substitute(box: int, bits: int) -> int:
    return S[64 * box + 16 * (bits >> 4 & 2 | bits & 1) + (bits >> 1 & 15)]


def complemented_outputs(box: int, gates: list[Gate], outputs: list[int]) -> list[int]:
    """Fails unless each output is the S-box's bit on every input, or its complement on every input."""
    differences = set()
    for bits in range(64):
        values = {signal: bits >> (5 - signal) & 1 for signal in range(6)}
        for gate in gates:
            values[gate.signal] = gate.truth[int("".join(str(values[operand]) for operand in gate.operands), 2)]
        differences.add(tuple(values[out] ^ (substitute(box, bits) >> (3 - i) & 1) for i, out in enumerate(outputs)))
    if len(differences) != 1:
        raise ValueError(f"the circuit of S{box + 1} is wrong")
    return list(differences.pop())


def parse_circuits(text: str) -> list[Circuit]:
    circuits: list[Circuit] = []
    gates: list[Gate] = []
    for kind, *fields in (line.split() for line in text.splitlines() if line and not line.startswith("#")):
        if kind == "gate":
            gates.append(Gate(int(fields[0]), tuple(map(int, fields[1])), tuple(map(int, fields[2:]))))
        else:
            outputs = list(map(int, fields))
            circuits.append(Circuit(gates, outputs, complemented_outputs(len(circuits), gates, outputs)))
            gates = []
    if len(circuits) != 8:
        raise ValueError(f"there are {len(circuits)} circuits, not 8")
    return circuits


def read_circuits(family: str) -> list[Circuit]:
    return parse_circuits((DES_FOLDER / "circuits" / f"{family}.txt").read_text())
