"""How far a figure would move with other rows. Rows or groups are resampled, never repeats."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Ints
from ndcore.posteriors.table import Posteriors

_BUNDLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


def mean_with_interval(values: ArrayLike, units: Ints, seed: int = 0) -> Estimate:
    """The mean of ``values``, with a bootstrap over the ``units`` that they belong to."""
    rng = np.random.default_rng(seed)
    # Random bundles of units are as independent as the units, and bound the cost on large tables.
    bundle = (rng.permutation(int(units.max()) + 1) % _BUNDLES)[units]
    sums, counts = np.bincount(bundle, np.asarray(values, dtype=float)), np.bincount(bundle)
    sums, counts = sums[counts > 0], counts[counts > 0]
    draws = rng.integers(len(sums), size=(1000, len(sums)))
    low, high = np.quantile(sums[draws].sum(axis=1) / counts[draws].sum(axis=1), [0.025, 0.975])
    return Estimate(float(sums.sum() / counts.sum()), float(low), float(high))


def share_with_interval(marked: ArrayLike, units: Ints, seed: int = 0) -> Estimate:
    """The same for a share. A bootstrap of all or nothing never varies, so those get Wilson's bound."""
    share = mean_with_interval(marked, units, seed)
    margin = 3.84 / (int(units.max()) + 1 + 3.84)
    if share.value in (0, 1):
        return Estimate(share.value, max(share.value - margin, 0), min(share.value + margin, 1))
    return share


def other_folds(post: Posteriors) -> Iterator[tuple[Ints, Ints]]:
    """For each fold, the other lines of its repeat and its own. They share no row and no group."""
    for repeat in np.unique(post.repeat):
        lines = np.flatnonzero(post.repeat == repeat)
        fold = post.fold[lines]
        if (fold == fold[0]).all():
            raise ValueError("Tuning on some rows and scoring on others needs at least two folds.")
        for number in np.unique(fold):
            yield lines[fold != number], lines[fold == number]


def resampled_lines(units: Ints, draws: int, seed: int = 0) -> Iterator[Ints]:
    """Bootstrap samples of a table's lines, each taking units whole."""
    rng, count = np.random.default_rng(seed), int(units.max()) + 1
    for _ in range(draws):
        times = np.bincount(rng.integers(count, size=count), minlength=count)
        yield np.repeat(np.arange(len(units)), times[units])
