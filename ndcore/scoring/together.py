"""Which classes are answered together."""

from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Bools, Ints
from ndcore.posteriors.table import Posteriors
from ndcore.sets.naming import distinct_sets

MOST_SETS, MOST_PAIRS = 14, 15
_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Together:
    """True class against the commonest ``sets``. ``column`` is where each line is counted.

    ``counts`` has a last column for other sets, if there are any.
    """

    sets: Bools
    counts: Ints
    column: Ints


def answered_together(post: Posteriors, sets: Bools) -> Together:
    distinct, codes = distinct_sets(sets)
    common = np.argsort(-np.bincount(codes), kind="stable")[:MOST_SETS]
    common = np.array(sorted(common, key=lambda i: (distinct[i].sum(), distinct[i].argmax())))
    column_of = np.full(len(distinct), len(common))
    column_of[common] = np.arange(len(common))
    column, k = column_of[codes], len(post.classes)
    width = int(column.max()) + 1
    counts = np.bincount(post.y * width + column, minlength=k * width).reshape(k, width)
    return Together(distinct[common], counts, column)


@dataclass(frozen=True)
class Pairs:
    """The commonest pairs of ``classes``, of ``total`` that occur.

    ``answers`` counts those that name both, and ``holding`` those of them whose true class is one of the two.
    """

    classes: Ints
    answers: Ints
    holding: Ints
    total: int


def names_pairs(sets: Bools) -> Bools:
    """The answers that say which classes go together. One that names every class does not."""
    sizes = sets.sum(axis=1)
    return (sizes > 1) & (sizes < sets.shape[1])


def answered_pairs(post: Posteriors, sets: Bools, with_class: int | None = None) -> Pairs:
    """All pairs, or those with one class, which then comes first in each."""
    several, k = np.flatnonzero(counted := names_pairs(sets)), sets.shape[1]
    both = np.zeros((k, k), dtype=np.intp)
    for start in range(0, len(several), _BLOCK_ROWS):
        block = sets[several[start : start + _BLOCK_ROWS]].astype(np.float32)
        both += (block.T @ block).astype(np.intp)
    np.fill_diagonal(both, 0)
    wanted = np.triu(both) if with_class is None else both * (np.arange(k) == with_class)[:, None]
    found = np.argwhere(wanted)
    classes = found[np.argsort(-both[*found.T], kind="stable")[:MOST_PAIRS]]
    holding = [
        np.count_nonzero(sets[counted & np.isin(post.y, pair)][:, pair].all(axis=1)) for pair in classes
    ]
    return Pairs(classes, both[*classes.T], np.array(holding, dtype=np.intp), len(found))
