"""Scores at many values of a rule, for the cost of one sort.

Each class joins a row's set at an entry point. Placing the entry points in the grid and taking a running sum
gives the number of rows with each set size, and so every score, without a loop over the grid.
"""

from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Floats, Ints
from ndcore.posteriors.checks import as_table, check_truth
from ndcore.scoring.grid import Grid
from ndcore.scoring.scores import scores_from_counts
from ndcore.sets.base import Floors, Rule
from ndcore.sets.beta import check_beta
from ndcore.sets.blocks import map_blocks
from ndcore.sets.fbeta import check_floors
from ndcore.sets.intervals import IntervalLadder
from ndcore.sets.rules import find_rule


@dataclass(frozen=True)
class Tally:
    """For each grid value: rows by set size (from 0), and right answers by set size and by class."""

    sizes: Ints
    hits: Ints
    class_hits: Ints

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.sizes + other.sizes, self.hits + other.hits, self.class_hits + other.class_hits)

    def scores(self) -> dict[str, Floats]:
        return scores_from_counts(self.sizes, self.hits)


def _tally_block(entries: Floats, right: Bools, y: Ints, k: int, grid: Grid) -> Tally:
    """As (sizes, rows), ``entries`` says when a row's set has each size, and ``right`` if it holds y."""
    depth, n = entries.shape
    steps = np.flatnonzero(entries < grid.largest)
    rank = np.repeat(np.arange(depth), np.diff(np.searchsorted(steps, np.arange(depth + 1) * n)))
    was_right = np.zeros_like(right)
    was_right[1:] = right[:-1]
    change = (was_right.view(np.uint8) * np.uint8(2) + right.view(np.uint8)).reshape(-1)[steps]
    cell = grid.first_above(entries.reshape(-1)[steps])

    # taken[g, r, before, after]: rows that have grown from r to r + 1 classes by grid value g
    moves = np.bincount((cell * depth + rank) * 4 + change, minlength=grid.size * depth * 4)
    taken = moves.reshape(grid.size, depth, 2, 2).cumsum(axis=0)
    now_right, grown = taken[..., 0, 1] + taken[..., 1, 1], taken[..., 0, 0] + taken[..., 1, 0]
    grown += now_right
    sizes, hits = np.zeros((2, grid.size, k + 1), dtype=np.intp)
    sizes[:, 0] = n
    sizes[:, :depth] -= grown
    sizes[:, 1 : depth + 1] += grown
    hits[:, :depth] -= taken[..., 1, 0] + taken[..., 1, 1]
    hits[:, 1 : depth + 1] += now_right

    flips = np.flatnonzero((change == 1) | (change == 2))
    flipped = cell[flips] * k + y[steps[flips] - rank[flips] * n]
    class_hits = np.bincount(flipped, 3 - 2.0 * change[flips], grid.size * k).astype(np.intp)
    return Tally(sizes, hits, class_hits.reshape(grid.size, k).cumsum(axis=0))


def tally(
    proba: Floats,
    y: Ints,
    rule: Rule,
    values: ArrayLike,
    floors: Floors = None,
    ladder: IntervalLadder | None = None,
) -> Tally:
    """The counts behind every score of ``rule`` at each value. ``ladder`` is these rows', if it is known."""
    grid, k = Grid(np.atleast_1d(rule.limit(values))), proba.shape[1]

    def of_block(rows: slice) -> Tally:
        if ladder:
            steps = np.ascontiguousarray(ladder.entries[:, rows]), ladder.take(rows).holds(y[rows])
        else:
            steps = rule.steps(proba[rows], rows.start, y[rows], floors, grid.largest)
        return _tally_block(*steps, y[rows], k, grid)

    total = reduce(add, map_blocks(of_block, proba.shape))
    sizes, hits, class_hits = (table[grid.place] for table in (total.sizes, total.hits, total.class_hits))
    if grid.infinite.any():
        found = y
        if rule.max_size:
            found = y[
                (ladder.at(rule.limit(np.inf)) if ladder else rule.sets(proba, np.inf, floors))[
                    np.arange(len(y)), y
                ]
            ]
        longest = np.arange(k + 1) == min(rule.max_size or k, k)
        sizes[grid.infinite], hits[grid.infinite] = len(y) * longest, len(found) * longest
        class_hits[grid.infinite] = np.bincount(found, minlength=k)
    return Tally(sizes, hits, class_hits)


def sweep(
    proba: ArrayLike,
    y: ArrayLike,
    betas: ArrayLike | None = None,
    ordinal: bool = False,
    floors: ArrayLike | None = None,
    max_size: int | None = None,
) -> pd.DataFrame:
    """Score the sets of many βs at once.

    Parameters
    ----------
    proba, y : array
        The probabilities, and each row's true class as ``score_sets`` takes it.
    betas : list of float, optional
        By default from 0 to 4 in steps of 0.05.
    ordinal : bool
        Whether each set must be an interval of consecutive columns.
    floors : list of float, optional
        A least β for each class.
    max_size : int, optional
        The most classes that an answer may name.

    Returns
    -------
    DataFrame
        One line for each β, with the column ``beta`` and the scores of ``score_sets``.

    Examples
    --------
    >>> sweep([[0.5, 0.3, 0.2]], [1], [0, 1, 2])["size"].tolist()
    [1.0, 2.0, 3.0]
    """
    table, rule = as_table(proba), find_rule("fbeta", ordinal, max_size)
    values = np.atleast_1d(check_beta(np.arange(81) / 20 if betas is None else betas))
    if values.ndim != 1 or not len(values):
        raise ValueError("betas must be a list with at least one β.")
    check_floors(floors, rule, table.shape[1])
    return pd.DataFrame(
        {"beta": values, **tally(table, check_truth(y, proba), rule, values, floors).scores()}
    )
