"""A sweep of held-out probabilities, with its spread over folds."""

from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.posteriors.table import Posteriors
from ndcore.scoring.sweep import Tally, tally
from ndcore.sets.decision import Decision


@dataclass(frozen=True)
class Overview:
    """At each of ``betas``: the counts, the scores, and their standard deviation over folds.

    ``counts`` is the number of tests of each class, and ``single`` its hits with single answers.
    """

    betas: Floats
    tally: Tally
    scores: dict[str, Floats]
    deviation: dict[str, Floats]
    counts: Ints
    single: Ints

    @property
    def accuracy(self) -> float:
        return float(self.single.sum() / self.counts.sum())


def overview(post: Posteriors, betas: Floats, decision: Decision) -> Overview:
    """Sweep each fold at ``betas``, with the decision's floors or intervals."""
    split = post.split
    parts = [
        tally(post.proba[lines], post.y[lines], betas, decision.ordinal, decision.floors)
        for lines in (np.flatnonzero(split == number) for number in np.flatnonzero(np.bincount(split)))
    ]
    total, by_fold = reduce(add, parts), [part.scores() for part in parts]
    deviation = {name: np.std([scores[name] for scores in by_fold], axis=0) for name in by_fold[0]}
    k = len(post.classes)
    single = np.bincount(post.y[post.proba.argmax(axis=1) == post.y], minlength=k)
    return Overview(betas, total, total.scores(), deviation, np.bincount(post.y, minlength=k), single)
