"""The paper's ``svm``: linear, one against one, with Platt scaling and pairwise coupling."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import SearchedClassifier
from ndcore.learners.hinge import fit_hinges
from ndcore.learners.linear import Linear, row_space
from ndcore.learners.pairs import PLATT_FOLDS, Coupling, count_errors, fit_platt, pair_batches
from ndcore.learners.search import C_GRID, Split, check_c, choose_c, inner_splits


@dataclass(frozen=True, eq=False)
class Planes:
    """A plane for each pair of classes. On the training rows' ``axes``, a wide table's take little room."""

    axes: Floats
    pairs: Linear

    def __call__(self, features: Floats) -> Floats:
        return self.pairs(features @ self.axes)


def _fit_planes(
    features: Floats, codes: Ints, k: int, subsets: Sequence[Ints], C: float, tolerance: float = 1e-5
) -> list[Linear]:
    weights = np.empty((len(subsets), k * (k - 1) // 2, features.shape[1] + 1))
    for problems, rows, signs in pair_batches(codes, k, subsets, features.shape[1]):
        weights.reshape(-1, weights.shape[2])[problems] = fit_hinges(features[rows], signs, C, tolerance)
    return [Linear(each) for each in weights]


class LinearSVM(SearchedClassifier):
    """A linear support vector machine for each pair of classes, coupled. C is picked by accuracy."""

    def _train(self, features: Floats, codes: Ints, k: int, rng: np.random.Generator) -> Coupling:
        coordinates, axes = row_space(features)

        def errors(splits: list[Split]) -> Floats:
            total = np.zeros(len(C_GRID))
            for i, C in enumerate(C_GRID):
                models = _fit_planes(coordinates, codes, k, [train for train, _ in splits], C, 1e-3)
                for model, (_, test) in zip(models, splits, strict=True):
                    total[i] += count_errors(model, coordinates[test], codes[test], k)
            return total

        splits = inner_splits(codes, PLATT_FOLDS, rng)
        self.C_ = choose_c(errors, codes, self.search, rng) if self.C is None else check_c(self.C)
        subsets = [np.arange(len(codes)), *(train for train, _ in splits)]
        whole, *parts = _fit_planes(coordinates, codes, k, subsets, self.C_)
        held_out = [(test, part) for (_, test), part in zip(splits, parts, strict=True)]
        # The copy lets go of the inner folds' planes, which share one array with these.
        planes = Planes(axes, Linear(whole.weights.copy()))
        return Coupling(planes, fit_platt(whole, held_out, coordinates, codes, k), k)
