"""Two methods over many data sets: who wins how often, and Wilcoxon's signed-rank test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

LEVEL = 0.01


@dataclass(frozen=True)
class Duel:
    """How often the first method wins, ties and loses, its mean lead, and the exact two-sided p."""

    wins: int
    ties: int
    losses: int
    lead: float
    p: float

    @property
    def sets(self) -> int:
        return self.wins + self.ties + self.losses

    @property
    def significant(self) -> bool:
        """Whether the difference passes the paper's test, p < 0.01."""
        return self.p < LEVEL


def duel(differences: ArrayLike) -> Duel:
    """Compare two methods by the first's lead on each data set. NaN stands for a set that one lacks.

    >>> duel([0.03, 0.01, 0.02, 0.0])
    Duel(wins=3, ties=1, losses=0, lead=0.015, p=0.25)
    """
    leads = pd.Series(differences, dtype=np.float64).dropna().round(9)
    decided = leads[leads != 0]
    # Doubled, the mean ranks of equal differences are whole numbers.
    ranks = (2 * decided.abs().rank()).astype(int)
    chance = np.ones(1)
    for rank in ranks:
        chance = (np.pad(chance, (0, rank)) + np.pad(chance, (rank, 0))) / 2
    smaller = min(ranks[decided > 0].sum(), ranks[decided < 0].sum())
    p = min(1.0, 2 * float(chance[: smaller + 1].sum()))
    return Duel(
        int((leads > 0).sum()), int((leads == 0).sum()), int((leads < 0).sum()), float(leads.mean()), p
    )


def correlation(x: pd.Series, y: pd.Series) -> float:
    """Pearson's r, or NaN with fewer than three points or no spread."""
    return float(x.corr(y)) if len(x) > 2 and x.nunique() > 1 and y.nunique() > 1 else np.nan
