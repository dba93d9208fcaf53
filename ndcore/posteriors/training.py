"""Training any learner in the same way everywhere, and reading its probabilities by class."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints, Labels
from ndcore.data.labels import encode_labels, is_ordered
from ndcore.data.order import content_order, take_rows
from ndcore.learners.registry import make_learner


def check_learner(learner: Any) -> Any:
    """The learner, provided that it is a name or can give probabilities."""
    if isinstance(learner, type) or not (isinstance(learner, str) or hasattr(learner, "predict_proba")):
        raise ValueError(f"The learner must be a name, or a classifier with predict_proba, not {learner!r}.")
    return learner


def seeded_learner(learner: Any, seed: int = 0) -> Any:
    """A new learner, from a name or as a clone, whose unset random states are ``seed``."""
    from sklearn.base import clone  # The dashboard's server names these functions, but starts without it.

    fresh = make_learner(learner) if isinstance(learner, str) else clone(learner)
    settings = fresh.get_params().items()
    unset = [name for name, value in settings if name.rpartition("__")[2] == "random_state" and value is None]
    if unset:
        fresh.set_params(**dict.fromkeys(unset, seed))
    return fresh


def fit_model(learner: Any, X: Any, y: ArrayLike, seed: int = 0) -> Any:
    """A seeded clone of the learner, trained on the rows in their content order."""
    labels, order = np.asarray(y), content_order(X, y)
    return seeded_learner(learner, seed).fit(take_rows(X, order), labels[order])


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
    own = model.predict_proba(X)
    proba = np.zeros((len(own), len(classes)))
    column = {label: position for position, label in enumerate(classes)}
    proba[:, [column[label] for label in model.classes_]] = own
    return proba
