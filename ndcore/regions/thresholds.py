"""The thresholds at which certain regions are rarely wrong on held-out points.

A point's *margin* is the + side's score less the − side's. The + side claims the margins above its threshold,
and the − side those below minus its own. Neither threshold is below 0, so the sides never overlap.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betainc

from ndcore.arrays import Bools, Floats, Ints

# Fewer points than this in a row of one class are too often a lucky run.
_LEAST_CLAIMS = 10
# The claims must show, with this confidence, that they are wrong less than this multiple of the error.
_CONFIDENCE, _LEEWAY = 0.8, 1.5


@dataclass(frozen=True, eq=False)
class Thresholds:
    """Ever wider claims of both sides, as (steps, 2), and at each step the higher of their error rates."""

    levels: Floats
    claims: Ints
    wrong: Ints
    rates: Floats
    # What one point counts for as evidence, where an independent one counts 1.
    worth: float

    @classmethod
    def of(cls, margins: Floats, positive: Bools, units: ArrayLike | None = None) -> "Thresholds":
        """The steps that held-out ``margins`` allow. ``positive`` marks the points of the + class."""
        sides = [_side(-margins, ~positive), _side(margins, positive)]
        rates = np.unique(np.concatenate([side_rates for _, _, side_rates in sides]))
        rates = rates[np.isfinite(rates)]
        claims = np.column_stack([np.searchsorted(own, rates, side="right") for _, _, own in sides])
        levels, wrong = (
            np.column_stack([side[part][claims[:, i]] for i, side in enumerate(sides)]) for part in (0, 1)
        )
        return cls(levels, claims, wrong, rates, _worth(positive, units))

    def at(self, error: float) -> Floats:
        """Both sides' thresholds for the widest claims that keep to ``error``; ∞ for a side without any."""
        claims, wrong = self.claims.sum(axis=1), self.wrong.sum(axis=1)
        # A threshold stops just short of a wrong point, so each side that claims is charged one error more.
        charged = wrong + np.count_nonzero(self.claims, axis=1)
        # Clopper and Pearson's bound, for counts that need not be whole.
        shown = betainc(self.worth * wrong + 1, self.worth * (claims - wrong), _LEEWAY * error) > _CONFIDENCE
        kept = np.flatnonzero((self.rates <= error) & (charged <= error * claims) & shown)
        return self.levels[kept[-1]] if len(kept) else np.full(2, np.inf)


def _worth(positive: Bools, units: ArrayLike | None) -> float:
    """One over Kish's design effect, if the errors of a group's rows of one class correlate by ½."""
    if units is None:
        return 1.0
    sizes = np.bincount(2 * pd.factorize(np.asarray(units))[0] + positive)
    return float(2 / (1 + sizes @ sizes / sizes.sum()))


def _side(scores: Floats, own: Bools) -> tuple[Floats, Ints, Floats]:
    """The threshold and the errors of a side's 0, 1, 2, … surest claims, and the rate that admits each."""
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]
    scores, own = scores[order], own[order]
    claims, wrong = np.arange(1, len(own) + 1), np.cumsum(~own)
    can_end = own & (claims >= _LEAST_CLAIMS) & (np.diff(scores, append=0) < 0)
    rates = np.minimum.accumulate(np.where(can_end, wrong / claims, np.inf)[::-1])[::-1]
    return np.append(np.inf, scores), np.append(0, wrong), rates
