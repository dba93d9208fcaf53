"""What the rules whose value is β share. Their entry points are values of β²."""

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints
from ndcore.sets.base import Rule
from ndcore.sets.beta import NEVER, TIE, check_beta, format_beta


class BetaRule(Rule):
    takes_beta = True

    def say(self, value: float) -> str:
        return f"β = {format_beta(value)}"

    def given(self, beta: float, top: int) -> float:
        return beta

    def limit(self, value: ArrayLike) -> Floats:
        betas = check_beta(value)
        with np.errstate(over="ignore"):
            finite = np.minimum(betas**2 * (1 - TIE) - TIE, NEVER)
        return np.where(np.isinf(betas), np.inf, finite)

    def beyond(self, entry: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.sqrt(np.maximum((entry + 4 * TIE) * (1 + 4 * TIE), 0))

    def searched(self, proba: Floats, y: Ints) -> Floats:
        return np.append(np.arange(81) / 20, [5, 6, 8, 10])
