"""What the set classifiers share."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import Tags, assert_all_finite, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ndcore.arrays import Floats, Labels
from ndcore.estimators.scorer import ScoredBySets
from ndcore.learners.registry import make_learner
from ndcore.learners.weights import check_weights
from ndcore.posteriors.training import aligned_proba, check_learner, is_trained, known_classes


class SetClassifier(ScoredBySets, ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """A ``learner`` and, once fitted, its model ``learner_``.

    ``classes_`` is in NumPy's order, as scikit-learn's scorers assume, and the columns of every result follow
    it. ``class_order_`` has the same classes in the order for display and for intervals.
    """

    learner: Any
    learner_: Any

    def _new_learner(self) -> Any:
        learner = "logistic" if self.learner is None else self.learner
        return make_learner(learner) if isinstance(learner, str) else clone(check_learner(learner))

    def _read_labels(self, y: ArrayLike) -> Labels:
        """Note the classes, and give ``y`` as a plain array."""
        if not isinstance(y, pd.Series | pd.Categorical):
            y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        self.class_order_, codes = known_classes(self._new_learner(), y)
        self.classes_ = np.sort(self.class_order_)
        return self.class_order_[codes]

    def _read_weights(self, sample_weight: ArrayLike | None, rows: int) -> Floats | None:
        if sample_weight is None:
            return None
        if is_trained(self._new_learner()):
            raise ValueError(
                "sample_weight is for training, and a frozen model is not trained. Leave it out."
            )
        return check_weights(sample_weight, rows)

    @property
    def n_features_in_(self) -> int:
        return int(self.learner_.n_features_in_)

    @property
    def feature_names_in_(self) -> Labels:
        return self.learner_.feature_names_in_

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of ``classes_``."""
        check_is_fitted(self, "learner_")
        return aligned_proba(self.learner_, X, self.classes_)

    def predict(self, X: Any) -> Labels:
        """Each row's most probable class."""
        top = self.predict_proba(X).argmax(axis=1)
        return self.classes_[top]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self._new_learner()).input_tags
        return tags
