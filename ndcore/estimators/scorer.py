"""Scoring sets in scikit-learn's searches and cross-validation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from ndcore.scoring.scores import worth


def _set_classifier(model: Any, X: Any) -> tuple[Any, Any]:
    """The step of a search or pipeline that answers with sets, and the rows as they reach it."""
    if isinstance(model, Pipeline):
        return _set_classifier(model[-1], model[:-1].transform(X) if len(model) > 1 else X)
    if isinstance(model, FrozenEstimator):
        return _set_classifier(model.estimator, X)
    if hasattr(model, "best_estimator_"):
        return _set_classifier(model.best_estimator_, X)
    if not hasattr(model, "predict_set"):
        raise ValueError(
            f"{type(model).__name__} does not answer with sets. Wrap it in nd.NondeterministicClassifier."
        )
    return model, X


@dataclass(frozen=True)
class SetScorer:
    score: str

    def __call__(self, estimator: Any, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        model, rows = _set_classifier(estimator, X)
        sets, truth = model.predict_set(rows), pd.Index(model.classes_).get_indexer(np.ravel(y))
        if len(truth) != len(sets):
            raise ValueError(f"X has {len(sets)} rows, but y has {len(truth)}.")
        hit = sets[np.arange(len(sets)), truth] & (truth >= 0)
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=np.float64)
        return float(np.average(hit * worth(sets.sum(axis=1))[self.score], weights=weights))

    def _accept_sample_weight(self) -> bool:
        """scikit-learn's searches ask this before they pass their weights on."""
        return True


def set_scorer(score: str = "f1") -> SetScorer:
    """Make a scorer of sets, for the ``scoring`` of ``GridSearchCV`` and ``cross_val_score``.

    Parameters
    ----------
    score : {"f1", "f2", "precision", "recall", "u65", "u80"}
        As in ``score_sets``. A class that the model never saw counts as missed.

    Returns
    -------
    callable
        It takes a fitted set classifier, or a pipeline that ends in one, and ``X`` and ``y``.

    Examples
    --------
    >>> import ndcore as nd
    >>> from sklearn.model_selection import cross_val_score
    >>> iris, cautious = nd.load_dataset("iris"), nd.NondeterministicClassifier(beta=float("inf"))
    >>> cross_val_score(cautious, iris.X, iris.y, cv=2, scoring=set_scorer("f1")).tolist()
    [0.5, 0.5]
    """
    if score not in worth(1):
        raise ValueError(f"There is no score named {score!r}. Choose from: {', '.join(worth(1))}.")
    return SetScorer(score)


class ScoredBySets:
    """Gives a classifier that has ``predict_set`` the F1 of its sets as its default score."""

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The mean F1 of the sets. Where every set is one class, that is the accuracy."""
        return SetScorer("f1")(self, X, y, sample_weight)
