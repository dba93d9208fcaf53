"""The β that makes the most of a budget for following answers up."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats
from ndcore.posteriors.checks import as_table, row_sums
from ndcore.sets.beta import NEVER, beta_beyond, reach
from ndcore.sets.blocks import map_blocks
from ndcore.sets.fbeta import ranked_entries
from ndcore.sets.intervals import best_intervals


def _growth_points(proba: ArrayLike, ordinal: bool) -> Floats:
    """As (steps, rows): the β² at which each row's answer grows to 2, 3, … classes."""
    table = as_table(proba)
    if not len(table):
        raise ValueError("There are no rows to choose β on.")

    def of_block(rows: slice) -> Floats:
        row_sums(table[rows], rows.start)
        return (best_intervals(table[rows]).entries if ordinal else ranked_entries(table[rows])[1])[1:]

    return np.hstack(list(map_blocks(of_block, table.shape)))


def _spend(points: Floats, allowed: float) -> float:
    """The least β that takes as many of the entry ``points`` as are allowed."""
    count = math.floor(min(allowed + 1e-9, points.size))
    if count == points.size:
        return math.inf
    too_far = math.sqrt(max(np.partition(points, count)[count], 0))
    taken = points[points < min(float(reach(too_far)), NEVER)]
    return min(float(beta_beyond(taken.max())), too_far) if len(taken) else 0.0


def beta_for_size(proba: ArrayLike, size: float, ordinal: bool = False) -> float:
    """The β with the most recall whose answers name at most ``size`` classes on average.

    >>> round(beta_for_size([[0.8, 0.2], [0.6, 0.4]], size=1.5), 3)
    0.707
    """
    if not size >= 1:
        raise ValueError(f"Every answer names a class, so the mean size must be at least 1, not {size}.")
    points = _growth_points(proba, ordinal)
    return _spend(points.ravel(), (size - 1) * points.shape[1])


def beta_for_share(proba: ArrayLike, several: float, ordinal: bool = False) -> float:
    """The least β at which as many answers as possible, up to the share ``several``, name several classes."""
    if not 0 <= several <= 1:
        raise ValueError(f"The share is a fraction from 0 to 1, such as 0.2, not {several}.")
    points = _growth_points(proba, ordinal)
    return _spend(points[:1].ravel(), several * points.shape[1])
