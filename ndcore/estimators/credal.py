"""The naive credal classifier (Zaffalon 2002; Corani and Zaffalon 2008)."""

from typing import Any

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.blocks import by_blocks
from ndcore.estimators.scorer import ScoredBySets
from ndcore.learners.naive_bayes import NaiveBayes

_CELLS = 500_000
_TIE = 1e-9
_BISECTIONS = 45


class NaiveCredalClassifier(ScoredBySets, NaiveBayes):
    """Answer with every class that no other beats under all the priors of naive Bayes worth one row.

    It has no parameters. It shares its bins and counts with the ``nb`` learner, whose ``predict`` and
    ``predict_proba`` it keeps, and it skips missing values.

    Attributes
    ----------
    classes_ : array
        The classes in NumPy's order, which the columns of ``predict_set`` follow.

    Examples
    --------
    >>> X, y = [["red"]] * 9 + [["blue"]], ["apple"] * 8 + ["plum"] * 2
    >>> NaiveCredalClassifier().fit(X, y).predict_set([["red"], ["blue"]])
    array([[ True, False],
           [ True,  True]])
    """

    def predict_set(self, X: Any) -> Bools:
        """One row of booleans for each row of ``X``, with columns in the order of ``classes_``."""
        bins = self._answer(X, lambda features: features)
        counts, k, missing = self.model_, len(self.classes_), self._bins.sizes.sum()

        def sets(rows: Ints) -> Bools:
            return undominated(
                counts.in_class, counts.in_bin[rows].mT, counts.in_column[rows].mT, rows != missing
            )

        return by_blocks(sets, bins, _CELLS // (k * max(k, bins.shape[1])))


def undominated(class_counts: Ints, matching: Ints, observed: Ints, present: Bools) -> Bools:
    """For each row, the classes that no other class dominates.

    ``matching[i, c, j]`` counts the training rows of class c that share row i's value of feature j, and
    ``observed`` those with any value of it. Class a dominates b if, with the prior's share x given to b,
    a's probability stays above b's for all 0 < x < 1. Features that are not ``present[i, j]`` are skipped.
    """
    used = np.broadcast_to(present[:, None], matching.shape)
    counts = (np.broadcast_to(class_counts, matching.shape[:2]), matching, observed, used)
    middle = np.full(matching.shape[:2], 0.5)
    (low, low_slope), (high, high_slope) = _lower(middle, *counts), _upper(middle, *counts)
    # The log of the ratio is convex in x, so its value and tangent at ½ settle most pairs.
    lead = low[:, :, None] - high[:, None, :]
    worst = lead - np.abs(low_slope[:, :, None] - high_slope[:, None, :]) / 2
    dominated = worst.max(axis=1) > _TIE
    row, a, b = np.nonzero((lead > _TIE) & ~dominated[:, None, :])
    step = max(1, _CELLS // max(1, matching.shape[2]))
    for part in (slice(i, i + step) for i in range(0, len(row), step)):
        least = _least_lead([c[row[part], a[part]] for c in counts], [c[row[part], b[part]] for c in counts])
        dominated[row[part][least > _TIE], b[part][least > _TIE]] = True
    return ~dominated


def _lower(x: Floats, n: Ints, matching: Ints, observed: Ints, used: Bools) -> tuple[Floats, Floats]:
    """The log of a class's joint probability when its prior share 1 − x matches no feature, and its slope."""
    rest = observed + 1 - x[..., None]
    with np.errstate(divide="ignore"):
        value = np.log(n + 1 - x) + np.log(matching / rest).sum(axis=-1, where=used)
    return value, (1 / rest).sum(axis=-1, where=used) - 1 / (n + 1 - x)


def _upper(x: Floats, n: Ints, matching: Ints, observed: Ints, used: Bools) -> tuple[Floats, Floats]:
    """The same when its prior share x matches every feature."""
    top, bottom = matching + x[..., None], observed + x[..., None]
    value = np.log(n + x) + np.log(top / bottom).sum(axis=-1, where=used)
    return value, 1 / (n + x) + (1 / top - 1 / bottom).sum(axis=-1, where=used)


def _least_lead(a: list[Any], b: list[Any]) -> Floats:
    """The infimum over x of the log of a's lower over b's upper probability, by bisection on its slope."""
    x = np.full(len(a[0]), 0.5)
    for halving in range(2, _BISECTIONS + 2):
        x -= np.sign(_lower(x, *a)[1] - _upper(x, *b)[1]) / 2**halving
    return _lower(x, *a)[0] - _upper(x, *b)[0]
