"""The value that makes the most of a budget for following answers up."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats
from ndcore.posteriors.checks import as_table
from ndcore.sets.base import Rule
from ndcore.sets.blocks import map_blocks
from ndcore.sets.fbeta import beta_rule


def _growth(proba: Floats, rule: Rule) -> Floats:
    """As (sizes, rows), the entry point past which each row's answer has 1, 2, … classes."""
    if not len(proba):
        raise ValueError("There are no rows to choose β on.")
    return np.hstack(list(map_blocks(lambda rows: rule.growth(proba[rows], rows.start), proba.shape)))


def _spend(points: Floats, allowed: float, rule: Rule) -> float:
    """The least value that passes as many of the entry ``points`` as are allowed."""
    count = math.floor(min(allowed + 1e-9, points.size))
    if count == points.size:
        return math.inf
    ranked = np.partition(points, count)
    values = rule.beyond(ranked[:count])
    return float(values.max(where=rule.limit(values) <= ranked[count], initial=0))


def value_for_size(proba: Floats, size: float, rule: Rule) -> float:
    if not size >= 1:
        raise ValueError(f"Every answer names a class, so the mean size must be at least 1, not {size}.")
    return _spend(_growth(proba, rule).ravel(), size * len(proba), rule)


def value_for_share(proba: Floats, several: float, rule: Rule) -> float:
    if not 0 <= several <= 1:
        raise ValueError(f"The share is a fraction from 0 to 1, such as 0.2, not {several}.")
    return _spend(_growth(proba, rule)[1:2].ravel(), several * len(proba), rule)


def beta_for_size(proba: ArrayLike, size: float, ordinal: bool = False) -> float:
    """Find the β with the most recall whose answers keep within a mean size.

    Parameters
    ----------
    proba : array of shape (rows, classes)
        The probabilities.
    size : float
        The most classes that an answer may name on average.
    ordinal : bool
        Whether each set must be an interval of consecutive columns.

    Returns
    -------
    float
        The least β that gives those answers.

    Examples
    --------
    >>> round(beta_for_size([[0.8, 0.2], [0.6, 0.4]], size=1.5), 3)
    0.707
    """
    return value_for_size(as_table(proba), size, beta_rule(ordinal))


def beta_for_share(proba: ArrayLike, several: float, ordinal: bool = False) -> float:
    """Find the β at which as many answers as a share allows name several classes.

    Parameters
    ----------
    proba : array of shape (rows, classes)
        The probabilities.
    several : float
        The largest share of the answers that may name several classes.
    ordinal : bool
        Whether each set must be an interval of consecutive columns.

    Returns
    -------
    float
        The least β that gives that many.

    Examples
    --------
    >>> round(beta_for_share([[0.8, 0.2], [0.6, 0.4]], several=0.5), 3)
    0.707
    """
    return value_for_share(as_table(proba), several, beta_rule(ordinal))
