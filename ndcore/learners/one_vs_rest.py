"""The paper's ``lr``: one logistic regression for each class against the rest."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import log_expit, softmax

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import MarginClassifier
from ndcore.learners.preprocessing import row_space, with_intercept
from ndcore.learners.search import C_GRID, Split, check_c, choose_c
from ndcore.learners.sigmoids import fit_sigmoids

_CELLS = 400_000
# Just enough to keep the intercept finite for a class that an inner fold lacks.
_INTERCEPT_RIDGE = 1e-4


class OneVsRestLogistic(MarginClassifier):
    """L2 logistic regression of each class against the rest, normalised to sum to 1.

    Unless ``C`` is given, it is the one of 0.01, 0.1, 1, 10 and 100 with the best Brier score in 2-fold
    cross-validation. ``search="full"`` repeats that five times; ``"quick"`` repeats less on larger tables.
    """

    def __init__(self, C: float | None = None, search: str = "quick", random_state: int | None = 0) -> None:
        self.C = C
        self.search = search
        self.random_state = random_state

    def _fit(self, features: Floats, codes: Ints) -> None:
        k = len(self.classes_)
        coordinates, axes = row_space(features)

        def brier(splits: list[Split]) -> Floats:
            total = np.zeros(len(C_GRID))
            for train, test in splits:
                for i, weights in enumerate(_path(coordinates[train], codes[train], k, C_GRID)):
                    error = _normalise(with_intercept(coordinates[test]) @ weights.T)
                    error[np.arange(len(test)), codes[test]] -= 1
                    total[i] += np.vdot(error, error)
            return total

        rng = np.random.default_rng(self.random_state)
        self.C_ = choose_c(brier, codes, self.search, rng) if self.C is None else check_c(self.C)
        (weights,) = _path(coordinates, codes, k, [self.C_])
        self.coef_, self.intercept_ = weights[:, :-1] @ axes.T, weights[:, -1]

    def _proba(self, features: Floats) -> Floats:
        return _normalise(features @ self.coef_.T + self.intercept_)

    def _margin(self, features: Floats) -> Floats:
        return features @ self.coef_[1] + self.intercept_[1]


def _normalise(scores: Floats) -> Floats:
    return softmax(log_expit(scores), axis=1)


def _path(features: Floats, codes: Ints, k: int, grid: Sequence[float]) -> Iterator[Floats]:
    """Each class's slopes and intercept at each C. Each solution starts from the one before."""
    coordinates, axes = row_space(features)
    design = np.ascontiguousarray(with_intercept(coordinates).T)[None]
    weights = np.zeros((k, design.shape[1]))
    counts = np.bincount(codes, minlength=k)
    weights[:, -1] = np.log((counts + 0.5) / (len(codes) - counts + 0.5))
    # With two classes, the first's model is the second's with the signs changed.
    fitted = np.arange(1 if k == 2 else 0, k)
    batches = np.array_split(fitted, min(len(fitted), 1 + k * design.size // _CELLS))
    for C in grid:
        ridge = np.append(np.full(axes.shape[1], 1 / C), _INTERCEPT_RIDGE)
        for batch in batches:
            weights[batch] = fit_sigmoids(design, 1.0 * (codes == batch[:, None]), ridge, weights[batch])
        if k == 2:
            weights[0] = -weights[1]
        yield np.hstack([weights[:, :-1] @ axes.T, weights[:, -1:]])
