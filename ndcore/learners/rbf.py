"""A support vector machine with a Gaussian kernel, and with the probabilities of the paper's linear one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from sklearn.svm import SVC

from ndcore.arrays import Floats, Ints
from ndcore.data.blocks import by_blocks
from ndcore.learners.base import MarginClassifier
from ndcore.learners.linear import row_space
from ndcore.learners.pairs import PLATT_FOLDS, Coupling, count_errors, fit_platt
from ndcore.learners.search import Split, enough_splits, inner_splits

# Gamma is in units of 1 / the mean squared distance between rows. A sharper kernel needs less C.
_GRID = {0.125: (1, 10, 100, 1000), 0.5: (1, 10, 100, 1000), 2.0: (1, 10, 100), 8.0: (1, 10, 100)}
_FIRST = (0.5, 10)
_SEARCH_ROWS, _SEARCH_FOLDS, _SEARCH_CLASSES, _SEARCH_TESTS = 3000, 3, 50, 900
# libsvm's tolerance is in units of the margin. A rough one is far quicker, and serves the inner folds.
_ROUGH = 0.1
_BLOCK_ROWS = 128


def gaussian_kernel(centres: Floats, gamma: float, points: Floats) -> Floats:
    """exp(−γ‖point − centre‖²), with a row for each point and a column for each centre."""
    exponent = (2 * gamma * points) @ centres.T
    exponent -= gamma * np.vecdot(points, points)[:, None]
    exponent -= gamma * np.vecdot(centres, centres)
    # The floor keeps exp, and the products after it, away from underflow, where they are slow.
    return np.exp(np.clip(exponent, -100, 0, out=exponent), out=exponent)


@dataclass(frozen=True, eq=False)
class KernelMachine:
    """A decision value for each pair of classes, from training rows that are called support ``vectors``.

    Class c's are those from starts[c] to starts[c + 1]. Each has one of ``weights`` against every class.
    """

    vectors: Floats
    starts: Ints
    weights: Floats
    intercepts: Floats
    gamma: float

    def __call__(self, features: Floats) -> Floats:
        a, b = np.triu_indices(len(self.starts) - 1, 1)
        classes = list(map(slice, self.starts[:-1], self.starts[1:]))

        def decide(block: Floats) -> Floats:
            kernel = gaussian_kernel(self.vectors, self.gamma, block)
            sums = np.stack([kernel[:, own] @ self.weights[own] for own in classes], axis=1)
            return sums[:, a, b] + sums[:, b, a] + self.intercepts

        return by_blocks(decide, features, _BLOCK_ROWS)


def fit_machine(
    points: Floats, codes: Ints, k: int, C: float, gamma: float, tolerance: float = 1e-3
) -> tuple[KernelMachine, Ints]:
    """libsvm's machine, and the rows that support it. A class that ``codes`` lacks loses to the others."""
    seen = np.bincount(codes, minlength=k) > 0
    a, b = np.triu_indices(k, 1)
    support, weights, intercepts = np.empty(0, dtype=np.intp), np.empty((0, k)), 1.0 * seen[a] - seen[b]
    if seen.sum() > 1:
        # Each row twice at half the cost is the same model, and spares scikit-learn's warning that there
        # are many classes for so few rows.
        copies = 2 if 2 * seen.sum() > len(codes) else 1
        svc = SVC(C=C / copies, gamma=gamma, tol=tolerance, random_state=0)
        support = svc.fit(points.repeat(copies, axis=0), codes.repeat(copies)).support_ // copies
        sign = -1 if seen.sum() == 2 else 1  # With two classes, scikit-learn's values speak for the second.
        weights = np.zeros((len(support), k))
        weights[seen & (np.arange(k) != codes[support, None])] = sign * svc.dual_coef_.T.ravel()
        intercepts[seen[a] & seen[b]] = sign * svc.intercept_
    starts = np.searchsorted(codes[support], np.arange(k + 1))
    return KernelMachine(points[support], starts, weights, intercepts, gamma), support


def fit_kernel_machine(
    features: Floats, codes: Ints, k: int, rng: np.random.Generator, splits: list[Split]
) -> tuple[Coupling, Callable[[], Floats]]:
    """The model with the most accurate C and gamma, and a function for the splits' held-out probabilities."""
    # A wide table's rows are as far apart in their own span, which has few coordinates.
    points = row_space(features)[0] if features.shape[1] > len(features) else features
    C, gamma = _search(points, codes, 1 / max(2 * float(points.var(axis=0).sum()), 1e-12), rng)
    parts = [
        (test, fit_machine(points[train], codes[train], k, C, gamma, _ROUGH)[0]) for train, test in splits
    ]
    whole, support = fit_machine(points, codes, k, C, gamma)
    sigmoids = fit_platt(whole, parts, points, codes, k)

    def held_out() -> Floats:
        return np.vstack([Coupling(machine, sigmoids, k).proba(points[test]) for test, machine in parts])

    return Coupling(replace(whole, vectors=features[support]), sigmoids, k), held_out


def _search(points: Floats, codes: Ints, unit: float, rng: np.random.Generator) -> tuple[float, float]:
    """C and gamma, from a sample of the classes and rows. It walks the grid while a neighbour errs less."""
    classes = rng.permutation(int(codes.max()) + 1)[:_SEARCH_CLASSES]
    sample = rng.permutation(np.flatnonzero(np.isin(codes, classes)))[:_SEARCH_ROWS]
    points, codes = points[sample], np.unique(codes[sample], return_inverse=True)[1]
    splits = enough_splits(inner_splits(codes, _SEARCH_FOLDS, rng), _SEARCH_TESTS)

    @cache
    def errors(setting: tuple[float, float]) -> tuple[int, float, float]:
        """A tie goes to the smoother machine."""
        (gamma, C), wrong = setting, 0
        for train, test in splits:
            machine, _ = fit_machine(points[train], codes[train], len(classes), C, gamma * unit, _ROUGH)
            wrong += count_errors(machine, points[test], codes[test], len(classes))
        return wrong, float(C), float(gamma * unit)

    def around(gamma: float, C: float) -> list[tuple[float, float]]:
        steps = [(gamma, C), (gamma * 4, C), (gamma / 4, C), (gamma, C * 10), (gamma, C / 10)]
        return [(sharpness, cost) for sharpness, cost in steps if cost in _GRID.get(sharpness, ())]

    here: tuple[float, float] = _FIRST
    while (best := min(around(*here), key=errors)) != here:
        here = best
    return errors(here)[1:]


class KernelSVM(MarginClassifier):
    """A support vector machine with a Gaussian kernel, Platt scaling and pairwise coupling.

    It picks C and the kernel's width by 3-fold cross-validation on up to 3,000 training rows.
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def _train(self, features: Floats, codes: Ints, k: int, rng: np.random.Generator) -> Coupling:
        return fit_kernel_machine(features, codes, k, rng, inner_splits(codes, PLATT_FOLDS, rng))[0]
