"""Orders the operations of S-boxes."""

import random

from allocate import Allocator, Machine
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


def latest_levels(operations: list[Operation]) -> dict[str, int]:
    """When each result is due, if every output is to be stored as early as it can be."""
    earliest: dict[str, int] = {}
    for operation in operations:
        earliest[operation.result] = 1 + max(earliest.get(source, 0) for source in operation.sources)
    latest: dict[str, int] = {}
    for operation in reversed(operations):
        due = [latest[user.result] - 1 for user in operations if operation.result in user.sources]
        latest[operation.result] = min(due, default=earliest[operation.result])
    return latest


def staggered(boxes: list[list[Operation]], overlap: float) -> list[Operation]:
    """A circuit is a long chain, so this keeps `overlap` S-boxes going at once, each at a different point.

    Every operation comes as late as it can, which needs the fewest registers.
    """
    timed: list[tuple[float, Operation]] = []
    start = 0.0
    for operations in boxes:
        levels = latest_levels(operations)
        timed += [(start + levels[operation.result], operation) for operation in operations]
        start += max(levels.values()) / overlap
    return [operation for _, operation in sorted(timed, key=lambda pair: pair[0])]
