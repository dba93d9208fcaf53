"""A support vector machine with a Gaussian kernel, and with the probabilities of the paper's linear one."""

import numpy as np
from sklearn.svm import SVC

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import MarginClassifier
from ndcore.learners.pairs import PLATT_FOLDS, PlattCoupling
from ndcore.learners.preprocessing import row_space
from ndcore.learners.search import inner_splits

# Gamma is in units of 1 / the mean squared distance between rows. A sharper kernel needs less C.
_GRID = {0.125: (1, 10, 100, 1000), 0.5: (1, 10, 100, 1000), 2.0: (1, 10, 100), 8.0: (1, 10, 100)}
_SEARCH_ROWS, _SEARCH_FOLDS, _SEARCH_CLASSES = 3000, 3, 50


class _Machine:
    """libsvm's decision value for every pair of k classes, even if some are not among ``codes``."""

    def __init__(self, features: Floats, codes: Ints, k: int, C: float, gamma: float) -> None:
        seen = np.bincount(codes, minlength=k) > 0
        a, b = np.triu_indices(k, 1)
        self.fitted, self.constant = seen[a] & seen[b], 1.0 * seen[a] - seen[b]
        # Each row twice at half the cost is the same model, and spares scikit-learn's warning that there
        # are many classes for so few rows.
        copies = 2 if 2 * seen.sum() > len(codes) else 1
        self.svc = SVC(C=C / copies, gamma=gamma, decision_function_shape="ovo", random_state=0)
        self.only = codes[0] if seen.sum() == 1 else None
        if self.only is None:
            self.svc.fit(features.repeat(copies, axis=0), codes.repeat(copies))

    def __call__(self, features: Floats) -> Floats:
        values = np.tile(self.constant, (len(features), 1))
        if self.only is None:
            found = self.svc.decision_function(features)
            values[:, self.fitted] = found if found.ndim == 2 else -found[:, None]
        return values

    def errors(self, features: Floats, codes: Ints) -> int:
        return int(
            np.count_nonzero(codes != (self.svc.predict(features) if self.only is None else self.only))
        )


class KernelModel:
    """The machine whose C and gamma are the most accurate in inner cross-validation, with its coupling."""

    def __init__(self, features: Floats, codes: Ints, k: int, rng: np.random.Generator) -> None:
        self.axes = row_space(features)[1] if features.shape[1] > len(features) else None
        self._points = points = self.points(features)
        unit = 1 / max(2 * points.var(axis=0).sum(), 1e-12)
        self.C, self.gamma = _search(points, codes, unit, rng)
        self._parts = [
            ((train, test), _Machine(points[train], codes[train], k, self.C, self.gamma))
            for train, test in inner_splits(codes, PLATT_FOLDS, rng)
        ]
        whole = _Machine(points, codes, k, self.C, self.gamma)
        self.coupling = PlattCoupling(whole, self._parts, points, codes, k)

    def points(self, features: Floats) -> Floats:
        """For a wide table, few coordinates with the same distances to the training rows."""
        if self.axes is None:
            return features
        within = features @ self.axes
        beyond = np.vecdot(features, features) - np.vecdot(within, within)
        return np.column_stack([within, np.sqrt(np.maximum(beyond, 0))])

    def proba(self, features: Floats) -> Floats:
        return self.coupling.proba(self.points(features))

    def held_out(self) -> Floats:
        """Each training row's probabilities from the machine that was fitted without it."""
        proba = np.empty((len(self._points), self.coupling.k))
        for (_, test), machine in self._parts:
            proba[test] = self.coupling.proba(self._points[test], machine)
        return proba


def _search(points: Floats, codes: Ints, unit: float, rng: np.random.Generator) -> tuple[float, float]:
    """C and gamma, from a sample of the classes and rows. C stops climbing once it no longer helps."""
    classes = rng.permutation(int(codes.max()) + 1)[:_SEARCH_CLASSES]
    sample = rng.permutation(np.flatnonzero(np.isin(codes, classes)))[:_SEARCH_ROWS]
    points, codes = points[sample], np.unique(codes[sample], return_inverse=True)[1]
    splits = inner_splits(codes, _SEARCH_FOLDS, rng)
    tried = []
    for gamma, costs in _GRID.items():
        previous = np.inf
        for C in costs:
            wrong = sum(
                _Machine(points[train], codes[train], len(classes), C, gamma * unit).errors(
                    points[test], codes[test]
                )
                for train, test in splits
            )
            tried.append((wrong, float(C), gamma * unit))
            if wrong > previous:
                break
            previous = wrong
    return min(tried)[1:]


class KernelSVM(MarginClassifier):
    """A support vector machine with a Gaussian kernel, Platt scaling and pairwise coupling.

    It picks C and the kernel's width by 3-fold cross-validation on up to 3,000 training rows.
    """

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def _fit(self, features: Floats, codes: Ints) -> None:
        self.model_ = KernelModel(
            features, codes, len(self.classes_), np.random.default_rng(self.random_state)
        )

    def _proba(self, features: Floats) -> Floats:
        return self.model_.proba(features)

    def _margin(self, features: Floats) -> Floats:
        return -self.model_.coupling.decide(self.model_.points(features))[:, 0]
