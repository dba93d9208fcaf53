"""Whether two columns go together by more than chance. A label of None is a gap."""

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Floats, Ints, Labels


def _together(first: Labels, second: Labels) -> Ints:
    """How often each pair of labels occurs, in the rows that have both."""
    (rows, kinds), (columns, others) = pd.factorize(first), pd.factorize(second)
    pairs = (rows * len(others) + columns)[(rows >= 0) & (columns >= 0)]
    return np.bincount(pairs, minlength=len(kinds) * len(others)).reshape(len(kinds), len(others))


def are_related(first: Labels, second: Labels) -> bool:
    """Whether Pearson's chi-squared of two columns is four standard deviations above its mean by chance."""
    counts = _together(first, second)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
    freedom = max((len(counts) - 1) * (counts.shape[1] - 1), 1)
    chi_squared = (np.square(counts - expected) / np.maximum(expected, 1e-9)).sum()
    return bool(chi_squared > freedom + 4 * np.sqrt(2 * freedom))


def is_renaming(first: Labels, second: Labels) -> bool:
    """Whether one column always tells the other."""
    met = _together(first, second) > 0
    return bool(met.sum() > 1 and met.sum(axis=0).max() == met.sum(axis=1).max() == 1)


def separates(score: Floats, own: Bools) -> bool:
    """Whether a score's mean in one class is three standard errors from that in the other."""
    score, own = score[np.isfinite(score)], own[np.isfinite(score)]
    if own.all() or not own.any():
        return False
    error = score.std() * np.sqrt(1 / own.sum() + 1 / (~own).sum())
    return bool(abs(score[own].mean() - score[~own].mean()) > 3 * error)


def agrees(guesses: Labels, truth: Labels) -> bool:
    """Whether guesses are right more often than chance would make them, by two standard errors."""
    shares = [pd.Series(labels).value_counts() / len(labels) for labels in (guesses, truth)]
    chance = (shares[0] * shares[1]).sum()
    return bool(np.mean(guesses == truth) > chance + 2 * np.sqrt(chance * (1 - chance) / len(truth)))
