"""What a visitor's need, or their β, gains from one learner over another, if that is more than noise."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.choosing.choice import resampled_lines
from ndcore.choosing.needs import Need
from ndcore.choosing.obstacles import find_obstacle
from ndcore.choosing.uncertainty import effective_count, student
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.percent import percent
from ndcore.scoring.scores import row_outcomes
from ndcore.sets.decision import Decision

_RESAMPLES = 60
# Less is not worth a slower model, however sure it is: 2% of a size or a cost, or half a point of a score.
_LEAST_SHARE, _LEAST_POINTS = 0.02, 0.005


@dataclass(frozen=True)
class Outcome:
    """What a decision gives on held-out rows. ``aim`` is what the need asks for, or without one Fβ."""

    aim: float
    recall: float
    size: float


@dataclass(frozen=True)
class Gain:
    need: Need | None
    before: Outcome
    after: Outcome

    def __str__(self) -> str:
        old, new = self.before, self.after
        if self.need:
            return self.need.say_gain(new.aim, old.aim)
        return (
            f"has the true class in {percent(new.recall)} of its answers instead of {percent(old.recall)} at "
            f"this β, with {new.size:.2f} classes per answer instead of {old.size:.2f}"
        )


def _lines(post: Posteriors, need: Need | None, decision: Decision) -> Floats:
    """Each line's part in the aim, the recall and the size."""
    sets = decision.sets(post.proba)
    size, hit = row_outcomes(sets, post.y)
    square = min(decision.beta, 1e6) ** 2
    aim = need.measure(post, sets) if need else hit * (1 + square) / (square + size)
    return np.array([aim, hit, size], dtype=np.float64)


def find_gain(
    posts: tuple[Posteriors, Posteriors], decisions: tuple[Decision, Decision], need: Need | None, seed: int
) -> Gain | None:
    """How the second of two learners, tested on the same folds, does better; None unless it clearly does.

    The noise is that of resampling the rows or groups, with the need met anew on each resample.
    """
    lines = [_lines(post, need, decision) for post, decision in zip(posts, decisions, strict=True)]
    before, after = (Outcome(*each.mean(axis=1).tolist()) for each in lines)
    lower = bool(need and need.lower_is_better)
    gained = before.aim - after.aim if lower else after.aim - before.aim
    if gained <= (_LEAST_SHARE * before.aim if lower else _LEAST_POINTS):
        return None
    if find_obstacle(posts[1], need, decisions[1]):
        return None

    def aim(side: int, drawn: Ints) -> float:
        if not (need and need.tuned):
            return float(lines[side][0, drawn].mean())
        sample = posts[side].take(drawn)
        return float(_lines(sample, need, need.solve(sample, decisions[side].rule))[0].mean())

    gaps = [aim(1, drawn) - aim(0, drawn) for drawn in islice(resampled_lines(posts[0], seed), _RESAMPLES)]
    count = min(effective_count(posts[0].units), len(gaps))
    return Gain(need, before, after) if count > 1 and gained > student(count) * np.std(gaps, ddof=1) else None
