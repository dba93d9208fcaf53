"""Taking some of a table's rows: a bounded sample, or a held-out part."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.util import hash_array

from ndcore.arrays import Bools, Ints
from ndcore.data.dataset import Dataset
from ndcore.data.folds import number_units
from ndcore.data.labels import encode_labels
from ndcore.data.order import content_order, row_hashes


def shuffled_rows(X: Any, codes: Ints | int = 0, seed: int = 0) -> Ints:
    """The rows in a random order that hangs on their content and class. One more row does not move the rest.

    Unlike in ``content_order``, equal rows are scattered, so the first rows are a fair sample.
    """
    keys = hash_array(row_hashes(X) + np.asarray(codes, dtype=np.uint64))
    keys = hash_array(keys + rank_in_class(keys).astype(np.uint64))
    return np.argsort(hash_array(keys + np.uint64(int(seed) % 2**64)))


def first_of_each(codes: Ints, size: int) -> Ints:
    """At most ``size`` early rows, as even over the classes as they allow: a rare class is kept whole."""
    if len(codes) <= size:
        return np.arange(len(codes))
    return np.sort(np.argsort(rank_in_class(codes), kind="stable")[:size])


def held_out_rows(data: Dataset, share: float = 0.3, seed: int = 0) -> Bools:
    """Marks about ``share`` of each class, or of the groups. Every class keeps a training row."""
    if not 0 < share < 1:
        raise ValueError(f"The held-out share must be above 0 and below 1, not {share}.")
    codes = encode_labels(data.y)[1]
    counts = np.bincount(codes)
    rng = np.random.default_rng(seed)
    held, order = np.zeros(len(codes), dtype=bool), content_order(data.X, data.y, data.groups)
    if data.groups is None:
        order = rng.permutation(order)
        wanted = np.minimum(np.maximum(np.round(share * counts), 1), counts - 1)
        held[order] = rank_in_class(codes[order]) < wanted[codes[order]]
    else:
        held = _held_out_groups(number_units(order, data.groups), codes, share, rng)
    if not held.any():
        unit = "row" if data.groups is None else "group"
        raise ValueError(
            f"No {unit} can be held out without losing a class. Choose classes with more {unit}s."
        )
    return held


def rank_in_class(codes: Ints) -> Ints:
    """How many earlier rows have each row's class."""
    return pd.Series(codes).groupby(codes).cumcount().to_numpy()


def _held_out_groups(groups: Ints, codes: Ints, share: float, rng: np.random.Generator) -> Bools:
    """Groups in random order, each taken if it brings the classes' held-out shares nearer to ``share``."""
    parts = np.zeros((groups.max() + 1, codes.max() + 1))
    np.add.at(parts, (groups, codes), 1)
    counts = parts.sum(axis=0)
    chosen, taken = np.zeros(len(parts), dtype=bool), np.zeros(len(counts))
    for group in rng.permutation(len(parts)):
        after = taken + parts[group]
        nearer = parts[group] @ (((taken + after) / (2 * counts) - share) / counts) < 0
        if (after < counts).all() and (nearer or not taken.any()):
            chosen[group], taken = True, after
    return chosen[groups]
