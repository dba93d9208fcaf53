"""Scores at many values of a rule's parameter, for the cost of one sort.

Each class joins a row's set at an entry point. Placing the entry points in the grid and taking a running sum
gives the number of rows with each set size, and so every score, without a loop over the grid.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Floats, Ints
from ndcore.posteriors.checks import as_table, check_truth, row_sums
from ndcore.scoring.grid import Grid
from ndcore.scoring.scores import scores_from_counts
from ndcore.sets.beta import check_beta, reach
from ndcore.sets.blocks import map_blocks
from ndcore.sets.fbeta import column_entries, ranked_entries
from ndcore.sets.intervals import best_intervals

# As (sizes, rows): the parameter past which a row's set has that many classes, and whether it is then right.
Steps = tuple[Floats, Bools]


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


def _tally_block(growth: Steps, y: Ints, k: int, grid: Grid) -> Tally:
    entries, right = growth
    depth, n = entries.shape
    steps = np.flatnonzero(entries < grid.largest)
    rank = np.repeat(np.arange(depth), np.diff(np.searchsorted(steps, np.arange(depth + 1) * n)))
    was_right = np.zeros_like(right)
    was_right[1:] = right[:-1]
    change = (was_right.view(np.uint8) * np.uint8(2) + right.view(np.uint8)).reshape(-1)[steps]
    cell = grid.first_above(entries.reshape(-1)[steps])

    # taken[g, r, before, after]: rows that have grown from r to r + 1 classes by grid value g
    taken = np.bincount((cell * depth + rank) * 4 + change, minlength=grid.size * depth * 4)
    taken = taken.reshape(grid.size, depth, 2, 2).cumsum(axis=0)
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


def _tally(steps_of: Callable[[slice], Steps], y: Ints, k: int, grid: Grid) -> Tally:
    blocks = map_blocks(lambda rows: _tally_block(steps_of(rows), y[rows], k, grid), (len(y), k))
    total = reduce(add, blocks)
    sizes, hits, class_hits = (table[grid.place] for table in (total.sizes, total.hits, total.class_hits))
    sizes[grid.infinite] = hits[grid.infinite] = len(y) * (np.arange(k + 1) == k)
    class_hits[grid.infinite] = np.bincount(y, minlength=k)
    return Tally(sizes, hits, class_hits)


def _nested_steps(entries: Floats, y: Ints) -> Steps:
    ranked = np.ascontiguousarray(np.sort(entries, axis=1).T)
    return ranked, ranked >= entries[np.arange(len(y)), y]


def sweep_nested(entries: Floats, y: ArrayLike, values: ArrayLike) -> pd.DataFrame:
    """Scores of any nested rule, one line for each of its parameter's ``values``.

    Class j is in row i's set when the value is strictly above ``entries[i, j]``. The value ∞ takes all.
    """
    truth = check_truth(y, entries.shape)
    grid = Grid(np.asarray(values, dtype=np.float64))
    counts = _tally(lambda rows: _nested_steps(entries[rows], truth[rows]), truth, entries.shape[1], grid)
    return pd.DataFrame(counts.scores())


def tally(
    proba: ArrayLike, y: ArrayLike, betas: ArrayLike, ordinal: bool = False, floors: ArrayLike | None = None
) -> Tally:
    """The counts behind ``sweep``."""
    table = as_table(proba)
    truth = check_truth(y, table.shape)
    limits = np.atleast_1d(reach(betas))
    if limits.ndim != 1 or not len(limits):
        raise ValueError("betas must be a list with at least one β.")
    if floors is not None and (ordinal or np.shape(floors) != table.shape[1:]):
        raise ValueError(f"floors needs one β for each of the {table.shape[1]} classes, and no intervals.")
    grid = Grid(limits)

    def steps_of(rows: slice) -> Steps:
        block, y = table[rows], truth[rows]
        row_sums(block, rows.start)
        if ordinal:
            intervals = best_intervals(block)
            return intervals.entries, intervals.holds(y)
        if floors is not None:
            return _nested_steps(column_entries(block, floors), y)
        ranked, entries = ranked_entries(block, grid.largest)
        right = ranked <= block[np.arange(len(y)), y]
        # Equal probabilities enter together, except at the top, where the first column is in from the start.
        tied = np.flatnonzero(ranked[0] == ranked[min(1, len(ranked) - 1)])
        right[0, tied] = block[tied].argmax(axis=1) == y[tied]
        return entries, right

    return _tally(steps_of, truth, table.shape[1], grid)


def sweep(
    proba: ArrayLike,
    y: ArrayLike,
    betas: ArrayLike | None = None,
    ordinal: bool = False,
    floors: ArrayLike | None = None,
) -> pd.DataFrame:
    """The scores of ``predict_sets`` at each β, by default from 0 to 4 in steps of 0.05.

    ``floors`` gives each class a least β of its own.

    >>> sweep([[0.5, 0.3, 0.2]], [1], [0, 1, 2])[["beta", "recall", "size"]]
       beta  recall  size
    0   0.0     0.0   1.0
    1   1.0     1.0   2.0
    2   2.0     1.0   3.0
    """
    values = np.atleast_1d(check_beta(np.arange(81) / 20 if betas is None else betas))
    return pd.DataFrame({"beta": values, **tally(proba, y, values, ordinal, floors).scores()})
