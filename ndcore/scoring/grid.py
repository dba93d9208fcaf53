"""Placing many entry points in a short grid of parameter values."""

import numpy as np

from ndcore.arrays import Floats, Ints

_BUCKETS = 8192


class Grid:
    """The distinct finite ``values`` in rising order. ``place`` maps each given value to its position."""

    def __init__(self, values: Floats) -> None:
        if np.isnan(values).any():
            raise ValueError("A parameter value is missing (NaN).")
        self.infinite = values == np.inf
        finite = np.where(self.infinite, values[~self.infinite].min(initial=0), values)
        self.values, self.place = np.unique(np.maximum(finite, -1e300), return_inverse=True)
        self.size = len(self.values)
        self.largest = float(self.values[-1])
        # A binary search mispredicts a branch at every step. Even buckets answer nearly all points with one
        # look-up; those that share a bucket with a grid value (−1 here) are left to the search.
        self._scale = _BUCKETS / max(self.largest - float(self.values[0]), 1e-9)
        own = self._bucket(self.values)
        self._cells = np.searchsorted(own, np.arange(_BUCKETS + 3))
        self._cells[own] = -1

    def _bucket(self, points: Floats) -> Ints:
        with np.errstate(over="ignore"):
            return np.maximum((points - self.values[0]) * self._scale + 1, 0).astype(np.intp)

    def first_above(self, points: Floats) -> Ints:
        """For each of ``points``, all below ``largest``, the position of the first value above it."""
        cells = self._cells[self._bucket(points)]
        close = np.flatnonzero(cells < 0)
        cells[close] = np.searchsorted(self.values, points[close], side="right")
        return cells
