"""Orders the operations of S-boxes."""

import random

from allocate import Allocator, Machine, in_memory
from operations import Operation

STEPS = 1500


def fewest_instructions(machine: Machine, operations: list[Operation]) -> list[Operation]:
    """For few registers: moves one operation at a time, and keeps each move that costs no instruction."""
    chance = random.Random(1)
    order = operations
    cost = len(Allocator(machine, order).lines)
    for _ in range(STEPS):
        trial = list(order)
        moved = trial.pop(int(chance.random() * len(trial)))
        first = max((i + 1 for i, other in enumerate(trial) if other.result in moved.sources), default=0)
        last = min((i for i, other in enumerate(trial) if moved.result in other.sources), default=len(trial))
        trial.insert(first + int(chance.random() * (last - first + 1)), moved)
        trial_cost = len(Allocator(machine, trial).lines)
        if trial_cost <= cost:
            order, cost = trial, trial_cost
    return order


def by_depth(operations: list[Operation]) -> list[Operation]:
    """For many registers: each operation as early as its sources allow, so that neighbours don't wait on each other."""
    depth: dict[str, int] = {}
    for operation in operations:
        depth[operation.result] = 1 + max(0 if in_memory(source) else depth[source] for source in operation.sources)
    return sorted(operations, key=lambda operation: depth[operation.result])
