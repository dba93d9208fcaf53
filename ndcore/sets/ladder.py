"""Each row's answer at every size, and the point at which it grows to that size."""

from functools import cached_property

import numpy as np

from ndcore.arrays import Bools, Floats, Ints


class Ladder:
    """The answers of a rule whose classes join one by one, given their entry ``points`` by column.

    ``entries`` holds, as (sizes, rows), the point past which a row's answer has 1, 2, … classes. Beyond
    ``max_size`` that is ∞, which no value passes.
    """

    def __init__(self, points: Floats, proba: Floats, max_size: int | None = None) -> None:
        self._points, self._proba = points, proba
        if max_size:
            self._points = np.where(self._rank < max_size, points, np.inf)
        self.entries = np.ascontiguousarray(np.sort(self._points, axis=1).T)

    @cached_property
    def _rank(self) -> Ints:
        """Each class's place in the order of joining. Of classes that join together, the likelier leads."""
        return np.argsort(np.lexsort((-self._proba, self._points)), axis=1)

    def members(self, size: Ints | int) -> Bools:
        """Each row's answer of this size."""
        return self._rank < np.reshape(size, (-1, 1))

    def holds(self, y: Ints) -> Bools:
        """As (sizes, rows), whether the answer holds the class ``y``."""
        return self.entries >= self.entry_of(y)

    def entry_of(self, y: Ints) -> Floats:
        """For each row, the point past which the class ``y`` stays in the answer."""
        return self._points[np.arange(len(y)), y]

    def at(self, limit: Floats) -> Bools:
        """The answers once every entry point below ``limit`` is passed."""
        return self._points < limit
