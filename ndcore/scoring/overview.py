"""A sweep of held-out probabilities, with its spread over folds."""

from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.sweep import Tally, tally
from ndcore.sets.decision import Decision
from ndcore.sets.intervals import IntervalLadder


@dataclass(frozen=True)
class Overview:
    """At each value: the counts, the scores, and their standard deviation over folds.

    ``counts`` is the number of tests of each class, and ``single`` its hits with single answers.
    """

    tally: Tally
    scores: dict[str, Floats]
    deviation: dict[str, Floats]
    counts: Ints
    single: Ints

    @property
    def accuracy(self) -> float:
        return float(self.single.sum() / self.counts.sum())


def tally_lines(
    post: Posteriors,
    decision: Decision,
    values: ArrayLike,
    lines: Ints | slice,
    ladder: IntervalLadder | None,
) -> Tally:
    """Sweep these lines with the decision's rule and floors. ``ladder`` is that of all lines, if known."""
    own = ladder and ladder.take(lines)
    return tally(post.proba[lines], post.y[lines], decision.rule, values, decision.floors, own)


def overview(
    post: Posteriors, decision: Decision, values: ArrayLike, ladder: IntervalLadder | None = None
) -> Overview:
    """Sweep each fold at these values."""
    split = post.split
    folds = (np.flatnonzero(split == number) for number in np.flatnonzero(np.bincount(split)))
    parts = [tally_lines(post, decision, values, lines, ladder) for lines in folds]
    total, by_fold = reduce(add, parts), [part.scores() for part in parts]
    deviation = {name: np.std([scores[name] for scores in by_fold], axis=0) for name in by_fold[0]}
    single = np.bincount(post.y[post.proba.argmax(axis=1) == post.y], minlength=len(post.classes))
    return Overview(total, total.scores(), deviation, post.counts, single)
