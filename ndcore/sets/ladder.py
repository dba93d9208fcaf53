"""Each row's answer at every size, for pictures that follow β."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Bools, Floats
from ndcore.sets.decision import Decision
from ndcore.sets.fbeta import column_entries
from ndcore.sets.intervals import best_intervals


@dataclass(frozen=True)
class Ladder:
    """As (sizes, rows), the β² past which a row's answer has each size; ``members(size)`` gives it."""

    entries: Floats
    members: Callable[[int], Bools]


def answer_ladder(proba: Floats, decision: Decision) -> Ladder:
    """The answers with this decision's floors or intervals, whatever its β."""
    if decision.ordinal:
        intervals = best_intervals(proba)
        return Ladder(intervals.entries, lambda size: intervals.of_length(np.full(len(proba), size)))
    entries = column_entries(proba, decision.floors)
    rank = np.argsort(np.argsort(entries, axis=1, kind="stable"), axis=1)
    return Ladder(np.sort(entries, axis=1).T, lambda size: rank < size)
