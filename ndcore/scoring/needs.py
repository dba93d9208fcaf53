"""What an expert may ask for. Each need says itself in words, and finds its β on held-out rows."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ndcore.posteriors.table import Posteriors
from ndcore.scoring.budget import beta_for_share, beta_for_size
from ndcore.scoring.recall import beta_for_recall, class_betas_for_recall, conformal_rank
from ndcore.scoring.search import beta_for_score
from ndcore.scoring.sweep import tally
from ndcore.sets.band import beta_for_cost, cost_band
from ndcore.sets.decision import Decision

_INTERVAL_BETAS = np.concatenate([np.arange(400) / 100, np.geomspace(4, 1e6, 400), [np.inf]])


def columns_of(labels: tuple[object, ...], names: list[str]) -> list[int]:
    """The columns of classes given by name."""
    for label in labels:
        if str(label) not in names:
            raise ValueError(f"There is no class named {label!r}. Choose from: {', '.join(names[:20])}.")
    return [names.index(str(label)) for label in labels]


@dataclass(frozen=True)
class RecallNeed:
    """The true class is in the answer this often: overall, or within each class named in ``protect``."""

    recall: float = 0.95
    confidence: float | None = None
    protect: tuple[object, ...] = ()

    def __str__(self) -> str:
        cases = f" for each of {', '.join(map(str, self.protect))}" if self.protect else ""
        sure = "on average" if self.confidence is None else f"with {100 * self.confidence:g}% confidence"
        return (
            f"The true class must be in the answer at least {100 * self.recall:g}% of the time{cases}, "
            f"{sure}."
        )

    def solve(self, post: Posteriors, ordinal: bool = False) -> Decision:
        if ordinal:
            return self._solve_intervals(post)
        if not self.protect:
            return Decision(beta_for_recall(post.proba, post.y, self.recall, post.repeat, self.confidence))
        columns = columns_of(self.protect, post.names)
        floors = class_betas_for_recall(
            post.proba, post.y, self.recall, columns, post.repeat, self.confidence
        )
        return Decision(0.0, tuple(floors.tolist()))

    def _solve_intervals(self, post: Posteriors) -> Decision:
        """Intervals are not nested, so there is no calibration: take the least β that is enough here."""
        hits = tally(post.proba, post.y, _INTERVAL_BETAS, ordinal=True).class_hits
        counts = hits[-1]
        columns = columns_of(self.protect, post.names)
        hits, counts = (
            (hits[:, columns], counts[columns]) if columns else (hits.sum(1)[:, None], [counts.sum()])
        )
        ranks = [conformal_rank(int(n) // post.repeats, self.recall, self.confidence) for n in counts]
        enough = (hits >= np.array(ranks) * post.repeats).all(axis=1)
        return Decision(float(_INTERVAL_BETAS[enough.argmax()]) if enough.any() else math.inf, ordinal=True)


@dataclass(frozen=True)
class SizeNeed:
    """Answers name at most this many classes on average."""

    size: float = 1.5

    def __str__(self) -> str:
        return f"We can follow up {self.size:g} classes a case on average."

    def solve(self, post: Posteriors, ordinal: bool = False) -> Decision:
        return Decision(beta_for_size(post.proba, self.size, ordinal), ordinal=ordinal)


@dataclass(frozen=True)
class ShareNeed:
    """At most this share of the answers name several classes."""

    several: float = 0.2

    def __str__(self) -> str:
        return f"At most {100 * self.several:g}% of cases may get several classes."

    def solve(self, post: Posteriors, ordinal: bool = False) -> Decision:
        return Decision(beta_for_share(post.proba, self.several, ordinal), ordinal=ordinal)


@dataclass(frozen=True)
class CostNeed:
    """What a wrong answer costs, and what a right answer of two classes does."""

    wrong: float = 200
    pair: float = 30

    def __str__(self) -> str:
        return (
            f"A wrong answer costs {self.wrong:g}, and a two-class answer with the truth in it {self.pair:g}."
        )

    def solve(self, post: Posteriors, ordinal: bool = False) -> Decision:
        return Decision(beta_for_cost(self.wrong, self.pair), ordinal=ordinal)


@dataclass(frozen=True)
class TwoCostNeed:
    """Two classes: the costs of missing ``positive``, of a false alarm, and of answering "both"."""

    positive: object
    miss: float = 200
    false_alarm: float = 200
    referral: float = 30

    def __str__(self) -> str:
        return (
            f"Missing {self.positive} costs {self.miss:g}, a false alarm {self.false_alarm:g}, "
            f"and referring a case as “both” {self.referral:g}."
        )

    def solve(self, post: Posteriors, ordinal: bool = False) -> Decision:
        if len(post.classes) != 2:
            raise ValueError(f"Misses and false alarms need two classes, and there are {len(post.classes)}.")
        positive_second = columns_of((self.positive,), post.names) == [1]
        first, second = (self.false_alarm, self.miss) if positive_second else (self.miss, self.false_alarm)
        band = cost_band(second, first, self.referral)
        betas = beta_for_cost(first, self.referral), beta_for_cost(second, self.referral)
        if first == second:
            return Decision(betas[0])
        return (
            Decision(min(betas), betas)
            if 2 * self.referral <= min(first, second)
            else Decision(0.0, band=band)
        )


@dataclass(frozen=True)
class ScoreNeed:
    """The best of f1, f2, u65 or u80."""

    score: str = "f1"

    def __str__(self) -> str:
        return f"Give the best {self.score.replace('f', 'F')}."

    def solve(self, post: Posteriors, ordinal: bool = False) -> Decision:
        return Decision(beta_for_score(post.proba, post.y, self.score, ordinal), ordinal=ordinal)


Need: TypeAlias = RecallNeed | SizeNeed | ShareNeed | CostNeed | TwoCostNeed | ScoreNeed
