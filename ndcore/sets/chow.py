"""Chow's reject rule."""

import math

from ndcore.arrays import Floats
from ndcore.sets.band import reject_cost
from ndcore.sets.base import Rule, by_column
from ndcore.sets.beta import TIE


class Chow(Rule):
    """The value is the least top probability, 1 − d, where d is the cost of "not sure"."""

    name, title = "chow", "Chow's reject rule"
    description = "The top class if it is probable enough, and else every class."

    def entries(self, proba: Floats) -> Floats:
        return by_column(proba, proba.max(axis=1, keepdims=True) + TIE)

    def say(self, value: float) -> str:
        return f"d = {max(1 - value, 0):.3g}"

    def given(self, beta: float, top: int) -> float:
        cost = reject_cost(beta)
        return 1 - cost if cost else math.inf
