"""The paper's ``lr``: one logistic regression for each class against the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, softmax

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import SearchedClassifier
from ndcore.learners.linear import Linear, row_space, unrotated, with_intercept
from ndcore.learners.search import C_GRID, Split, check_c, choose_c
from ndcore.learners.sigmoids import fit_sigmoids

_CELLS = 400_000
# Just enough to keep the intercept finite for a class that an inner fold lacks.
_INTERCEPT_RIDGE = 1e-4


@dataclass(frozen=True, eq=False)
class OneVsRest:
    """A model whose ``scores`` are each class's log-odds against the rest."""

    scores: Linear

    def proba(self, features: Floats) -> Floats:
        return softmax(log_expit(self.scores(features)), axis=1)

    def margin(self, features: Floats) -> Floats:
        return self.scores(features)[:, 1]


class OneVsRestLogistic(SearchedClassifier):
    """L2 logistic regression of each class against the rest, normalised. C is picked by the Brier score."""

    def _train(self, features: Floats, codes: Ints, k: int, rng: np.random.Generator) -> OneVsRest:
        coordinates, axes = row_space(features)

        def brier(splits: list[Split]) -> Floats:
            total = np.zeros(len(C_GRID))
            for train, test in splits:
                for i, scores in enumerate(_path(coordinates[train], codes[train], k, C_GRID)):
                    error = OneVsRest(scores).proba(coordinates[test])
                    error[np.arange(len(test)), codes[test]] -= 1
                    total[i] += np.vdot(error, error)
            return total

        self.C_ = choose_c(brier, codes, self.search, rng) if self.C is None else check_c(self.C)
        (scores,) = _path(coordinates, codes, k, [self.C_])
        return OneVsRest(unrotated(scores.weights, axes))


def _path(features: Floats, codes: Ints, k: int, grid: Sequence[float]) -> Iterator[Linear]:
    """Each class's score at each C. Each solution starts from the one before."""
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
        yield unrotated(weights, axes)
