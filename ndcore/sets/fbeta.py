"""The set with the best expected Fβ (del Coz, Díez and Bahamonde 2009, Algorithm 1), from entry points."""

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Floats, Ints
from ndcore.posteriors.checks import as_table, as_written, check_proba, row_sums
from ndcore.sets.base import Floors, Rule, by_column
from ndcore.sets.beta import NEVER, check_beta
from ndcore.sets.beta_rule import BetaRule
from ndcore.sets.blocks import map_blocks
from ndcore.sets.intervals import Intervals


class FBeta(BetaRule):
    """Its entry points are all that it needs. The other methods give the same results with less sorting."""

    name, title, takes_floors = "fbeta", "Fβ", True
    description = "The set with the best expected Fβ."

    def entries(self, proba: Floats) -> Floats:
        return by_column(proba, _ranked_entries(proba)[1].T)

    def growth(self, block: Floats, first_row: int) -> Floats:
        if self.max_size:
            return super().growth(block, first_row)
        return _ranked_entries(_checked(block, first_row))[1]

    def steps(
        self, block: Floats, first_row: int, y: Ints, floors: Floors, limit: float
    ) -> tuple[Floats, Bools]:
        if floors is not None or self.max_size:
            return super().steps(block, first_row, y, floors, limit)
        block = _checked(block, first_row)
        ranked, entries = _ranked_entries(block, limit)
        right = ranked <= block[np.arange(len(y)), y]
        # Equal probabilities enter together, except at the top, where the first column is in from the start.
        tied = np.flatnonzero(ranked[0] == ranked[min(1, len(ranked) - 1)])
        right[0, tied] = block[tied].argmax(axis=1) == y[tied]
        return entries, right

    def sets(self, proba: Floats, value: float, floors: Floors = None) -> Bools:
        if floors is not None or self.max_size:
            return super().sets(proba, value, floors)
        sets, limit = np.empty(proba.shape, dtype=bool), float(self.limit(value))

        def fill(rows: slice) -> None:
            sets[rows] = _above_threshold(_checked(proba[rows], rows.start), limit)

        list(map_blocks(fill, proba.shape))
        return sets

    def covering(self, proba: Floats, y: Ints, floors: Floors = None) -> Floats:
        if floors is not None or self.max_size:
            return super().covering(proba, y, floors)

        def of_block(rows: slice) -> Floats:
            block, true = _checked(proba[rows], rows.start).astype(np.float64, copy=False), y[rows]
            own = block[np.arange(len(block)), true]
            # S_r / p − r is the excess of the likelier classes over p, divided by p.
            with np.errstate(divide="ignore", over="ignore"):
                entry = np.einsum("ij->i", np.maximum(block - own[:, None], 0)) / np.abs(own)
            return np.where(block.argmax(axis=1) == true, 0, self.beyond(entry))

        return np.concatenate(list(map_blocks(of_block, proba.shape)))


def beta_rule(ordinal: bool = False, max_size: int | None = None) -> Rule:
    """The rule for sets of any classes, or with ``ordinal`` for intervals of ordered ones."""
    return (Intervals if ordinal else FBeta)(max_size=max_size)


def check_floors(floors: Floors, rule: Rule, classes: int) -> None:
    if floors is not None and not rule.takes_floors:
        raise ValueError(f"{rule.title} takes one value for all classes, and no floors.")
    if floors is not None and check_beta(floors).shape != (classes,):
        raise ValueError(f"β must be one number, or one for each of the {classes} classes.")


def _checked(block: Floats, first_row: int) -> Floats:
    """As ``check_proba``, without the copy that scaling the rows takes."""
    written = as_written(block)
    row_sums(written, first_row)
    return written


def _ranked_entries(block: Floats, limit: float = np.inf) -> tuple[Floats, Floats]:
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


def entry_points(proba: ArrayLike) -> Floats:
    """Find the β above which each class is in its row's set.

    Parameters
    ----------
    proba : array of shape (rows, classes)
        The probabilities.

    Returns
    -------
    array of shape (rows, classes)
        The entry points: 0 for the top class, and ``inf`` for a probability of 0.

    Examples
    --------
    >>> entry_points([[0.2, 0.5, 0.3]]).round(3)
    array([[1.414, 0.   , 0.816]])
    """
    entries = FBeta().entries(check_proba(proba))
    return np.where(entries < NEVER, np.sqrt(np.maximum(entries, 0)), np.inf)


def predict_sets(proba: ArrayLike, beta: ArrayLike = 1.0, ordinal: bool = False) -> Bools:
    """Give each row the set of classes with the best expected Fβ. A tie goes to the smaller set.

    Parameters
    ----------
    proba : array of shape (rows, classes)
        The probabilities.
    beta : float, or one for each class
        From 0, for the top class alone, to ``inf``, for every class.
    ordinal : bool
        Whether each set must be an interval of consecutive columns.

    Returns
    -------
    array of shape (rows, classes)
        True where the class is in the set.

    Examples
    --------
    >>> predict_sets([[0.5, 0.3, 0.2]], beta=1.0).tolist()
    [[True, True, False]]
    """
    table, betas, rule = as_table(proba), check_beta(beta), beta_rule(ordinal)
    if not betas.ndim:
        return rule.sets(table, float(betas))
    check_floors(betas, rule, table.shape[1])
    return rule.sets(table, 0.0, betas)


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
