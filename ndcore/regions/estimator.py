"""Drago and Muselli's regions as a scikit-learn classifier."""

import time
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ndcore.arrays import Bools, Floats, Ints, Labels
from ndcore.data.labels import encode_labels
from ndcore.learners.threads import one_core
from ndcore.regions.curved import choose_capacity, fit_curves
from ndcore.regions.families import FAMILIES, MAX_CAPACITY
from ndcore.regions.halfplane import fit_halfplanes
from ndcore.regions.results import region_of
from ndcore.regions.scaling import standardised, unit_box
from ndcore.regions.scorer import Scorer


class UncertaintyRegions(ClassifierMixin, BaseEstimator):
    """Splits the input space into C⁻ and C⁺, where only one class was seen, and the uncertain rest, U.

    Each class gets the side, within a family of classifiers, that holds most of its training points and
    none of the other's. U is what both sides claim or neither does. "Certain" holds on the training points
    only: ``measure_certainty`` tells how it holds on new ones.

    Parameters
    ----------
    family : "rbf", "halfplane", "polynomial" or "mlp"
    tolerance : int
        How many points of the other class each side may hold; always fewer than half of that class.
    capacity : "auto" or int from 1 to 8
        How flexible the sides are. Pass an earlier fit's ``capacity_`` to skip the search.
        Half-planes ignore it.
    random_state : int
        Seeds the samples of rows and the network's first weights. None means 0.

    Attributes
    ----------
    classes_ : the − class, then the + class
    capacity_ : the capacity used; 1 for half-planes
    exact_ : whether the sides are the best of their family, and not an approximation
    fit_time_ : seconds spent fitting

    >>> X, y = [[0], [1], [2], [3], [4], [5]], ["a", "a", "b", "a", "b", "b"]
    >>> UncertaintyRegions("halfplane").fit(X, y).predict_region([[0.5], [2.5], [4.5]])
    array([-1,  0,  1])
    """

    def __init__(
        self,
        family: str = "rbf",
        tolerance: int = 0,
        capacity: int | str = "auto",
        random_state: int | None = 0,
    ) -> None:
        self.family = family
        self.tolerance = tolerance
        self.capacity = capacity
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find both sides from rows of numbers and their two classes."""
        start = time.perf_counter()
        self._check_parameters()
        X, labels = validate_data(self, _no_words(X), y, dtype=[np.float64, np.float32])
        self.classes_, own = _two_classes(labels, y)
        allowed = [min(self.tolerance, (int(other.sum()) - 1) // 2) for other in own.T[::-1]]
        self._scaling = unit_box(X) if self.family == "halfplane" else standardised(X)
        Z = self._scaling(X)
        with one_core():
            self.capacity_, scorer = self._fit_scorer(Z, own, allowed)
            self._scorer = scorer.with_thresholds(Z, own, allowed)
        self.exact_ = self.family == "halfplane" and Z.shape[1] <= (1 if any(allowed) else 2)
        self.fit_time_ = time.perf_counter() - start
        return self

    def side_scores(self, X: Any) -> Floats:
        """The − side's and the + side's score, as two columns. A side claims where its score is above 0."""
        check_is_fitted(self, "fit_time_")
        Z = self._scaling(validate_data(self, X, reset=False, dtype=np.float64))
        with one_core():
            return self._scorer(Z)

    def predict_region(self, X: Any) -> Ints:
        """−1 in C⁻ (``classes_[0]``), 0 in U and +1 in C⁺."""
        return region_of(self.side_scores(X))

    def predict_set(self, X: Any) -> Bools:
        """One class in a certain region and both in U. Columns follow ``classes_``."""
        region = self.predict_region(X)
        return np.column_stack([region <= 0, region >= 0])

    def decision_function(self, X: Any) -> Floats:
        """The + side's score less the − side's: positive in C⁺ and negative in C⁻."""
        scores = self.side_scores(X)
        return scores[:, 1] - scores[:, 0]

    def predict(self, X: Any) -> Labels:
        """The class of a certain region; in U, that of the side with the higher score."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(np.intp)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _check_parameters(self) -> None:
        if self.family not in FAMILIES:
            raise ValueError(f"There is no family named {self.family!r}. Choose from: {', '.join(FAMILIES)}.")
        if not isinstance(self.tolerance, Integral) or self.tolerance < 0:
            raise ValueError(
                f"The tolerance must be a whole number of points, 0 or more, not {self.tolerance!r}."
            )
        if self.capacity not in ("auto", *range(1, MAX_CAPACITY + 1)):
            raise ValueError(
                f"The capacity must be 'auto' or an integer from 1 to {MAX_CAPACITY}, not {self.capacity!r}."
            )

    def _fit_scorer(self, Z: Floats, own: Bools, allowed: list[int]) -> tuple[int, Scorer]:
        """The capacity used, and both sides' scorers before their thresholds are set."""
        seed = self.random_state or 0
        if Z.shape[1] == 0:
            return 1, Scorer(np.asarray, np.zeros((0, 2)), np.zeros(2))
        if self.family == "halfplane":
            return 1, fit_halfplanes(Z, own, allowed, self._scaling.precision, seed)
        auto = self.capacity == "auto"
        capacity = choose_capacity(self.family, Z, own, allowed, seed) if auto else int(self.capacity)
        return capacity, fit_curves(self.family, Z, own, allowed, capacity, seed)


def _no_words(X: Any) -> Any:
    if isinstance(X, pd.DataFrame):
        for name, column in X.select_dtypes(exclude=["number", "bool"]).items():
            if pd.to_numeric(column.dropna(), errors="coerce").isna().any():
                raise ValueError(
                    f"The column {name!r} holds words, and regions need numbers. "
                    "Leave it out, or encode it in an earlier step of a Pipeline."
                )
    return X


def _two_classes(labels: Labels, given: Any) -> tuple[Labels, Bools]:
    """The classes and which of them each row has. ``given`` is y before validation lost any order."""
    ordered = getattr(getattr(given, "dtype", None), "ordered", False)
    classes, codes = encode_labels(given if ordered else labels)
    check_classification_targets(classes[:2] if len(classes) <= 2 else labels)
    if len(classes) == 1:
        raise ValueError(f"Every point is of one class, {str(classes[0])!r}. Add a point of a second class.")
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported. There are {len(classes)} classes: "
            "choose two, or one against the rest."
        )
    return classes, np.array([codes == 0, codes == 1]).T
