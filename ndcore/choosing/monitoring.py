"""Whether a recall still holds, by a test that stays valid however often one looks."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats
from ndcore.choosing.uncertainty import wilson

Verdict: TypeAlias = Literal["holds", "below", "too few"]
FALSE_ALARMS = 0.05


def log_evidence(misses: ArrayLike, rows: ArrayLike, allowed: float) -> Floats:
    """The logarithm of the evidence that the rate of misses is above ``allowed``.

    It is the likelihood ratio, averaged over a beta prior on the higher rates. By Ville's inequality it ever
    reaches 20 at most 5% of the time when the rate is not higher. A miss may be a fraction, as of a group.

    >>> np.exp(log_evidence([12, 13], 100, 0.05)).round(1).tolist()
    [17.5, 45.1]
    """
    from scipy.special import betainc, betaln

    allowed = min(max(allowed, 1e-9), 1 - 1e-3)
    missed, found = np.asarray(misses, dtype=float), np.subtract(rows, misses)
    a, b = 1.0, max(1.0, 1 / (2 * allowed) - 1)
    with np.errstate(divide="ignore"):
        after = betaln(missed + a, found + b) + np.log(betainc(found + b, missed + a, 1 - allowed))
    before = betaln(a, b) + np.log(betainc(b, a, 1 - allowed))
    return after - before - missed * np.log(allowed) - found * np.log1p(-allowed)


@dataclass(frozen=True)
class Recall:
    """The recall of independent ``cases`` with its 95% interval, and a verdict if it has a ``target``."""

    cases: int
    recall: float
    low: float
    high: float
    target: float | None = None
    verdict: Verdict | None = None


def judge_recall(hits: Floats, target: float | None = None, tests: int = 1) -> Recall:
    """``hits`` has each case's share of answers that hold the truth.

    The false alarms are shared by ``tests``.

    No alarm is no proof: recall holds only if the cases could have shown twice the allowed misses.

    >>> [judge_recall(np.arange(n) % 20 > 0, 0.95).verdict for n in (20, 200)]
    ['too few', 'holds']
    """
    cases = len(hits)
    recall = float(np.mean(hits)) if cases else np.nan
    low, high = wilson(recall, cases) if cases else (0.0, 1.0)
    if target is None:
        return Recall(cases, recall, low, high)
    verdict: Verdict = "holds" if cases and high >= target and low > 2 * target - 1 else "too few"
    if log_evidence(cases - hits.sum(), cases, 1 - target) >= np.log(tests / FALSE_ALARMS):
        verdict = "below"
    return Recall(cases, recall, low, high, target, verdict)
