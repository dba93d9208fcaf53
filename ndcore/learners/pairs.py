"""From one decision value for each pair of classes to one probability for each class.

Pairs (a, b) with a < b are in the order of ``np.triu_indices``, and a positive value speaks for a.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ndcore.arrays import Floats, Ints
from ndcore.data.blocks import by_blocks
from ndcore.learners.sigmoids import fit_sigmoids

Decide = Callable[[Floats], Floats]
PLATT_FOLDS = 5
_BATCH_CELLS, _BLOCK_CELLS = 20_000, 2_000_000


def pair_batches(
    codes: Ints, k: int, subsets: Sequence[Ints], width: int = 1
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """The two-class problem of every pair within every subset of rows, in batches of about equal size.

    Yields the problems' numbers (subset × pairs + pair), their rows, and signs: 1 for a, −1 for b and 0 for
    padding. Batches are smaller if each row will bring a large ``width`` of features.
    """
    by_class = np.concatenate([rows[np.argsort(codes[rows], kind="stable")] for rows in subsets])
    counts = np.concatenate([np.bincount(codes[rows], minlength=k) for rows in subsets])
    starts = np.cumsum(counts) - counts
    a, b = ((k * np.arange(len(subsets))[:, None] + side).ravel() for side in np.triu_indices(k, 1))
    sizes = counts[a] + counts[b]
    queue = np.argsort(-sizes, kind="stable")
    while len(queue):
        longest = max(1, int(sizes[queue[0]]))
        room = max(1, min(_BATCH_CELLS, _BLOCK_CELLS // width) // longest)
        batch, queue = queue[:room], queue[room:]
        place, in_a = np.arange(longest), counts[a[batch], None]
        signs = np.where(place < in_a, 1.0, -1.0) * (place < sizes[batch, None])
        spot = np.where(place < in_a, starts[a[batch], None], starts[b[batch], None] - in_a) + place
        yield batch, by_class[np.where(signs == 0, 0, spot)], signs


def count_errors(decide: Decide, features: Floats, codes: Ints, k: int) -> int:
    """How many rows the majority of the pairs' votes gets wrong."""
    a, b = np.triu_indices(k, 1)

    def elect(block: Floats) -> Ints:
        winners = np.where(decide(block) > 0, a, b) + k * np.arange(len(block))[:, None]
        return np.bincount(winners.ravel(), minlength=len(block) * k).reshape(-1, k).argmax(axis=1)

    return int(np.count_nonzero(by_blocks(elect, features, _BLOCK_CELLS // k**2) != codes))


def couple(pairwise: Floats, k: int) -> Floats:
    """Class probabilities from each pair's P(a | a or b): the second method of Wu, Lin and Weng (2004).

    >>> couple(np.array([[5 / 8, 5 / 7, 3 / 5]]), 3).round(6)
    array([[0.5, 0.3, 0.2]])
    """
    a, b = np.triu_indices(k, 1)
    r = np.zeros((len(pairwise), k, k))
    r[:, a, b] = np.clip(pairwise, 1e-7, 1 - 1e-7)
    r[:, b, a] = 1 - r[:, a, b]
    # Where Σp = 1, adding 1 to every cell of the quadratic form adds a constant, and makes it definite.
    form = 1 - r * r.mT
    form[:, np.arange(k), np.arange(k)] += np.einsum("nji,nji->ni", r, r)
    p = np.maximum(np.linalg.solve(form, np.ones((len(r), k, 1)))[..., 0], 0)
    return p / p.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Coupling:
    """A model that couples the pairs' decision values, after each has passed through its sigmoid."""

    decide: Decide
    sigmoids: Floats
    k: int

    def proba(self, features: Floats) -> Floats:
        (slope, offset), size = self.sigmoids.T, _BLOCK_CELLS // self.k**2
        return by_blocks(
            lambda rows: couple(expit(self.decide(rows) * slope + offset), self.k), features, size
        )

    def margin(self, features: Floats) -> Floats:
        """The decision value, measured from where its sigmoid crosses ½."""
        ((slope, offset),) = self.sigmoids
        return -(self.decide(features)[:, 0] * slope + offset) / max(abs(slope), 1e-6)


def fit_platt(
    whole: Decide, held_out: Sequence[tuple[Ints, Decide]], features: Floats, codes: Ints, k: int
) -> Floats:
    """The slope and offset of each pair's sigmoid (Platt 1999), fitted on held-out decision values.

    ``whole`` is the machine of all rows, and ``held_out`` has some folds' rows with the machine without them.
    """
    a, b = np.triu_indices(k, 1)
    pair_of = np.zeros((k, k), dtype=np.intp)
    pair_of[a, b] = pair_of[b, a] = np.arange(len(a))
    # A class's only row cannot be held out: without it, its pairs would point the wrong way.
    alone = np.flatnonzero(np.bincount(codes)[codes] == 1)
    against = np.empty((len(codes), k))
    for scored, decide in [*held_out, (alone, whole)]:
        for rows in np.array_split(scored, 1 + len(scored) * k**2 // _BLOCK_CELLS):
            against[rows] = np.take_along_axis(decide(features[rows]), pair_of[codes[rows]], axis=1)

    sigmoids = np.empty((len(a), 2))
    known = np.unique(np.concatenate([alone, *(scored for scored, _ in held_out)]))
    for pairs, rows, signs in pair_batches(codes, k, [known]):
        values = against[rows, np.where(signs > 0, b[pairs, None], a[pairs, None])]
        in_a, in_b = (signs > 0).sum(axis=1, keepdims=True), (signs < 0).sum(axis=1, keepdims=True)
        targets = np.where(signs > 0, (in_a + 1) / (in_a + 2), 1 / (in_b + 2))
        design = np.stack([values, np.ones_like(values)], axis=1) * np.abs(signs)[:, None]
        start = np.hstack([np.zeros(in_a.shape), np.log((in_a + 1) / (in_b + 1))])
        sigmoids[pairs] = fit_sigmoids(design, targets, np.full(2, 1e-6), start)
    return sigmoids
