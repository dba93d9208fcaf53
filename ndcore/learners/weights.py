"""Weights of training rows."""

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints

_MOST_COPIES = 20


def check_weights(sample_weight: ArrayLike, rows: int) -> Floats:
    weights = np.asarray(sample_weight, dtype=np.float64)
    weights = np.full(rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight needs one number for each of {rows} rows, not {weights.shape}.")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError("Each sample_weight must be a finite number from 0 up, and not all can be zero.")
    return weights


def weights_of(weights: Floats | None, rows: Ints) -> Floats | None:
    return None if weights is None else weights[rows]


def repeated_rows(weights: Floats, codes: Ints, order: Ints) -> Ints:
    """Each row as many times as it weighs, for a learner that cannot weigh rows.

    Weights that are not small whole numbers are scaled to a mean of 1, and rounded along ``order`` so that
    each class keeps its share and at least one row.

    >>> repeated_rows(np.array([2.0, 1.0]), np.array([0, 1]), np.array([0, 1])).tolist()
    [0, 0, 1]
    """
    order = order[np.argsort(codes[order], kind="stable")]
    copies = weights[order]
    if (copies % 1).any() or copies.mean() > _MOST_COPIES:
        copies = np.diff(np.round(np.cumsum(copies / copies.mean())), prepend=0)
    first = np.flatnonzero(np.diff(codes[order], prepend=-1))
    copies[first] += np.add.reduceat(copies, first) == 0
    return np.repeat(order, copies.astype(np.intp))
