"""A set classifier whose β is calibrated to a wanted recall."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import indexable

from ndcore.arrays import Bools, Ints
from ndcore.choosing.needs import RecallNeed
from ndcore.choosing.obstacles import find_obstacle
from ndcore.choosing.promise import SHARE_ASIDE, decide, is_promise, keep_aside, train_beside
from ndcore.data.folds import FOLDS, REPEATS
from ndcore.data.reading.errors import listing
from ndcore.estimators.base import SetClassifier
from ndcore.posteriors.cross_validation import cross_val_posteriors
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.training import aligned_proba, fit_model, is_trained
from ndcore.sets.fbeta import beta_rule


class CalibratedSetClassifier(SetClassifier):
    """Answer with sets that hold the true class of new rows with a promised probability.

    Parameters
    ----------
    learner : str or classifier, optional
        A learner's name, or any classifier. By default ``logistic``. A ``FrozenEstimator`` is not trained,
        and all the rows set β, so they must be rows that it never saw.
    recall, confidence, protect
        As in ``RecallNeed``.
    calibration_size : float
        The share of the rows that is kept from training, and sets β.
    folds, repeats : int
        If that share is too few rows, the model trains on all, and β comes from this cross-validation.
    random_state : int
        Decides the split, and every random state that the learner leaves unset.
    ordinal : bool
        Whether each answer must be an interval of the classes, in the order of ``class_order_``.

    Attributes
    ----------
    decision_, beta_ : Decision and float
        What answers new rows. With ``protect``, ``beta_`` has one value for each of ``classes_``.
    promised_, n_calibration_ : bool and int
        Whether the recall is a promise and not an estimate, and the number of rows that set β.
    obstacle_ : str or None
        Why β is infinite, and what would do.

    Examples
    --------
    >>> from ndcore import load_dataset
    >>> data = load_dataset("vehicle")
    >>> model = CalibratedSetClassifier(recall=0.95).fit(data.X, data.y)
    >>> model.promised_, model.n_calibration_
    (True, 211)
    """

    def __init__(
        self,
        learner: Any = None,
        recall: float = 0.9,
        confidence: float | None = None,
        protect: tuple[object, ...] = (),
        calibration_size: float = SHARE_ASIDE,
        folds: int = FOLDS,
        repeats: int = REPEATS,
        random_state: int | None = 0,
        *,
        ordinal: bool = False,
    ) -> None:
        self.learner = learner
        self.recall = recall
        self.confidence = confidence
        self.protect = protect
        self.calibration_size = calibration_size
        self.folds = folds
        self.repeats = repeats
        self.random_state = random_state
        self.ordinal = ordinal

    def fit(
        self, X: Any, y: ArrayLike, groups: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Train the learner and set β.

        With ``groups``, whole groups are kept from training. The promise is then for a random row of a random
        new group, and β is also large enough for the recall over all the rows that were kept aside.
        ``sample_weight`` weighs the rows in training. The recall counts each row once.
        """
        if not 0 < self.calibration_size < 1:
            raise ValueError(f"calibration_size is a fraction between 0 and 1, not {self.calibration_size}.")
        X, labels, groups = indexable(X, self._read_labels(y), groups)
        labels = pd.Categorical(labels, self.classes_[self._columns], ordered=True)
        need, learner = RecallNeed(self.recall, self.confidence, self.protect), self._new_learner()
        seed, weights = self.random_state or 0, self._read_weights(sample_weight, len(labels))
        if is_trained(learner):
            self.learner_, post = learner, self._test_frozen(learner, X, labels, groups)
        elif (aside := keep_aside(X, labels, groups, need, seed, self.calibration_size)) is not None:
            self.learner_, post = train_beside(learner, X, labels, groups, aside, seed, weights)
        else:
            self.learner_ = fit_model(learner, X, labels, seed, weights)
            post = cross_val_posteriors(
                learner, X, labels, self.folds, self.repeats, groups, seed, sample_weight=weights
            )
        self.decision_ = decide(post, need, beta_rule(self.ordinal), guarantee=True, seed=seed)
        self.beta_ = self.decision_.values
        self.promised_, self.n_calibration_ = is_promise(post, need, guarantee=True), post.n_rows
        self.obstacle_ = find_obstacle(post, need, self.decision_)
        return self

    def _test_frozen(
        self, model: Any, X: Any, labels: pd.Categorical, groups: ArrayLike | None
    ) -> Posteriors:
        proba = aligned_proba(model, X, classes := self.classes_[self._columns])
        if len(unknown := np.setdiff1d(classes, model.classes_)):
            raise ValueError(
                f"y has {listing(unknown, 3)}, which the frozen model does not know. Leave those rows out."
            )
        return Posteriors.from_arrays(proba, labels, list(classes), groups=groups, held_out="unseen")

    def predict_set(self, X: Any) -> Bools:
        """One row a case and one column for each of ``classes_``: true where the class is in the answer."""
        proba = self.predict_proba(X)
        return self.decision_.sets(proba[:, self._columns])[:, np.argsort(self._columns)]

    @property
    def _columns(self) -> Ints:
        """The positions in ``classes_`` of the decision's columns."""
        return np.searchsorted(self.classes_, self.class_order_ if self.ordinal else self.classes_)
