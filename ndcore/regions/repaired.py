"""The paper's T(g): the regions answer where they are certain, and a learner g answers in U."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, _safe_indexing
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ndcore.arrays import Bools, Ints, Labels
from ndcore.data.order import content_order, is_frame, take_rows
from ndcore.posteriors.training import fit_model
from ndcore.regions.estimator import UncertaintyRegions
from ndcore.regions.results import depth_of, region_of

# Enough of a class for a learner that cross-validates inside.
_LEAST_KEPT = 10


def repair(answers: Labels, region: Ints, classes: Labels) -> Labels:
    """``answers`` in U, and the region's class elsewhere."""
    return np.where(region == 0, answers, classes[(region > 0).astype(np.intp)])


def pruned_rows(regions: UncertaintyRegions, X: Any, y: ArrayLike) -> Bools:
    """The rows in U. A class with fewer than ten there is made up from its rows nearest to U."""
    scores, order = regions.side_scores(X), content_order(X, y)
    kept, nearest = region_of(scores) == 0, order[np.argsort(depth_of(scores)[order], kind="stable")]
    labels = np.asarray(y)[nearest]
    for label in regions.classes_:
        kept[nearest[labels == label][:_LEAST_KEPT]] = True
    return kept


class RepairedClassifier(ClassifierMixin, BaseEstimator):
    """Answer with the class of a certain region, C⁻ or C⁺, and leave only U to a learner.

    Parameters
    ----------
    learner : str or classifier
        What answers in U. A clone of it is trained, and kept as ``learner_``.
    regions : UncertaintyRegions, optional
        The settings of the regions. A clone is fitted, and kept as ``regions_``.
    prune : bool
        Whether to train the learner only on the rows in or nearest to U. ``kept_`` marks the rows it saw.

    Examples
    --------
    >>> from ndcore import make_learner, make_toy
    >>> ring = make_toy("ring")
    >>> RepairedClassifier(make_learner("logistic")).fit(ring.X, ring.y).score(ring.X, ring.y) > 0.75
    True
    """

    def __init__(self, learner: Any, regions: UncertaintyRegions | None = None, prune: bool = False) -> None:
        self.learner = learner
        self.regions = regions
        self.prune = prune

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find the regions, then train the learner."""
        self.regions_ = (UncertaintyRegions() if self.regions is None else clone(self.regions)).fit(X, y)
        self.classes_ = self.regions_.classes_
        labels = column_or_1d(y)
        self.kept_ = pruned_rows(self.regions_, X, labels) if self.prune else np.ones(len(labels), dtype=bool)
        self.learner_ = fit_model(self.learner, take_rows(X, np.flatnonzero(self.kept_)), labels[self.kept_])
        return self

    def predict(self, X: Any) -> Labels:
        """One class for each row."""
        check_is_fitted(self, "learner_")
        region = self.regions_.predict_region(X)
        if is_frame(X) and hasattr(self, "feature_names_in_"):
            X = _safe_indexing(X, list(self.feature_names_in_), axis=1)
        return repair(self.learner_.predict(X), region, self.classes_)

    @property
    def n_features_in_(self) -> int:
        return self.regions_.n_features_in_

    @property
    def feature_names_in_(self) -> Labels:
        return self.regions_.feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class, tags.input_tags.sparse = False, True
        return tags
