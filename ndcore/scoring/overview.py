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


def overview(post: Posteriors, decision: Decision, values: ArrayLike) -> Overview:
    """Sweep each fold at these values, with the decision's rule and floors."""
    split = post.split
    parts = [
        tally(post.proba[lines], post.y[lines], decision.rule, values, decision.floors)
        for lines in (np.flatnonzero(split == number) for number in np.flatnonzero(np.bincount(split)))
    ]
    total, by_fold = reduce(add, parts), [part.scores() for part in parts]
    deviation = {name: np.std([scores[name] for scores in by_fold], axis=0) for name in by_fold[0]}
    single = np.bincount(post.y[post.proba.argmax(axis=1) == post.y], minlength=len(post.classes))
    return Overview(total, total.scores(), deviation, post.counts, single)
