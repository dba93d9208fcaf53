"""The rules that give every row the same number of classes."""

import numpy as np

from ndcore.arrays import Floats
from ndcore.sets.base import Rule, by_column
from ndcore.sets.beta import NEVER


class Top(Rule):
    """The value is the number of classes."""

    name, title = "top", "Top r"
    description = "The same number of the most probable classes for every row."

    def entries(self, proba: Floats) -> Floats:
        return by_column(proba, np.arange(float(proba.shape[1])))

    def say(self, value: float) -> str:
        return f"r = {max(np.ceil(value), 1):g}"

    def given(self, beta: float, top: int) -> float:
        if top < 1 or top % 1:
            raise ValueError(f"The top rule takes a whole number of classes from 1, not {top}.")
        return top


class Deterministic(Rule):
    """No finite value changes its answer."""

    name, title = "deterministic", "Single answer"
    description = "The most probable class alone."

    def entries(self, proba: Floats) -> Floats:
        return by_column(proba, np.array(NEVER))

    def say(self, value: float) -> str:
        return "one class" if value < np.inf else "every class"

    def given(self, beta: float, top: int) -> float:
        return 0.0
