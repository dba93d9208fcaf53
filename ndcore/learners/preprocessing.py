"""Complete, standardised features from a matrix with gaps and coded words."""

import numpy as np

from ndcore.arrays import Floats, Ints

_FARTHEST = 1e6


class Standardiser:
    """Fills gaps with medians and flags them, scales numbers to variance 1 and gives each word a 0/1 column.

    Every output has mean 0 on the training rows, and columns that are constant there are dropped. Flags and
    words are not scaled, which would blow up the rare ones.
    """

    def __init__(self, values: Floats, levels: Ints) -> None:
        missing = np.isnan(values)
        # fmax and fmin skip gaps, and give NaN without a warning where there is nothing else.
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        self.numbers = np.flatnonzero((levels == 0) & (high > low))
        self.flagged = np.flatnonzero((levels == 0) & missing.any(axis=0) & ~missing.all(axis=0))
        self.words = {int(j): int(levels[j]) for j in np.flatnonzero(levels)}
        # Dividing by the largest size first keeps the squares of very large or small units in range.
        self.unit = np.maximum(high, -low)[self.numbers]
        ranked = np.sort(values[:, self.numbers], axis=0) / self.unit
        present, each = len(values) - missing.sum(axis=0)[self.numbers], np.arange(len(self.numbers))
        self.median = (ranked[(present - 1) // 2, each] + ranked[present // 2, each]) / 2
        expanded = self._expand(values)
        self.mean = expanded.mean(axis=0)
        self.scale = np.ones(expanded.shape[1])
        self.scale[each] = expanded[:, : len(each)].std(axis=0)

    def __call__(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.clip((self._expand(values) - self.mean) / self.scale, -_FARTHEST, _FARTHEST)

    def _expand(self, values: Floats) -> Floats:
        numbers = values[:, self.numbers] / self.unit
        parts = [np.where(np.isnan(numbers), self.median, numbers), np.isnan(values[:, self.flagged])]
        parts += [values[:, [j]] == np.arange(count) for j, count in self.words.items()]
        expanded = np.hstack(parts)
        return expanded if expanded.shape[1] else np.zeros((len(values), 1))


def row_space(features: Floats) -> tuple[Floats, Floats]:
    """The rows' coordinates on their principal axes, and those axes as columns.

    A linear model with an L2 penalty is the same model in these coordinates, of which there are never more
    than rows. That makes a wide table as cheap as a square one.
    """
    wide = features.shape[1] > len(features)
    squares, vectors = np.linalg.eigh(features @ features.T if wide else features.T @ features)
    keep = squares > 1e-12 * squares[-1]
    if not keep.any():
        return np.zeros((len(features), 1)), np.zeros((features.shape[1], 1))
    axes = features.T @ (vectors[:, keep] / np.sqrt(squares[keep])) if wide else vectors[:, keep]
    return features @ axes, axes


def with_intercept(features: Floats) -> Floats:
    """The features and a last column of ones."""
    return np.concatenate([features, np.ones((*features.shape[:-1], 1))], axis=-1)
