"""The answer with the least expected cost, when missing each class has a cost of its own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ndcore.arrays import Floats
from ndcore.sets.base import Rule
from ndcore.sets.beta import NEVER, TIE


@dataclass(frozen=True)
class Costs(Rule):
    """A class's threshold is the cost of naming one class more, over the cost of missing that class.

    The answer has every class above its threshold, and always the one that is highest in proportion to it.

    >>> Costs.of([1000, 200, 50], extra=30).sets(np.array([[0.04, 0.10, 0.86]]), 0).tolist()
    [[True, False, True]]
    """

    thresholds: tuple[float, ...]

    name, title = "costs", "Least expected cost"
    description = "Every class whose miss would cost more, on average, than naming it."

    @classmethod
    def of(cls, misses: Sequence[float], extra: float) -> Self:
        if not (all(0 < miss < math.inf for miss in misses) and 0 <= extra < math.inf):
            raise ValueError("A wrong answer must cost more than 0, and a two-class answer 0 or more.")
        return cls(tuple(extra / miss for miss in misses))

    @classmethod
    def of_band(cls, low: float, high: float) -> Self:
        """The two-class rule that answers "both" between these probabilities of the second class."""
        return cls((1 - high, low))

    @property
    def band(self) -> tuple[float, float]:
        """The two edges, which meet where "both" never pays."""
        first, second = self.thresholds
        return (second, round(1 - first, 15)) if first + second < 1 else (second / (first + second),) * 2

    def entries(self, proba: Floats) -> Floats:
        if proba.shape[1] != len(self.thresholds):
            raise ValueError(f"These costs are for {len(self.thresholds)} classes, not {proba.shape[1]}.")
        with np.errstate(divide="ignore", over="ignore"):
            ratios = np.minimum((np.array(self.thresholds) + TIE) / proba, NEVER / 2)
        # Of classes that tie, the first leads.
        best = (ratios <= ratios.min(axis=1, keepdims=True) * (1 + TIE)).argmax(axis=1)
        ratios[np.arange(len(best)), best] = -np.inf
        return ratios - 1

    def say(self, value: float) -> str:
        if len(self.thresholds) > 2:
            return "the classes that are cheaper to name than to miss"
        low, high = self.band
        return f"the threshold {low:.4g}" if low == high else f"the edges {low:.4g} and {high:.4g}"
