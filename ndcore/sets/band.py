"""Two classes: the band of probabilities in which the answer is "both"."""

import math
from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Floats
from ndcore.sets.base import Rule
from ndcore.sets.beta import NEVER, TIE, check_beta


@dataclass(frozen=True)
class Band(Rule):
    """Two edges on the probability of the second class, for costs that no β expresses."""

    low: float
    high: float

    name, title = "band", "The band of two costs"
    description = "Both classes between two edges, and one outside them."

    def entries(self, proba: Floats) -> Floats:
        if proba.shape[1] != 2:
            raise ValueError(f"A band needs two classes, and there are {proba.shape[1]}.")
        second = proba[:, 1] > self.low + TIE
        return np.where(np.column_stack([~second | (proba[:, 1] < self.high - TIE), second]), -np.inf, NEVER)

    def say(self, value: float) -> str:
        if self.low == self.high:
            return f"the threshold {self.low:.4g}"
        return f"the edges {self.low:.4g} and {self.high:.4g}"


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
    if not (0 < miss < math.inf and 0 < false_alarm < math.inf and 0 <= referral < math.inf):
        raise ValueError("A wrong answer must cost more than 0, and a two-class answer 0 or more.")
    low, high = referral / miss, 1 - referral / false_alarm
    if low < high:
        return low, high
    return (false_alarm / (miss + false_alarm),) * 2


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
