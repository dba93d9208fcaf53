"""A classifier that answers with the set of classes that has the best expected Fβ."""

from typing import Any, Self

import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import Tags, assert_all_finite, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ndcore.arrays import Bools, Floats, Ints, Labels
from ndcore.data.labels import encode_labels
from ndcore.learners.registry import make_learner
from ndcore.posteriors.training import aligned_proba
from ndcore.sets.beta import check_beta
from ndcore.sets.fbeta import predict_sets


class SetClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """What the set classifiers share: a fitted ``estimator_`` whose columns follow ``classes_``."""

    estimator: Any
    estimator_: Any

    def _learner(self) -> Any:
        return make_learner("logistic") if self.estimator is None else clone(self.estimator)

    def _encode(self, y: ArrayLike) -> Ints:
        if not isinstance(y, pd.Series | pd.Categorical):
            y = column_or_1d(y, warn=True)
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        self.classes_, codes = encode_labels(y)
        return codes

    @property
    def n_features_in_(self) -> int:
        return int(self.estimator_.n_features_in_)

    @property
    def feature_names_in_(self) -> Labels:
        return self.estimator_.feature_names_in_

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self, "estimator_")
        return aligned_proba(self.estimator_, X, self.classes_)

    def predict(self, X: Any) -> Labels:
        """The single most probable class."""
        top = self.predict_proba(X).argmax(axis=1)
        return self.classes_[top]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self._learner()).input_tags
        return tags


class NondeterministicClassifier(SetClassifier):
    """Turn any classifier with ``predict_proba`` into one that answers with sets.

    ``estimator`` defaults to the ``logistic`` learner. ``beta`` is one number or one a class, and may be
    changed after fitting. With ``ordinal``, sets are intervals of ``classes_``, which follow the order of an
    ordered categorical ``y``.

    >>> from ndcore import load_dataset
    >>> iris = load_dataset("iris")
    >>> NondeterministicClassifier(beta=2.0).fit(iris.X, iris.y).predict_set(iris.X.iloc[[0, 70]])
    array([[ True, False, False],
           [False,  True,  True]])
    """

    def __init__(self, estimator: Any = None, beta: ArrayLike = 1.0, ordinal: bool = False) -> None:
        self.estimator = estimator
        self.beta = beta
        self.ordinal = ordinal

    def fit(self, X: Any, y: ArrayLike) -> Self:
        check_beta(self.beta)
        codes = self._encode(y)
        self.estimator_ = self._learner().fit(X, self.classes_[codes])
        return self

    def predict_set(self, X: Any) -> Bools:
        """One row a case and one column for each of ``classes_``: true where the class is in the answer."""
        return predict_sets(self.predict_proba(X), self.beta, self.ordinal)
