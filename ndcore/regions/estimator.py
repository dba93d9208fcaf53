"""Drago and Muselli's regions as a scikit-learn classifier."""

import time
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted

from ndcore.arrays import Bools, Floats, Ints, Labels
from ndcore.data.columns import Columns
from ndcore.data.folds import independent_units
from ndcore.data.order import is_frame, numeric_columns
from ndcore.data.samples import shuffled_rows
from ndcore.learners.base import TableEstimator, check_table
from ndcore.learners.threads import one_core
from ndcore.regions.curved import choose_capacity, fit_curves, held_out_scores
from ndcore.regions.families import FAMILIES, MAX_CAPACITY
from ndcore.regions.halfplane import fit_halfplanes
from ndcore.regions.results import region_of
from ndcore.regions.scaling import largest_value, standardised, unit_box
from ndcore.regions.scorer import Scorer
from ndcore.regions.thresholds import Thresholds


class UncertaintyRegions(TableEstimator):
    """Split the input space into C⁻ and C⁺, where only one class was seen, and the uncertain rest, U.

    Each class gets the side, within a family of classifiers, that holds most of its training points and
    none of the other's. U is what both sides claim or neither does. Curved sides are then drawn in until they
    are rarely wrong on held-out points. ``measure_certainty`` tells how they hold on new ones.

    Parameters
    ----------
    family : str
        The shape of the sides: "rbf", "halfplane", "polynomial" or "mlp".
    tolerance : int or None
        How many training points of the other class each side may hold; always fewer than half of that class.
        None sets no such limit, so that ``error`` alone decides.
    capacity : "auto" or int from 1 to 8
        How flexible curved sides are. Pass an earlier fit's ``capacity_`` to skip the search.
    random_state : int, optional
        Seeds the samples of rows and the network's first weights. None means 0.
    error : float or None
        The share of held-out points in C⁻ and C⁺ that may have the other class. Without enough rows to show
        that, nothing is certain. None gives the paper's rule, as half-planes always do.

    Attributes
    ----------
    classes_ : array
        The two classes in NumPy's order. The first is the − class, and the second the + class.
    capacity_, exact_, fit_time_ : int, bool and float
        The capacity used, whether the sides are the very best of their family, and the seconds spent.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4], [5]], ["a", "a", "b", "a", "b", "b"]
    >>> UncertaintyRegions("halfplane").fit(X, y).predict_region([[0.5], [2.5], [4.5]])
    array([-1,  0,  1])
    """

    def __init__(
        self,
        family: str = "rbf",
        tolerance: int | None = 0,
        capacity: int | str = "auto",
        random_state: int | None = None,
        error: float | None = 0.05,
    ) -> None:
        self.family = family
        self.tolerance = tolerance
        self.capacity = capacity
        self.random_state = random_state
        self.error = error

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Find both sides from rows of numbers and their two classes.

        With each row's patient or other group in ``groups``, ``error`` is for new groups.
        """
        start = time.perf_counter()
        self._check_parameters()
        table = check_table(X)
        columns, codes = self._read_training(table, y)
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported. There are {len(self.classes_)} classes: "
                "choose two, or one against the rest."
            )
        # Numbers that are held as text or as categories count as numbers here.
        columns = replace(columns, categories=[None] * len(columns.levels), levels=0 * columns.levels)
        values, straight = _numbers(columns, table), self.family == "halfplane"
        if groups is not None and np.shape(groups) != codes.shape:
            raise ValueError(f"groups needs one entry for each of the {len(codes)} rows.")
        # Half-planes in the plane draw no sample and add nothing up, so they take the rows in any order.
        if not straight or values.shape[1] > 2:
            # Rounded places in the bounding box are the same in any units, and so is their order.
            places = unit_box(columns, values).encode(values).astype(np.float32)
            order = shuffled_rows(places, codes, self.random_state or 0)
            values, codes = values[order], codes[order]
            groups = None if groups is None else np.asarray(groups)[order]
        own = np.array([codes == 0, codes == 1]).T
        allowed = [min(self.tolerance or 0, (int(other.sum()) - 1) // 2) for other in own.T[::-1]]
        self.encoder_ = (unit_box if straight else standardised)(columns, values)
        Z = self.encoder_.encode(values)
        with one_core():
            self.capacity_, scorer = self._fit_scorer(Z, own, allowed, float(np.finfo(values.dtype).eps))
            self._scorer = scorer.with_thresholds(Z, own, allowed).with_margin(scorer)
            self._thresholds = None
            if self.error is not None and not straight:
                units, seed = independent_units(pd.DataFrame(values), groups), self.random_state or 0
                scores = held_out_scores(self.family, Z, own, allowed, self.capacity_, seed, units)
                self._thresholds = Thresholds.of(scores[:, 1] - scores[:, 0], own[:, 1], units)
        self._levels = self._thresholds.at(self.error) if self._thresholds and self.error else None
        self._limited = straight or self.tolerance is not None
        self.exact_ = straight and len(self.encoder_.numbers) <= (1 if any(allowed) else 2)
        self.fit_time_ = time.perf_counter() - start
        return self

    def side_scores(self, X: Any) -> Floats:
        """The − side's and the + side's score, as two columns. A side claims where its score is above 0."""
        sides, margin = self._scores(X)
        if self._levels is None:
            return sides
        scores = np.column_stack([-margin, margin]) - self._levels
        if self._limited:
            # A side drawn in must not leave to the other what both claimed before.
            scores = np.minimum(scores, np.minimum(sides, -sides[:, ::-1]))
        return np.where(np.isfinite(self._levels), scores, -1.0)

    def thresholds(self, errors: ArrayLike) -> Floats:
        """With ``tolerance=None``, where the regions would begin for each of ``errors``, as (errors, 2).

        C⁻ is where ``decision_function`` is below the first column, and C⁺ where it is above the second.
        """
        check_is_fitted(self, "fit_time_")
        if self._limited or self._thresholds is None:
            raise ValueError("Only curved sides with tolerance=None follow from thresholds alone.")
        return np.array([self._thresholds.at(error) * [-1, 1] for error in np.ravel(errors)])

    def predict_region(self, X: Any) -> Ints:
        """−1 in C⁻ (``classes_[0]``), 0 in U and +1 in C⁺ (``classes_[1]``)."""
        return region_of(self.side_scores(X))

    def predict_set(self, X: Any) -> Bools:
        """One class in a certain region and both in U. Columns follow ``classes_``."""
        region = self.predict_region(X)
        return np.column_stack([region <= 0, region >= 0])

    def decision_function(self, X: Any) -> Floats:
        """Above 0 for ``classes_[1]``, as in all of C⁺.

        It compares the sides before ``error`` draws them in.
        """
        sides, margin = self._scores(X)
        return sides[:, 1] - sides[:, 0] if self._limited else margin

    def predict(self, X: Any) -> Labels:
        """The class of a certain region; in U, that of the side with the higher score."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(np.intp)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class, tags.input_tags.sparse = False, True
        return tags

    def _scores(self, X: Any) -> tuple[Floats, Floats]:
        """Both sides' scores by the paper's rule, and the margin."""
        check_is_fitted(self, "fit_time_")
        Z = self.encoder_.encode(_numbers(self.encoder_.columns, check_table(X)))
        with one_core():
            scores = self._scorer(Z)
        return scores[:, :2], scores[:, 2]

    def _check_parameters(self) -> None:
        if self.family not in FAMILIES:
            raise ValueError(f"There is no family named {self.family!r}. Choose from: {', '.join(FAMILIES)}.")
        if self.error is not None and not (isinstance(self.error, Real) and 0 < self.error < 0.5):
            raise ValueError(f"The error must be a share above 0 and below 0.5, or None, not {self.error!r}.")
        if self.error is None and self.tolerance is None:
            raise ValueError("The error and the tolerance cannot both be None: one must limit the sides.")
        if self.tolerance is not None and (not isinstance(self.tolerance, Integral) or self.tolerance < 0):
            raise ValueError(
                f"The tolerance must be a whole number of points, 0 or more, not {self.tolerance!r}."
            )
        if self.capacity not in ("auto", *range(1, MAX_CAPACITY + 1)):
            raise ValueError(
                f"The capacity must be 'auto' or an integer from 1 to {MAX_CAPACITY}, not {self.capacity!r}."
            )

    def _fit_scorer(self, Z: Floats, own: Bools, allowed: list[int], eps: float) -> tuple[int, Scorer]:
        """The capacity used, and both sides' scorers before their thresholds are set."""
        seed = self.random_state or 0
        if not len(self.encoder_.numbers):
            return 1, Scorer(np.asarray, np.zeros((1, 2)), np.zeros(2))
        if self.family == "halfplane":
            return 1, fit_halfplanes(Z, own, allowed, eps * largest_value(self.encoder_), seed)
        auto = self.capacity == "auto"
        capacity = choose_capacity(self.family, Z, own, allowed, seed) if auto else int(self.capacity)
        return capacity, fit_curves(self.family, Z, own, allowed, capacity, seed)


def _numbers(columns: Columns, X: Any) -> Floats:
    """The columns as complete numbers. Single precision stays, as it says how the values were rounded."""
    table = columns.select(X)
    for name, column in table.iloc[:, ~numeric_columns(table) & is_frame(X)].items():
        if column.dtype.kind in "mM" or pd.to_numeric(column.dropna(), errors="coerce").isna().any():
            raise ValueError(
                f"The column {name!r} holds categories or dates, and regions need numbers. "
                "Leave it out, or encode it in an earlier step of a Pipeline."
            )
    return check_array(table, dtype=[np.float64, np.float32], order="F", input_name="X")
