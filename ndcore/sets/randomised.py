"""Adaptive prediction sets with a draw for each row, which keeps them from overshooting the wanted recall.

The draw comes from the row's probabilities and a seed, so a case always gets the same answer. An answer may
be empty.
"""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from pandas.util import hash_array

from ndcore.arrays import Floats
from ndcore.sets.base import Rule, by_column


@dataclass(frozen=True)
class Randomised(Rule):
    seed: int = 0

    @abstractmethod
    def _ranked_entries(self, ranked: Floats, draws: Floats) -> Floats:
        """The entry points of falling probabilities, given a column of draws from 0 to 1."""

    def _draws(self, ranked: Floats) -> Floats:
        # Four digits of the likeliest classes, which the rounding of one machine or batch does not reach.
        digits = np.rint(1e4 * np.log(np.maximum(ranked[:, :4], 1e-300))).astype(np.int64).view(np.uint64)
        keys = np.full(len(ranked), self.seed % 2**64, dtype=np.uint64)
        for column in digits.T:
            keys = hash_array(keys + hash_array(column))
        # Rows that are wholly sure are all alike. One draw must not empty all their answers.
        return np.where(ranked[:, 1:].any(axis=1), keys / 2.0**64, 0.0)[:, None]

    def entries(self, proba: Floats) -> Floats:
        ranked = np.sort(proba, axis=1)[:, ::-1]
        return by_column(proba, self._ranked_entries(ranked, self._draws(ranked)), top_always=False)

    def variants(self, seed: int) -> list[Self]:
        return [replace(self, seed=seed)]


@dataclass(frozen=True)
class RandomisedAPS(Randomised):
    """Romano, Sesia and Candès (2020). The value is the total probability."""

    name, title = "aps_random", "Randomised APS"
    description = "Like APS, but the class that crosses the total is kept only by a draw."

    def _ranked_entries(self, ranked: Floats, draws: Floats) -> Floats:
        return np.cumsum(ranked, axis=1) - (1 - draws) * ranked

    def say(self, value: float) -> str:
        return f"a total probability of {min(value, 1):.4g}"


@dataclass(frozen=True)
class RAPS(RandomisedAPS):
    """Angelopoulos and others (2021). Each class beyond the first ``free`` adds ``penalty`` to the total."""

    penalty: float = 0.01
    free: int = 1

    name, title = "raps", "RAPS"
    description = "Randomised APS with a penalty on long answers, which suits many classes."

    def _ranked_entries(self, ranked: Floats, draws: Floats) -> Floats:
        beyond = np.maximum(np.arange(1, ranked.shape[1] + 1) - self.free, 0)
        return super()._ranked_entries(ranked, draws) + self.penalty * beyond

    def variants(self, seed: int) -> list[Self]:
        return [
            replace(self, seed=seed, penalty=penalty, free=free)
            for free in (1, 2, 5)
            for penalty in (0.01, 0.001, 0.1, 0.5)
        ]

    def say(self, value: float) -> str:
        return f"a total of {value:.4g}, with a penalty of {self.penalty:g} for each class beyond {self.free}"


@dataclass(frozen=True)
class SAPS(Randomised):
    """Huang and others (2024). Beyond the top class, each counts ``penalty`` whatever its probability."""

    penalty: float = 0.1

    name, title = "saps", "SAPS"
    description = "Trusts only the top probability and the order of the others."

    def _ranked_entries(self, ranked: Floats, draws: Floats) -> Floats:
        entries = ranked[:, :1] + (np.arange(ranked.shape[1]) - 1 + draws) * self.penalty
        entries[:, :1] = draws * ranked[:, :1]
        return entries

    def variants(self, seed: int) -> list[Self]:
        return [replace(self, seed=seed, penalty=penalty) for penalty in (0.1, 0.02, 0.05, 0.2, 0.5)]

    def say(self, value: float) -> str:
        return f"a total of {value:.4g}, with {self.penalty:g} for each further class"
