"""Which classes are answered together."""

from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Bools, Ints
from ndcore.posteriors.table import Posteriors
from ndcore.sets.naming import distinct_sets

MOST_SETS = 14
MOST_CLASSES = 30


@dataclass(frozen=True)
class Together:
    """True class against the commonest sets. ``counts`` has a last column for other sets, if there are any.

    ``classes`` are the matrix's lines: of many classes, those that get several most often. ``several`` counts
    the answers with several classes, and ``wrong_*`` the single-answer classifier's errors on each kind.
    """

    classes: Ints
    sets: Bools
    counts: Ints
    column: Ints
    several: int
    wrong_on_several: int
    wrong_on_single: int


def answered_together(post: Posteriors, sets: Bools) -> Together:
    distinct, codes = distinct_sets(sets)
    common = np.argsort(-np.bincount(codes), kind="stable")[:MOST_SETS]
    common = np.array(sorted(common, key=lambda i: (distinct[i].sum(), distinct[i].argmax())))
    column_of = np.full(len(distinct), len(common))
    column_of[common] = np.arange(len(common))
    column, k = column_of[codes], len(post.classes)
    width = int(column.max()) + 1
    counts = np.bincount(post.y * width + column, minlength=k * width).reshape(k, width)
    several = (distinct.sum(axis=1) > 1)[codes]
    classes = np.sort(np.argsort(-np.bincount(post.y[several], minlength=k), kind="stable")[:MOST_CLASSES])
    wrong = post.proba.argmax(axis=1) != post.y
    on_several, on_single = int(wrong[several].sum()), int(wrong[~several].sum())
    return Together(
        classes, distinct[common], counts[classes], column, int(several.sum()), on_several, on_single
    )
