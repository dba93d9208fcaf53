"""What a visitor's need, or their β, gains from one learner over another, if that is more than noise."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.choosing.choice import resampled_lines
from ndcore.choosing.needs import Need, RecallNeed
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
    """What is gained in the aim of a ``need``, or without one in recall and size.

    ``only_way`` says that the first learner falls short of a need that the second meets.
    """

    need: Need | None
    before: Outcome
    after: Outcome
    only_way: bool = False

    def __str__(self) -> str:
        old, new = self.before, self.after
        if self.need:
            return self.need.say_gain(new.aim, old.aim)
        figures = [
            ("has the true class in {} of its answers", percent(new.recall), percent(old.recall)),
            ("names {} classes per answer", f"{new.size:.2f}", f"{old.size:.2f}"),
        ]
        said = [f"{words.format(now)} instead of {then}" for words, now, then in figures if now != then]
        traded = (new.recall > old.recall) == (new.size > old.size)
        # The gain comes first, and its price after it.
        said = said if new.recall > old.recall else said[::-1]
        return "can meet your need: it " * self.only_way + (", though it " if traded else ", and ").join(said)


def _lines(post: Posteriors, need: Need | None, decision: Decision) -> Floats:
    """Each line's part in the aim, the recall and the size."""
    sets = decision.sets(post.proba)
    size, hit = row_outcomes(sets, post.y)
    square = min(decision.beta, 1e6) ** 2
    aim = need.measure(post, sets) if need else hit * (1 + square) / (square + size)
    return np.array([aim, hit, size], dtype=np.float64)


def _beyond_noise(gained: float, figure: Callable[[int, Ints], float], post: Posteriors, seed: int) -> bool:
    """``figure`` gives what the first or the second learner reaches on some lines."""
    gaps = [figure(1, drawn) - figure(0, drawn) for drawn in islice(resampled_lines(post, seed), _RESAMPLES)]
    count = min(effective_count(post.units), len(gaps))
    return bool(count > 1 and gained > student(count) * np.std(gaps, ddof=1))


def find_gain(
    posts: tuple[Posteriors, Posteriors], decisions: tuple[Decision, Decision], need: Need | None, seed: int
) -> Gain | None:
    """How the second of two learners, tested on the same folds, does better; None unless it clearly does.

    The noise is that of resampling the rows or groups, with the need met anew on each resample.
    """
    lines = [_lines(post, need, decision) for post, decision in zip(posts, decisions, strict=True)]
    before, after = (Outcome(*each.mean(axis=1).tolist()) for each in lines)
    unmet = [find_obstacle(post, need, decision) for post, decision in zip(posts, decisions, strict=True)]

    def aim(side: int, drawn: Ints) -> float:
        if not (need and need.tuned):
            return float(lines[side][0, drawn].mean())
        sample = posts[side].take(drawn)
        return float(_lines(sample, need, need.solve(sample, decisions[side].rule))[0].mean())

    def recall(side: int, drawn: Ints) -> float:
        return float(lines[side][1, drawn].mean())

    def recall_gain() -> Gain | None:
        gained = after.recall - before.recall
        clear = gained > _LEAST_POINTS and _beyond_noise(gained, recall, posts[0], seed)
        return Gain(None, before, after, only_way=bool(unmet[0] and not unmet[1])) if clear else None

    # Where answers may not get longer, or cannot get shorter, a better model shows in its recall.
    if unmet[0] and decisions[0].rule.max_size and (gain := recall_gain()):
        return gain
    if unmet[1]:
        return None
    lower = bool(need and need.lower_is_better)
    gained = before.aim - after.aim if lower else after.aim - before.aim
    if gained > (_LEAST_SHARE * before.aim if lower else _LEAST_POINTS):
        return Gain(need, before, after) if _beyond_noise(gained, aim, posts[0], seed) else None
    return recall_gain() if isinstance(need, RecallNeed) and after.size <= before.size else None
