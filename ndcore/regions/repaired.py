"""The paper's T(g): the regions answer where they are certain, and a learner g answers in U."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, _safe_indexing
from sklearn.utils.validation import check_is_fitted, column_or_1d, indexable

from ndcore.arrays import Bools, Ints, Labels
from ndcore.regions.estimator import UncertaintyRegions
from ndcore.regions.results import depth_of, region_of

# Enough of a class for a learner that cross-validates inside.
_LEAST_KEPT = 10


def repair(answers: Labels, region: Ints, classes: Labels) -> Labels:
    """``answers`` in U, and the region's class elsewhere."""
    return np.where(region == 0, answers, classes[(region > 0).astype(np.intp)])


def pruned_rows(regions: UncertaintyRegions, X: Any, y: ArrayLike) -> Bools:
    """The rows in U. A class with fewer than ten there is made up from its rows nearest to U."""
    scores = regions.side_scores(X)
    kept, nearest = region_of(scores) == 0, np.argsort(depth_of(scores), kind="stable")
    labels = np.asarray(y)[nearest]
    for label in regions.classes_:
        kept[nearest[labels == label][:_LEAST_KEPT]] = True
    return kept


class RepairedClassifier(ClassifierMixin, BaseEstimator):
    """``learner``, overruled in C⁻ and C⁺. With ``prune``, it is trained on ``pruned_rows`` only.

    ``regions`` is an ``UncertaintyRegions``, by default the default one. Clones of both are fitted, and
    kept as ``learner_`` and ``regions_``; ``kept_`` marks the rows that the learner saw.
    """

    def __init__(self, learner: Any, regions: UncertaintyRegions | None = None, prune: bool = False) -> None:
        self.learner = learner
        self.regions = regions
        self.prune = prune

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Find the regions, then train the learner."""
        self.regions_ = (UncertaintyRegions() if self.regions is None else clone(self.regions)).fit(X, y)
        self.classes_ = self.regions_.classes_
        X, labels = indexable(X, column_or_1d(y))
        self.kept_ = pruned_rows(self.regions_, X, labels) if self.prune else np.ones(len(labels), dtype=bool)
        self.learner_ = clone(self.learner).fit(_safe_indexing(X, self.kept_), labels[self.kept_])
        return self

    def predict(self, X: Any) -> Labels:
        """One class for each row."""
        check_is_fitted(self, "learner_")
        region = self.regions_.predict_region(X)
        return repair(self.learner_.predict(X), region, self.classes_)

    @property
    def n_features_in_(self) -> int:
        return self.regions_.n_features_in_

    @property
    def feature_names_in_(self) -> Labels:
        return self.regions_.feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
