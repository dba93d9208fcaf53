"""Which rows are held out together: stratified folds that keep groups and copies whole."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Ints, Labels
from ndcore.data.order import cell_values, is_sparse, row_hashes
from ndcore.data.text import is_only_text

FOLDS, REPEATS = 10, 1
# Equal rows are copies if chance would give fewer pairs of them than this.
_PAIRS_BY_CHANCE = 0.001


def stratified_folds(codes: Ints, folds: int, rng: np.random.Generator) -> Ints:
    """Each row's fold. Rows are dealt out class by class, so no two of a rare class share a fold."""
    shuffled = rng.permutation(len(codes))
    dealt = shuffled[np.argsort(codes[shuffled], kind="stable")]
    fold_of = np.empty(len(codes), dtype=np.intp)
    fold_of[dealt] = np.arange(len(codes)) % folds
    return fold_of


def number_units(order: Ints, groups: ArrayLike | None) -> Ints:
    """A number for each row's unit, which is its group or else itself, counted along ``order``."""
    units = np.empty(len(order), dtype=np.intp)
    units[order] = np.arange(len(order)) if groups is None else pd.factorize(np.asarray(groups)[order])[0]
    if (units < 0).any():
        raise ValueError(f"Row {int(np.argmax(units < 0))} has no group.")
    return units


def assign_folds(
    order: Ints, y: ArrayLike, folds: int, repeats: int, groups: ArrayLike | None, seed: int
) -> Ints:
    """Each row's fold in each repeat, as a (repeats, rows) array, given the rows' content ``order``."""
    if folds < 2:
        raise ValueError(f"The number of folds must be at least 2, not {folds}.")
    if repeats < 1:
        raise ValueError(f"The number of repeats must be at least 1, not {repeats}.")
    if seed < 0:
        raise ValueError(f"The seed must be 0 or more, not {seed}.")
    units, classes = number_units(order, groups), number_units(order, y)
    # A group is dealt out with the rarest class that it holds, which is the one that a fold could lack.
    rarity = np.argsort(np.argsort(np.bincount(classes), kind="stable"))[classes]
    rarest = np.full(units.max() + 1, len(units))
    np.minimum.at(rarest, units, rarity)
    rng = np.random.default_rng(seed)
    return np.array([stratified_folds(rarest, folds, rng)[units] for _ in range(repeats)])


def find_copies(X: pd.DataFrame) -> Ints | None:
    """A number that each row shares with its copies, or None if no row has a copy.

    In a table of a few categories, equal rows are different cases. They count as copies only where columns
    drawn independently of each other would hardly give any.
    """
    hashes = row_hashes(X)
    if len(pd.unique(hashes)) == len(hashes):
        return None
    if is_sparse(X) or is_only_text(X):
        return hashes  # One column stands for many here, so equal rows are no chance.
    pairs = len(hashes) * (len(hashes) - 1) / 2
    for column in cell_values(X).T:
        pairs *= np.square(np.unique_counts(column.view(np.uint64)).counts / len(hashes)).sum()
        if pairs < _PAIRS_BY_CHANCE:
            return hashes
    return None


def join_groups(groups: Labels, copies: Ints) -> Labels:
    """The groups, with those that share a copy as one.

    If that would put over half of the rows in one, the groups stay apart, and a row's copies join its group.
    """
    codes, names = pd.factorize(groups, sort=True, use_na_sentinel=False)
    joined, before = pd.Series(codes), None
    while before is None or not joined.equals(before):
        before, joined = joined, joined.groupby(copies).transform("min").groupby(codes).transform("min")
    if np.bincount(joined).max() > max(len(codes) / 2, int(np.bincount(codes).max())):
        joined = pd.Series(codes).groupby(copies).transform("min")
    return np.asarray(names)[joined]


def independent_units(X: pd.DataFrame, groups: ArrayLike | None) -> Any:
    """A label for each row, shared by rows that must be held out together; None if every row stands alone."""
    copies = find_copies(X)
    if groups is None:
        return copies
    return np.asarray(groups) if copies is None else join_groups(np.asarray(groups), copies)
