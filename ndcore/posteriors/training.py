"""Training any learner in the same way everywhere, and reading its probabilities by class."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints, Labels
from ndcore.data.labels import encode_labels, is_ordered
from ndcore.data.order import content_order, take_rows
from ndcore.data.text import as_texts
from ndcore.learners.registry import make_learner
from ndcore.learners.weights import weights_of


def check_learner(learner: Any) -> Any:
    """The learner, provided that it is a name or can give probabilities."""
    if isinstance(learner, type) or not (isinstance(learner, str) or hasattr(learner, "predict_proba")):
        frozen = "FrozenEstimator(model)).fit(X, y)" if is_trained(learner) else "model)"
        way = f" Give it probabilities with scikit-learn's CalibratedClassifierCV({frozen}."
        raise ValueError(
            f"The learner must be a name, or a classifier with predict_proba, not {learner!r}."
            + way * (hasattr(learner, "fit") and not isinstance(learner, type))
        )
    return learner


def is_trained(learner: Any) -> bool:
    return hasattr(learner, "classes_")


def rows_for(model: Any, X: Any) -> Any:
    """A frame as a scikit-learn model takes it: the columns that it was trained on, or one text a row.

    ndcore's own have ``reads_tables``, and take it as it is.
    """
    if not isinstance(X, pd.DataFrame) or getattr(model, "reads_tables", False):
        return X
    from sklearn.frozen import FrozenEstimator
    from sklearn.pipeline import Pipeline

    first = model
    while isinstance(first, Pipeline | FrozenEstimator) or hasattr(first, "param_grid"):
        first = first[0] if isinstance(first, Pipeline) else first.estimator
    if X.shape[1] == 1 and hasattr(first, "build_analyzer"):
        return as_texts(X.iloc[:, 0])
    wanted = list(getattr(model, "feature_names_in_", ()))
    return X[wanted] if wanted and set(wanted) <= set(X.columns) else X


def train(model: Any, X: Any, y: ArrayLike, weights: Floats | None = None) -> Any:
    """Fit the model. In a pipeline, the weights go to the last step."""
    from sklearn.pipeline import Pipeline
    from sklearn.utils.validation import has_fit_parameter

    if weights is None:
        return model.fit(rows_for(model, X), y)
    last, name = model, "sample_weight"
    while isinstance(last, Pipeline):
        name, last = name.replace("sample_weight", f"{last.steps[-1][0]}__sample_weight"), last[-1]
    if not has_fit_parameter(last, "sample_weight"):
        raise ValueError(
            f"{type(last).__name__} takes no sample_weight. Leave it out, or use another learner."
        )
    return model.fit(rows_for(model, X), y, **{name: weights})


def seeded_learner(learner: Any, seed: int = 0) -> Any:
    """A new learner, from a name or as a clone, whose unset random states are ``seed``."""
    from sklearn.base import clone  # The dashboard's server names these functions, but starts without it.

    fresh = make_learner(learner) if isinstance(learner, str) else clone(learner)
    settings = fresh.get_params().items()
    unset = [name for name, value in settings if name.rpartition("__")[2] == "random_state" and value is None]
    if unset and not is_trained(fresh):
        fresh.set_params(**dict.fromkeys(unset, seed))
    return fresh


def fit_model(learner: Any, X: Any, y: ArrayLike, seed: int = 0, weights: Floats | None = None) -> Any:
    """A seeded clone of the learner, trained on the rows in their content order."""
    labels, order = np.asarray(y), content_order(X, y)
    return train(
        seeded_learner(learner, seed), take_rows(X, order), labels[order], weights_of(weights, order)
    )


def known_classes(learner: Any, y: ArrayLike) -> tuple[Labels, Ints]:
    """As ``encode_labels``, with the further classes that a learner knows if it is already trained."""
    classes, codes = encode_labels(y)
    further = pd.Index(getattr(learner, "classes_", [])).difference(classes, sort=False)
    if not len(further):
        return classes, codes
    every = np.concatenate([classes, further])
    listed = pd.Series(y).cat.categories if is_ordered(y) else ()
    known, position = encode_labels(
        pd.Categorical(every, listed, True) if set(every) <= set(listed) else every
    )
    return known, position[codes]


def aligned_proba(model: Any, X: Any, classes: Labels) -> Floats:
    """A model's probabilities with one column for each of ``classes``, and 0 for those it never saw."""
    own = model.predict_proba(rows_for(model, X))
    proba = np.zeros((len(own), len(classes)))
    column = {label: position for position, label in enumerate(classes)}
    proba[:, [column[label] for label in model.classes_]] = own
    return proba
