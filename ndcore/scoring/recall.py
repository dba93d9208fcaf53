"""The β that reaches a wanted recall, by split conformal calibration on entry points."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints
from ndcore.posteriors.checks import as_table, check_truth, row_sums
from ndcore.sets.beta import NEVER, beta_beyond
from ndcore.sets.blocks import map_blocks


def _check(recall: float, confidence: float | None) -> None:
    if not 0 < recall <= 1:
        raise ValueError(f"The wanted recall is a fraction above 0 and up to 1, such as 0.95, not {recall}.")
    if confidence is not None and not 0 < confidence < 1:
        raise ValueError(f"The confidence is a fraction between 0 and 1, such as 0.9, not {confidence}.")


def conformal_rank(n: int, recall: float, confidence: float | None = None) -> int:
    """How many of ``n`` calibration rows must be covered. More than ``n`` means that they are too few.

    >>> conformal_rank(99, 0.55), conformal_rank(84, 0.95), conformal_rank(84, 0.95, confidence=0.9)
    (55, 81, 83)
    """
    _check(recall, confidence)
    if confidence is None:
        return math.ceil((n + 1) * Fraction(float(recall)).limit_denominator(10**9))
    from scipy.special import betainc

    # One calibration's recall follows Beta(m, n + 1 − m).
    return 1 + bisect_left(
        range(1, n + 1), True, key=lambda m: betainc(m, n + 1 - m, recall) <= 1 - confidence
    )


def rows_needed(recall: float, confidence: float | None = None) -> float:
    """The fewest calibration rows that can support this recall; ∞ for a recall of 1.

    >>> rows_needed(0.9), rows_needed(0.95), rows_needed(0.95, confidence=0.9)
    (9, 19, 45)
    """
    _check(recall, confidence)
    if recall == 1:
        return math.inf
    return bisect_left(range(10**10), True, key=lambda n: conformal_rank(n, recall, confidence) <= n)


def covering_betas(proba: ArrayLike, y: ArrayLike) -> Floats:
    """For each row, a β just large enough for its set to hold the true class."""
    table = as_table(proba)
    truth = check_truth(y, table.shape)

    def of_block(rows: slice) -> Floats:
        block, true = table[rows].astype(np.float64, copy=False), truth[rows]
        row_sums(block, rows.start)
        own = block[np.arange(len(block)), true]
        # S_r / p − r needs no sort: it is the excess of the likelier classes over p, divided by p.
        with np.errstate(divide="ignore", over="ignore"):
            entry = np.einsum("ij->i", np.maximum(block - own[:, None], 0)) / np.abs(own)
        return np.where(block.argmax(axis=1) == true, 0, np.where(entry < NEVER, beta_beyond(entry), np.inf))

    return np.concatenate(list(map_blocks(of_block, table.shape)))


def conformal_value(scores: Floats, recall: float, confidence: float | None = None) -> float:
    """The calibration score that covers new rows with probability ``recall``; ``inf`` if none does."""
    m = conformal_rank(len(scores), recall, confidence)
    return float(np.partition(scores, m - 1)[m - 1]) if m <= len(scores) else math.inf


def _calibrate(betas: Floats, repeat: Ints, recall: float, confidence: float | None) -> float:
    chosen = [conformal_value(betas[repeat == number], recall, confidence) for number in np.unique(repeat)]
    return float(np.median(chosen)) if chosen else math.inf


def _repeats(repeat: ArrayLike | None, n: int) -> Ints:
    numbers = np.zeros(n, dtype=np.intp) if repeat is None else np.asarray(repeat)
    if numbers.shape != (n,):
        raise ValueError(f"repeat needs one value for each of the {n} rows.")
    return numbers


def beta_for_recall(
    proba: ArrayLike,
    y: ArrayLike,
    recall: float = 0.9,
    repeat: ArrayLike | None = None,
    confidence: float | None = None,
) -> float:
    """The least β whose sets hold the true class of new rows with probability ``recall``; ``inf`` if none.

    The promise holds on average over calibration samples or, given a ``confidence``, for that share of them.
    It needs rows that one fitted model never saw: out-of-fold probabilities give an estimate.
    """
    betas = covering_betas(proba, y)
    return _calibrate(betas, _repeats(repeat, len(betas)), recall, confidence)


def class_betas_for_recall(
    proba: ArrayLike,
    y: ArrayLike,
    recall: float = 0.9,
    classes: Iterable[int] | None = None,
    repeat: ArrayLike | None = None,
    confidence: float | None = None,
) -> Floats:
    """One β a class, so that each of the columns ``classes`` (by default all) reaches ``recall``; else 0."""
    _check(recall, confidence)
    betas = covering_betas(proba, y)
    numbers, k = _repeats(repeat, len(betas)), np.shape(proba)[1]
    floors = np.zeros(k)
    for column in range(k) if classes is None else classes:
        if column not in range(k):
            raise ValueError(f"Protected classes are column numbers from 0 to {k - 1}, not {column!r}.")
        own = np.asarray(y) == column
        floors[column] = _calibrate(betas[own], numbers[own], recall, confidence)
    return floors
