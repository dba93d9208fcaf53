"""The best interval of ordered classes (Alonso, del Coz and others 2008), for every β at once."""

from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.sets.beta import NEVER


@dataclass(frozen=True)
class Intervals:
    """As (lengths, rows): where the best interval of each length starts, and the β² at which it takes over.

    The intervals need not be nested, but their length never falls as β grows.
    """

    starts: Ints
    entries: Floats

    def at(self, limit: float) -> Bools:
        """The sets when β² is ``limit``."""
        return self.of_length((self.entries < limit).sum(axis=0))

    def of_length(self, length: Ints) -> Bools:
        """Each row's best interval of the given length."""
        start = self.starts[length - 1, np.arange(len(length))]
        offset = np.arange(len(self.starts)) - start[:, None]
        return (offset >= 0) & (offset < length[:, None])

    def holds(self, y: Ints) -> Bools:
        """Whether each length's interval holds the row's true class."""
        return (self.starts <= y) & (y <= self.starts + np.arange(len(self.starts))[:, None])


def best_intervals(block: Floats) -> Intervals:
    """Search every interval of every row. Ties go to the shorter interval, then to the earlier one."""
    p = np.array(block.T, dtype=np.float64, order="C")
    k = len(p)
    starts = np.empty(p.shape, dtype=np.intp)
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
    beats_all = np.full_like(p, -np.inf)
    with np.errstate(divide="ignore", over="ignore"):
        for a in range(1, k):
            gain = np.maximum(mass[a:] - mass[a - 1], 0)
            crossing = np.arange(1, k - a + 1)[:, None] * mass[a - 1] / gain - a
            entries[a] = np.maximum(beats_all[a:], crossing, out=beats_all[a:]).min(axis=0)
    return Intervals(starts, np.minimum(entries, NEVER))
