"""Two classes: the band of probabilities in which the answer is "both"."""

import math

import numpy as np

from ndcore.arrays import Floats
from ndcore.sets.beta import check_beta


def reject_cost(beta: float) -> float:
    """What answering "both" costs when an error costs 1, in the reject rule that gives the same answers."""
    value = float(check_beta(beta))
    return 1 / (2 + value * value)


def binary_band(beta: float = 1.0) -> tuple[float, float]:
    """The answer is "both" when the probability of either class lies strictly between these two edges.

    >>> [round(edge, 3) for edge in binary_band(1.0)]
    [0.333, 0.667]
    """
    cost = reject_cost(beta)
    return cost, (1 + beta * beta) * cost if cost else 1.0


def answer_losses(eta: Floats, beta: float) -> tuple[Floats, Floats, Floats]:
    """The expected loss of answering −, both and + when + has probability ``eta``."""
    return eta, np.full_like(eta, reject_cost(beta)), 1 - eta


def cost_band(miss: float, false_alarm: float, referral: float) -> tuple[float, float]:
    """The band on P(+) with the least expected cost. Its edges meet where referring never pays.

    >>> cost_band(miss=200, false_alarm=50, referral=10)
    (0.05, 0.8)
    """
    if not (0 < miss < math.inf and 0 < false_alarm < math.inf and 0 <= referral < math.inf):
        raise ValueError("A wrong answer must cost more than 0, and a two-class answer 0 or more.")
    low, high = referral / miss, 1 - referral / false_alarm
    if low < high:
        return low, high
    return (false_alarm / (miss + false_alarm),) * 2


def beta_for_cost(wrong: float, pair: float) -> float:
    """The β at which a right answer of two classes costs ``pair``, when a wrong answer costs ``wrong``.

    A pair that costs half an error or more never pays, and β is 0.

    >>> beta_for_cost(wrong=300, pair=100)
    1.0
    """
    cost_band(wrong, wrong, pair)
    return math.sqrt(max(wrong / pair - 2, 0)) if pair else math.inf
