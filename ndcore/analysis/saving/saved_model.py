"""A model from a saved file. It answers without scikit-learn, which is slow to load."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from ndcore.arrays import Floats, Labels
from ndcore.posteriors.training import seeded_learner


@dataclass(frozen=True, eq=False)
class SavedModel:
    """The ``learner`` and ``seed`` that it was trained with, and the attributes that training gave it."""

    learner: Any
    seed: int
    classes_: Labels
    encoder_: Any
    model_: Any
    reads_tables = True

    def predict_proba(self, X: Any) -> Floats:
        from ndcore.learners.features import on_features

        if not isinstance(X, pd.DataFrame) or X.empty:
            return self.estimator.predict_proba(X)
        return on_features(self.model_.proba, self.encoder_, X)

    @cached_property
    def estimator(self) -> Any:
        """The same model as the scikit-learn estimator that was saved."""
        estimator = seeded_learner(self.learner, self.seed)
        vars(estimator).update(classes_=self.classes_, encoder_=self.encoder_, model_=self.model_)
        estimator.n_features_in_ = len(self.encoder_.columns.positions)
        if isinstance(weights := getattr(self.model_, "weights", None), dict):
            estimator.weights_ = dict(weights)
        return estimator
