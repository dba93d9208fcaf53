"""The set with the best expected Fβ (del Coz, Díez and Bahamonde 2009, Algorithm 1), from entry points."""

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Floats
from ndcore.posteriors.checks import as_table, row_sums
from ndcore.sets.beta import NEVER, reach
from ndcore.sets.blocks import map_blocks
from ndcore.sets.intervals import best_intervals


def ranked_entries(block: Floats, limit: float = np.inf) -> tuple[Floats, Floats]:
    """Falling probabilities and their entry points, both as (ranks, rows).

    Class r + 1 joins the set when β² passes S_r / p_{r+1} − r, and the top class has −∞. Low ranks that no
    row reaches before ``limit`` may be left out. Scaling a row does not move its entry points, so rounded
    rows need no renormalising.
    """
    if block.shape[1] == 2:  # A sort pays more for each row than for its two values.
        ranked = np.array([np.maximum(*block.T), np.minimum(*block.T)])
    else:
        ranked = np.sort(block, axis=1).T[::-1]
    depth = len(ranked)
    # A class enters no earlier than p₁/p − 1, which lets most of a wide table go untouched.
    while depth > 2 and limit < 1e30 and not (ranked[depth * 3 // 4] * (limit + 2) > ranked[0]).any():
        depth = depth * 3 // 4
    top = np.array(ranked[:depth], dtype=np.float64, order="C")
    top += 0.0  # −0.0 becomes 0.0
    entries = np.empty_like(top)
    entries[0] = -np.inf
    mass = top[0].copy()
    with np.errstate(divide="ignore", over="ignore"):
        for rank in range(1, depth):
            np.divide(mass, top[rank], out=entries[rank])
            mass += top[rank]
    entries -= np.arange(depth)[:, None]
    return top, np.minimum(entries, NEVER, out=entries)


def column_entries(block: Floats, floors: ArrayLike | None = None) -> Floats:
    """Entry points by column; −∞ where a class's floor under β is enough. Ties rank in column order."""
    entries = np.empty(block.shape)
    np.put_along_axis(entries, np.argsort(-block, axis=1, kind="stable"), ranked_entries(block)[1].T, axis=1)
    return entries if floors is None else np.where(entries < reach(floors), -np.inf, entries)


def entry_points(proba: ArrayLike) -> Floats:
    """For each row and class, the β above which the class is in the set: 0 for the top class.

    >>> entry_points([[0.2, 0.5, 0.3], [0.0, 0.8, 0.2]]).round(3)
    array([[1.414, 0.   , 0.816],
           [  inf, 0.   , 1.732]])
    """
    table = as_table(proba)
    row_sums(table)
    entries = column_entries(table)
    return np.where(entries < NEVER, np.sqrt(np.maximum(entries, 0)), np.inf)


def predict_sets(proba: ArrayLike, beta: ArrayLike = 1.0, ordinal: bool = False) -> Bools:
    """The set of classes with the best expected Fβ for each row, as a boolean table shaped like ``proba``.

    ``beta`` runs from 0 (the top class alone) to ``inf`` (every class), and may be one value a class. With
    ``ordinal``, each set is an interval of consecutive columns. Equal expected Fβ goes to the smaller set.

    >>> predict_sets([[0.5, 0.3, 0.2], [0.9, 0.05, 0.05]], beta=1.0).astype(int)
    array([[1, 1, 0],
           [1, 0, 0]])
    """
    table = as_table(proba)
    limit = reach(beta)
    if limit.shape not in ((), table.shape[1:]):
        raise ValueError(f"β must be one number, or one for each of the {table.shape[1]} classes.")
    if ordinal and limit.ndim:
        raise ValueError("Intervals take one β for all classes.")
    sets = np.empty(table.shape, dtype=bool)

    def fill(rows: slice) -> None:
        block = table[rows]
        row_sums(block, rows.start)
        if ordinal:
            sets[rows] = best_intervals(block).at(float(limit))
        elif limit.ndim:
            sets[rows] = column_entries(block) < limit
        else:
            sets[rows] = _above_threshold(block, float(limit))

    list(map_blocks(fill, table.shape))
    return sets


def _above_threshold(block: Floats, limit: float) -> Bools:
    """The sets at one β, with no sort.

    A class's entry point is below ``limit`` exactly when its probability is above S / (limit + r) for the
    best set. Starting from the top class and dropping whatever falls short reaches that set in a few rounds.
    """
    n, k = block.shape
    if np.isinf(limit):
        return np.ones(block.shape, dtype=bool)
    cells = block.reshape(-1)
    top = block.argmax(axis=1) + np.arange(0, n * k, k)
    best = cells[top].astype(np.float64)
    floor = best / (limit + 1)
    if k > 8 and 5 * np.count_nonzero(block[:64] > floor[:64, None]) > block[:64].size:
        # Any set's S / (limit + r) is a lower bound, and on flat rows this one's is much the closer.
        near = block > np.sqrt(best * floor)[:, None]
        floor = np.maximum(
            floor, np.einsum("ij,ij->i", block, near, dtype=float) / (limit + near.sum(axis=1))
        )
    sets = (block > floor[:, None]).reshape(-1)
    sets[top] = False
    held = np.flatnonzero(sets)
    row, p = held // k, cells[held]
    while len(held):
        mass, size = np.bincount(row, p, n), np.bincount(row, minlength=n)
        short = p * (size[row] + (limit + 1)) <= (best + mass)[row]
        dropped = np.flatnonzero(short)
        sets[held[dropped]] = False
        changed = np.zeros(n, dtype=bool)
        changed[row[dropped]] = True
        again = np.flatnonzero(changed[row] & ~short)
        held, row, p = held[again], row[again], p[again]
    sets[top] = True
    return sets.reshape(n, k)


def expected_losses(mass: Floats, beta: float) -> Floats:
    """1 − expected Fβ of answers with 1, 2, … classes, whose probabilities sum to ``mass``."""
    if beta > 1e100:
        return 1 - mass
    return 1 - mass * (1 + beta**2) / (beta**2 + np.arange(1, len(mass) + 1))
