"""The best interval of ordered classes (Alonso, del Coz and others 2008), for every β at once."""

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.posteriors.checks import check_proba
from ndcore.sets.base import Floors
from ndcore.sets.beta import NEVER
from ndcore.sets.beta_rule import BetaRule
from ndcore.sets.blocks import map_blocks
from ndcore.sets.ladder import Ladder


class Intervals(BetaRule):
    """The run of consecutive classes with the best expected Fβ."""

    name, title, in_order = "intervals", "Fβ intervals", True
    description = "The interval of ordered classes with the best expected Fβ."

    def entries(self, proba: Floats) -> Floats:
        ladder = self.ladder(proba)
        return np.column_stack([ladder.entry_of(np.full(len(proba), j)) for j in range(proba.shape[1])])

    def say(self, value: float) -> str:
        return f"intervals at {super().say(value)}"

    def ladder(self, proba: Floats, floors: Floors = None) -> Ladder:
        return IntervalLadder(*_best_intervals(proba, self.max_size or proba.shape[1]))


class IntervalLadder(Ladder):
    """An interval may lose a class as β grows, but its length never falls."""

    def __init__(self, starts: Ints, entries: Floats) -> None:
        self._starts, self.entries = starts, entries

    def take(self, rows: slice | Ints | Bools) -> "IntervalLadder":
        return IntervalLadder(self._starts[:, rows], self.entries[:, rows])

    def members(self, size: Ints | int) -> Bools:
        start = self._starts[size - 1, np.arange(self._starts.shape[1])]
        offset = np.arange(len(self._starts)) - start[:, None]
        return (offset >= 0) & (offset < np.reshape(size, (-1, 1)))

    def holds(self, y: Ints) -> Bools:
        return (self._starts <= y) & (y <= self._starts + np.arange(len(self._starts))[:, None])

    def entry_of(self, y: Ints) -> Floats:
        """The end of the last answer that lacks the class. A length that is skipped does not count."""
        lacks = ~self.holds(y)[:-1] & (self.entries[1:] > self.entries[:-1])
        return self.entries[1:].max(axis=0, where=lacks, initial=-np.inf)

    def at(self, limit: Floats) -> Bools:
        return self.members((self.entries < limit).sum(axis=0))


def interval_ladder(proba: Floats, max_size: int | None) -> IntervalLadder:
    """The intervals of a whole table. They are worth keeping: their time grows with the classes squared."""

    def of_block(rows: slice) -> tuple[Ints, Floats]:
        return _best_intervals(check_proba(proba[rows], rows.start), max_size or proba.shape[1])

    starts, entries = zip(*map_blocks(of_block, proba.shape), strict=True)
    return IntervalLadder(np.hstack(starts), np.hstack(entries))


def _best_intervals(block: Floats, longest: int) -> tuple[Ints, Floats]:
    """As (lengths, rows): where the best interval of each length starts, and the β² at which it takes over.

    Every interval up to the ``longest`` is searched. Ties go to the shorter interval, then to the earlier
    one.
    """
    p = np.array(block.T, dtype=np.float64, order="C")
    k = len(p)
    starts = np.empty(p.shape, dtype=np.int32)
    mass = np.empty_like(p)
    windows = p
    for extra in range(k):
        if extra:
            windows = windows[:-1] + p[extra:]
        mass[extra] = windows.max(axis=0)
        starts[extra] = (windows >= mass[extra] - (1e-12 if extra else 0)).argmax(axis=0)

    # Length b beats a shorter a once β² > (b − a) M_a / (M_b − M_a) − a. The answer is longer than a as soon
    # as some longer interval beats every length up to a.
    entries = np.full_like(p, -np.inf)
    beats_all = np.full_like(p[:longest], -np.inf)
    with np.errstate(divide="ignore", over="ignore"):
        for a in range(1, len(beats_all)):
            gain = np.maximum(mass[a:longest] - mass[a - 1], 0)
            crossing = np.arange(1, len(gain) + 1)[:, None] * mass[a - 1] / gain - a
            entries[a] = np.maximum(beats_all[a:], crossing, out=beats_all[a:]).min(axis=0)
    np.minimum(entries, NEVER, out=entries)[longest:] = np.inf
    return starts, entries
