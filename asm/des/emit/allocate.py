"""Gives registers to a list of operations, and writes NASM for them.

When registers run out, the value that is next needed furthest ahead gives up its own (Belady's rule).
"""

from collections import defaultdict, deque
from dataclasses import dataclass

from operations import Operation

NEVER = 1 << 30


@dataclass(frozen=True)
class Machine:
    name: str
    registers: int
    keeps_sources: bool  # three-operand instructions
    broadcasts: bool  # a mask can be a memory operand


def in_memory(value: str) -> bool:
    return "(" in value


def ternary_code(operation: Operation, order: list[int]) -> int:
    """vpternlog's immediate, when the sources are given in this order."""
    code = 0
    for index in range(8):
        bits = {source: index >> (2 - place) & 1 for place, source in enumerate(order)}
        code |= operation.truth[4 * bits[0] + 2 * bits[1] + bits[2]] << index
    return code


class Allocator:
    def __init__(self, machine: Machine, operations: list[Operation]) -> None:
        self.machine = machine
        self.lines: list[str] = []
        self.spill_count = 0
        self.registers: dict[str, int] = {}
        self.spills: dict[str, int] = {}
        self.uses: dict[str, deque[int]] = defaultdict(deque)
        for index, operation in enumerate(operations):
            for source in operation.sources:
                self.uses[source].append(index)
        for operation in operations:
            self.emit(operation)

    def line(self, mnemonic: str, *operands: str) -> None:
        self.lines.append(f"    {mnemonic:<11}{', '.join(operands)}")

    def next_use(self, value: str) -> int:
        return self.uses[value][0] if self.uses[value] else NEVER

    def place(self, value: str) -> str:
        if value in self.registers:
            return f"m{self.registers[value]}"
        if value in self.spills:
            return f"spill({self.spills[value]})"
        return f"every_lane_{value}" if value.startswith("mask") else value

    def free_register(self, keep: tuple[str, ...]) -> int:
        free = set(range(self.machine.registers)) - set(self.registers.values())
        if free:
            return min(free)
        # A value with a copy in memory costs no store, which is worth a few steps of distance.
        victim = max(
            (value for value in self.registers if value not in keep),
            key=lambda value: self.next_use(value) + (6 if in_memory(value) or value in self.spills else 0),
        )
        if not in_memory(victim) and victim not in self.spills:
            self.spills[victim] = min(set(range(len(self.spills) + 1)) - set(self.spills.values()))
            self.spill_count = max(self.spill_count, self.spills[victim] + 1)
            self.line("move", f"spill({self.spills[victim]})", self.place(victim))
        return self.registers.pop(victim)

    def copy(self, value: str, keep: tuple[str, ...]) -> int:
        register = self.free_register(keep)
        if value.startswith("mask"):
            self.line("load_mask", f"m{register}", value[5:-1])
        else:
            self.line("move", f"m{register}", self.place(value))
        return register

    def load(self, value: str, keep: tuple[str, ...]) -> None:
        if value not in self.registers:
            self.registers[value] = self.copy(value, keep)

    def source_order(self, operation: Operation) -> list[int]:
        """The first may be overwritten, and only the last may be in memory."""

        def rank(index: int) -> int:
            value = operation.sources[index]
            if value.startswith("mask"):
                return 4 if self.machine.broadcasts else 1
            if value in self.registers:
                return 2 if self.uses[value] else 0
            return 3

        order = list(range(len(operation.sources)))
        if operation.kind == "andn":
            return order
        order.sort(key=rank)
        # Loading a value straight into the result is cheaper than copying a register for it.
        loaded = [index for index in order[:-1] if rank(index) == 3]
        if loaded and rank(order[0]) == 2:
            order.insert(0, order.pop(order.index(loaded[0])))
        return order

    def emit(self, operation: Operation) -> None:
        keep = operation.sources
        for source in keep:
            self.uses[source].popleft()
        for source in keep:
            if self.uses[source] and len(self.registers) < self.machine.registers - 2:
                self.load(source, keep)
        order = self.source_order(operation)
        first, *others = (keep[index] for index in order)
        for source in others[:-1]:
            self.load(source, keep)
        if others[-1].startswith("mask") and not self.machine.broadcasts:
            self.load(others[-1], keep)

        if first in self.registers and not self.uses[first]:
            result = start = self.registers[first]
        elif first in self.registers and operation.kind != "ternary" and self.machine.keeps_sources:
            start = self.registers[first]
            last_is_free = others[-1] in self.registers and not self.uses[others[-1]]
            result = self.registers[others[-1]] if last_is_free else self.free_register(keep)
        else:
            result = start = self.copy(first, keep)
        places = [self.place(source) for source in others]
        if operation.kind == "ternary":
            self.line("vpternlogd", f"m{result}", *places, f"{ternary_code(operation, order):#04x}")
        else:
            self.line("logic", f"p{operation.kind}", f"m{result}", f"m{start}", *places)

        for source in keep:
            if not self.uses[source]:
                self.registers.pop(source, None)
                self.spills.pop(source, None)
        if operation.store_to:
            self.line("move", operation.store_to, f"m{result}")
        else:
            self.registers[operation.result] = result
