"""One round of bitsliced DES as a list of operations on named values.

A value that starts in memory is named by its place: read(SLOT), written(SLOT) or mask(INDEX).
core/ciphers/des/bitsliced.hpp explains the slots and the masks.
"""

from dataclasses import dataclass

from circuits import IP, Circuit, E, P

BOX_IN_BYTE = [7, 5, 3, 1, 6, 4, 2, 0]
XOR3 = (0, 1, 1, 0, 1, 0, 0, 1)


@dataclass(frozen=True)
class Operation:
    """`kind` is and, or, xor, andn (which complements its first source) or ternary."""

    kind: str
    result: str
    sources: tuple[str, ...]
    truth: tuple[int, ...] = ()
    store_to: str = ""


def slot(bit: int) -> int:
    """Where bit 1 to 32 of a half lies, from the start of that half."""
    return (IP[bit - 1] - 1) ^ 7


def fed_bit(box: int, output: int) -> int:
    return P.index(4 * box + output + 1) + 1


def keyed_inputs(box: int) -> tuple[list[Operation], dict[int, str]]:
    names = {i: f"read({slot(E[6 * box + i])})" for i in range(6)}
    byte = BOX_IN_BYTE.index(box)
    operations = []
    for signal, index in ((5, 32 + byte % 4 + 8 * (byte // 4)), (0, 36 + byte % 4 + 8 * (byte // 4))):
        operations.append(Operation("xor", f"s{box + 1}_{signal}", (names[signal], f"mask({index})")))
        names[signal] = operations[-1].result
    return operations, names


def plain_gate(truth: tuple[int, ...], result: str, a: str, b: str) -> tuple[Operation, int]:
    """The instruction that gives this truth table or its complement, and 1 for the complement."""
    if sum(truth) == 2:
        if truth[0] != truth[3]:
            raise ValueError(f"gate {result} ignores an operand")
        return Operation("xor", result, (a, b)), truth[0]
    odd_value = int(sum(truth) == 1)
    kind, sources = [("or", (a, b)), ("andn", (a, b)), ("andn", (b, a)), ("and", (a, b))][truth.index(odd_value)]
    return Operation(kind, result, sources), odd_value ^ (kind != "or")


def two_input_box(box: int, circuit: Circuit) -> tuple[list[Operation], list[int]]:
    """No NOT is ever needed: a signal may be held complemented, and the masks put the outputs right."""
    operations, names = keyed_inputs(box)
    flipped = dict.fromkeys(range(6), 0)
    for gate in circuit.gates:
        a, b = gate.operands
        truth = tuple(gate.truth[index ^ (2 * flipped[a] + flipped[b])] for index in range(4))
        names[gate.signal] = f"s{box + 1}_{gate.signal}"
        operation, flipped[gate.signal] = plain_gate(truth, names[gate.signal], names[a], names[b])
        operations.append(operation)
    for i, signal in enumerate(circuit.outputs):
        bit = fed_bit(box, i)
        place = f"written({slot(bit)})"
        operations.append(Operation("xor", f"old_{bit}", (f"mask({32 - bit})", place)))
        operations.append(Operation("xor", f"new_{bit}", (f"old_{bit}", names[signal]), store_to=place))
    return operations, [flipped[signal] ^ circuit.complemented[i] for i, signal in enumerate(circuit.outputs)]


def three_input_box(box: int, circuit: Circuit, flipped_by_masks: list[int]) -> list[Operation]:
    """Follows the two-input circuit's complements, so that one key schedule serves both."""
    operations, names = keyed_inputs(box)
    for gate in circuit.gates:
        names[gate.signal] = f"s{box + 1}_{gate.signal}"
        operations.append(Operation("ternary", names[gate.signal], tuple(names[o] for o in gate.operands), gate.truth))
    for i, signal in enumerate(circuit.outputs):
        bit = fed_bit(box, i)
        place = f"written({slot(bit)})"
        truth = tuple(value ^ circuit.complemented[i] ^ flipped_by_masks[i] for value in XOR3)
        operations.append(Operation("ternary", f"new_{bit}", (place, names[signal], f"mask({32 - bit})"), truth, place))
    return operations
