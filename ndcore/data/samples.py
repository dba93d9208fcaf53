"""Taking some of a table's rows: a bounded sample, or a held-out part."""

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Ints
from ndcore.data.dataset import Dataset
from ndcore.data.folds import number_units
from ndcore.data.labels import encode_labels
from ndcore.data.order import content_order


def stratified_sample(codes: Ints, size: int, rng: np.random.Generator) -> Ints:
    """At most ``size`` shuffled rows, as even over the classes as they allow: a rare class is kept whole.

    Appending a row leaves the order of the others as it was.
    """
    order = np.argsort(rng.random(len(codes)))
    if len(codes) <= size:
        return order
    return order[np.sort(np.argsort(rank_in_class(codes[order]), kind="stable")[:size])]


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
