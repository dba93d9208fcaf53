"""The paper's ``svm``: linear, one against one, with Platt scaling and pairwise coupling."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import MarginClassifier
from ndcore.learners.hinge import fit_hinges
from ndcore.learners.pairs import PLATT_FOLDS, PlattCoupling, count_errors, pair_batches
from ndcore.learners.preprocessing import row_space
from ndcore.learners.search import C_GRID, Split, check_c, choose_c, inner_splits


@dataclass(frozen=True, eq=False)
class _Planes:
    """A row of slopes and then the intercept for each pair of classes."""

    weights: Floats

    def __call__(self, features: Floats) -> Floats:
        return features @ self.weights[:, :-1].T + self.weights[:, -1]


def _fit_planes(
    features: Floats, codes: Ints, k: int, subsets: Sequence[Ints], C: float, tolerance: float = 1e-5
) -> list[_Planes]:
    weights = np.empty((len(subsets), k * (k - 1) // 2, features.shape[1] + 1))
    for problems, rows, signs in pair_batches(codes, k, subsets, features.shape[1]):
        weights.reshape(-1, weights.shape[2])[problems] = fit_hinges(features[rows], signs, C, tolerance)
    return [_Planes(each) for each in weights]


class LinearSVM(MarginClassifier):
    """A linear support vector machine for each pair of classes, coupled into probabilities.

    Unless ``C`` is given, it is the one of 0.01, 0.1, 1, 10 and 100 with the best accuracy in 2-fold
    cross-validation. ``search="full"`` repeats that five times; ``"quick"`` repeats less on larger tables.
    """

    def __init__(self, C: float | None = None, search: str = "quick", random_state: int | None = 0) -> None:
        self.C = C
        self.search = search
        self.random_state = random_state

    def _fit(self, features: Floats, codes: Ints) -> None:
        k = len(self.classes_)
        coordinates, self.axes_ = row_space(features)

        def errors(splits: list[Split]) -> Floats:
            total = np.zeros(len(C_GRID))
            for i, C in enumerate(C_GRID):
                models = _fit_planes(coordinates, codes, k, [train for train, _ in splits], C, 1e-3)
                for model, (_, test) in zip(models, splits, strict=True):
                    total[i] += count_errors(model, coordinates[test], codes[test], k)
            return total

        rng = np.random.default_rng(self.random_state)
        splits = inner_splits(codes, PLATT_FOLDS, rng)
        self.C_ = choose_c(errors, codes, self.search, rng) if self.C is None else check_c(self.C)
        subsets = [np.arange(len(codes)), *(train for train, _ in splits)]
        whole, *parts = _fit_planes(coordinates, codes, k, subsets, self.C_)
        self.coupling_ = PlattCoupling(whole, list(zip(splits, parts, strict=True)), coordinates, codes, k)

    def _proba(self, features: Floats) -> Floats:
        return self.coupling_.proba(features @ self.axes_)

    def _margin(self, features: Floats) -> Floats:
        return -self.coupling_.decide(features @ self.axes_)[:, 0]
