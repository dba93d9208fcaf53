"""The value that reaches a wanted recall, by split conformal calibration on entry points."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints
from ndcore.posteriors.checks import as_table, check_truth
from ndcore.sets.fbeta import FBeta, beta_rule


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


def conformal_value(
    covering: Floats, recall: float, repeat: ArrayLike | None = None, confidence: float | None = None
) -> float:
    """The one of the rows' ``covering`` values that covers new rows with probability ``recall``, or ``inf``.

    Repeats hold the same rows again, so each is calibrated alone and the median is taken.
    """
    _check(recall, confidence)
    numbers = np.zeros(len(covering), dtype=np.intp) if repeat is None else np.asarray(repeat)
    if numbers.shape != covering.shape:
        raise ValueError(f"repeat needs one value for each of the {len(covering)} rows.")
    chosen = []
    for values in (covering[numbers == number] for number in np.unique(numbers)):
        m = conformal_rank(len(values), recall, confidence)
        chosen.append(np.partition(values, m - 1)[m - 1] if m <= len(values) else math.inf)
    return float(np.median(chosen)) if chosen else math.inf


def class_values(
    covering: Floats,
    y: Ints,
    targets: Mapping[int, float],
    repeat: ArrayLike | None,
    confidence: float | None,
) -> dict[int, float]:
    """The same for each column that has a target, from that class's own rows."""
    values = {}
    for column, recall in targets.items():
        own = y == column
        numbers = None if repeat is None else np.asarray(repeat)[own]
        values[column] = conformal_value(covering[own], recall, numbers, confidence)
    return values


def beta_for_recall(
    proba: ArrayLike,
    y: ArrayLike,
    recall: float = 0.9,
    repeat: ArrayLike | None = None,
    confidence: float | None = None,
    *,
    ordinal: bool = False,
) -> float:
    """Find the least β whose sets hold the true class of new rows often enough.

    Parameters
    ----------
    proba, y : array
        The probabilities, and each row's true class as ``score_sets`` takes it. Rows that one model never saw
        give a promise, and rows from cross-validation an estimate.
    recall : float
        The wanted recall.
    repeat : array, optional
        Each line's repeat of the cross-validation, as in ``Posteriors``.
    confidence : float, optional
        The share of samples in which the recall must be reached. Without it, it is reached on average.
    ordinal : bool
        Whether each set must be an interval of consecutive columns.

    Returns
    -------
    float
        β, which is ``inf`` if no smaller one will do.

    Examples
    --------
    >>> round(beta_for_recall([[0.8, 0.2]] * 9, [0] * 8 + [1], recall=0.9), 3)
    1.732
    """
    covering = beta_rule(ordinal).covering(as_table(proba), check_truth(y, proba))
    return conformal_value(covering, recall, repeat, confidence)


def class_betas_for_recall(
    proba: ArrayLike,
    y: ArrayLike,
    recall: float = 0.9,
    repeat: ArrayLike | None = None,
    confidence: float | None = None,
    protect: Iterable[int] | None = None,
) -> Floats:
    """Find a β for each class, so that each reaches a recall on its own rows.

    Parameters
    ----------
    proba, y, recall, repeat, confidence
        As in ``beta_for_recall``.
    protect : list of int, optional
        The columns that must reach the recall; by default all.

    Returns
    -------
    array
        One β for each column, and 0 for those that are not protected.

    Examples
    --------
    >>> class_betas_for_recall([[0.8, 0.2]] * 18, [0, 1] * 9, recall=0.9).round(3)
    array([0.   , 1.732])
    """
    table, truth = as_table(proba), check_truth(y, proba)
    every = range(table.shape[1])
    columns = every if protect is None else list(protect)
    if not set(columns) <= set(every):
        raise ValueError(f"Protected classes are column numbers from 0 to {every[-1]}, not {protect!r}.")
    values = class_values(
        FBeta().covering(table, truth), truth, dict.fromkeys(columns, recall), repeat, confidence
    )
    return np.array([values.get(column, 0.0) for column in every])
