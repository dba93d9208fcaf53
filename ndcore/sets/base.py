"""What a rule is: a way to turn probabilities into sets that grow with one value.

Each class of a row has an entry point, and joins the set once the value passes it. So one sweep scores a rule
at every value, and one calibration serves all rules. A new rule is a subclass in a file of its own, with an
entry in ``RULES``.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Floats, Ints
from ndcore.posteriors.checks import check_proba
from ndcore.sets.beta import NEVER, TIE
from ndcore.sets.blocks import map_blocks
from ndcore.sets.ladder import Ladder

Floors: TypeAlias = ArrayLike | None


@dataclass(frozen=True)
class Rule(ABC):
    """A subclass gives a ``name``, a ``title`` and a ``description``, its ``entries`` and how to ``say`` it.

    ``takes_beta`` marks a rule whose value is β, and ``takes_floors`` one that lets a class have a least
    value of its own. A comparison finds the value for ``tuned_for``, "recall" or "f1", unless it is
    ``given``. ``in_order`` marks one that answers with intervals. No answer has more than ``max_size``
    classes.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str]
    takes_beta: ClassVar[bool] = False
    takes_floors: ClassVar[bool] = False
    tuned_for: ClassVar[str] = "recall"
    in_order: ClassVar[bool] = False
    max_size: int | None = field(default=None, kw_only=True)

    @abstractmethod
    def entries(self, proba: Floats) -> Floats:
        """Each class's entry point, for rows that sum to 1: −∞ if it is always in, and NEVER if never."""

    @abstractmethod
    def say(self, value: float) -> str:
        """The rule at this value, as a phrase."""

    def given(self, beta: float, top: int) -> float | None:
        """The value that follows from a comparison's settings, or None if it is found on other rows."""
        return None

    def variants(self, seed: int) -> list[Self]:
        """The rule with each of the settings that are worth trying, the usual ones first."""
        return [self]

    def limit(self, value: ArrayLike) -> Floats:
        """A value on the scale of the entry points. A class is in the set when its entry point is below."""
        return np.asarray(value, dtype=np.float64)

    def beyond(self, entry: Floats) -> Floats:
        """A value just large enough to take in a class with this entry point."""
        return np.where(entry < NEVER, np.maximum(entry + TIE, 0), np.inf)

    def ladder(self, proba: Floats, floors: Floors = None) -> Ladder:
        """Each row's answers from the shortest to the longest. A floor may let a class in from the start."""
        points = self.entries(proba)
        if floors is not None:
            points = np.where(points < self.limit(floors), -np.inf, points)
        return Ladder(points, proba, self.max_size)

    def growth(self, block: Floats, first_row: int) -> Floats:
        """The ladder's ``entries`` for a block of rows that have not been checked."""
        return self.ladder(check_proba(block, first_row)).entries

    def steps(
        self, block: Floats, first_row: int, y: Ints, floors: Floors, limit: float
    ) -> tuple[Floats, Bools]:
        """The same, and whether each answer holds ``y``. Sizes past ``limit`` may be left out."""
        ladder = self.ladder(check_proba(block, first_row), floors)
        return ladder.entries, ladder.holds(y)

    def sets(self, proba: Floats, value: float, floors: Floors = None) -> Bools:
        """Each row's answer at one value."""

        def of_block(rows: slice) -> Bools:
            return self.ladder(check_proba(proba[rows], rows.start), floors).at(self.limit(value))

        return np.vstack(list(map_blocks(of_block, proba.shape)))

    def covering(self, proba: Floats, y: Ints, floors: Floors = None) -> Floats:
        """For each row, a value from which its answer holds the true class. These are what is calibrated."""

        def of_block(rows: slice) -> Floats:
            return self.beyond(self.ladder(check_proba(proba[rows], rows.start), floors).entry_of(y[rows]))

        return np.concatenate(list(map_blocks(of_block, proba.shape)))

    def values(self, proba: Floats, count: int = 80) -> Floats:
        """Values from the shortest answers up to the longest finite one, closest where answers are short."""
        entries = self.growth(proba, 0)
        passed = np.append(-np.inf, np.sort(entries[(entries > -np.inf) & (entries < NEVER)]))
        # Each entry point that is passed adds the same to the mean size.
        steps = np.geomspace(len(proba), len(proba) + len(passed) - 1, count) - len(proba)
        return np.unique(self.beyond(passed[steps.round().astype(np.intp)]))

    def searched(self, proba: Floats, y: Ints) -> Floats:
        """The values among which to look for the best score."""
        return self.values(proba)


def by_column(proba: Floats, ranked_entries: Floats, top_always: bool = True) -> Floats:
    """Entry points by column, given those of the falling probabilities. Ties rank in column order."""
    entries, order = np.empty(proba.shape), np.argsort(-proba, axis=1, kind="stable")
    np.put_along_axis(entries, order, ranked_entries, axis=1)
    if top_always:
        np.put_along_axis(entries, order[:, :1], -np.inf, axis=1)
    return entries
