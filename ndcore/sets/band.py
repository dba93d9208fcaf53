"""Two classes: the band of probabilities in which the answer is "both"."""

import math

import numpy as np

from ndcore.arrays import Floats
from ndcore.sets.beta import TIE, check_beta
from ndcore.sets.costs import Costs


def reject_cost(beta: float) -> float:
    """What answering "both" costs when an error costs 1, in the reject rule that gives the same answers."""
    value = float(check_beta(beta))
    return 1 / (2 + value * value)


def binary_band(beta: float = 1.0) -> tuple[float, float]:
    """Find the probabilities between which a β answers with both of two classes.

    Parameters
    ----------
    beta : float
        From 0, for no band, to ``inf``.

    Returns
    -------
    low, high : float
        The edges, which themselves get one class.

    Examples
    --------
    >>> [round(edge, 3) for edge in binary_band(1.0)]
    [0.333, 0.667]
    """
    cost = reject_cost(beta)
    return cost, (1 + beta * beta) * cost if cost else 1.0


def answer_losses(eta: Floats, low: float, high: float) -> Floats:
    """The expected loss of answering −, both and + when + has probability ``eta``, as three lines.

    They follow from the costs that put the band's edges here, with the cheaper error costing 1.
    """
    both = max(low, 1 - high)
    miss, false_alarm = (both / max(edge, TIE) if edge < both - TIE else 1.0 for edge in (low, 1 - high))
    return np.array([miss * eta, np.full_like(eta, both), false_alarm * (1 - eta)])


def cost_band(miss: float, false_alarm: float, referral: float) -> tuple[float, float]:
    """Find the band with the least expected cost, for two classes.

    Parameters
    ----------
    miss, false_alarm, referral : float
        The costs of missing the positive class, of naming it wrongly, and of answering "both".

    Returns
    -------
    low, high : float
        The edges on the probability of the positive class. They meet where referring never pays.

    Examples
    --------
    >>> cost_band(miss=200, false_alarm=50, referral=10)
    (0.05, 0.8)
    """
    return Costs.of([false_alarm, miss], referral).band


def beta_for_cost(wrong: float, pair: float) -> float:
    """Find the β that weighs a wrong answer against a longer one as two costs do.

    Parameters
    ----------
    wrong, pair : float
        The costs of a wrong answer, and of a right answer of two classes.

    Returns
    -------
    float
        β. It is 0 if a pair costs half an error or more, and so never pays.

    Examples
    --------
    >>> beta_for_cost(wrong=300, pair=100)
    1.0
    """
    cost_band(wrong, wrong, pair)
    return math.sqrt(max(wrong / pair - 2, 0)) if pair else math.inf
