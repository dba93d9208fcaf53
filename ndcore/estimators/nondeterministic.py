"""A classifier that answers with the set of classes that has the best expected Fβ."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Bools
from ndcore.estimators.base import SetClassifier
from ndcore.posteriors.training import train
from ndcore.sets.beta import check_beta
from ndcore.sets.fbeta import predict_sets


class NondeterministicClassifier(SetClassifier):
    """Turn any classifier with ``predict_proba`` into one that answers with sets.

    Parameters
    ----------
    learner : str or classifier, optional
        A learner's name, or any classifier. By default ``logistic``. A ``FrozenEstimator`` stays as it is.
    beta : float, or one for each of ``classes_``
        It may be changed after fitting.
    ordinal : bool
        Whether each set must be an interval of ``class_order_``, which follows an ordered categorical ``y``.

    Examples
    --------
    >>> from ndcore import load_dataset
    >>> iris = load_dataset("iris")
    >>> NondeterministicClassifier(beta=2.0).fit(iris.X, iris.y).predict_set(iris.X.iloc[[70]]).tolist()
    [[False, True, True]]
    """

    def __init__(self, learner: Any = None, beta: ArrayLike = 1.0, ordinal: bool = False) -> None:
        self.learner = learner
        self.beta = beta
        self.ordinal = ordinal

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train the learner on every row."""
        check_beta(self.beta)
        labels = self._read_labels(y)
        self.learner_ = train(self._new_learner(), X, labels, self._read_weights(sample_weight, len(labels)))
        return self

    def predict_set(self, X: Any) -> Bools:
        """One row a case and one column for each of ``classes_``: true where the class is in the answer."""
        proba = self.predict_proba(X)
        if not self.ordinal:
            return predict_sets(proba, self.beta)
        order = np.searchsorted(self.classes_, self.class_order_)
        return predict_sets(proba[:, order], self.beta, ordinal=True)[:, np.argsort(order)]
