"""A set classifier whose β is calibrated to a wanted recall."""

import math
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import _safe_indexing, indexable

from ndcore.arrays import Bools, Ints
from ndcore.estimators.nondeterministic import SetClassifier
from ndcore.posteriors.cross_validation import cross_val_posteriors
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.training import seeded_learner
from ndcore.scoring.choice import recall_obstacle
from ndcore.scoring.needs import RecallNeed, columns_of
from ndcore.scoring.recall import rows_needed


class CalibratedSetClassifier(SetClassifier):
    """Answer with sets that hold the true class with probability at least ``recall``.

    A share ``calibration_size`` of the rows is kept from training and sets β, which makes the recall a
    promise for new rows from the same source: on average over calibration samples, or with the given
    ``confidence``. ``protect`` names classes that each get the promise and a β of their own. If that share is
    too few rows, the model trains on all of them and β comes from cross-validation with ``folds`` and
    ``repeats``: an estimate, and no promise.

    Attributes
    ----------
    beta_ : the β used; one a class with ``protect``
    decision_ : the same as a ``Decision``
    promised_ : whether the recall is a promise
    n_calibration_ : the rows that β was chosen on
    obstacle_ : why β is infinite and what would do, or None
    """

    def __init__(
        self,
        estimator: Any = None,
        recall: float = 0.9,
        confidence: float | None = None,
        protect: tuple[object, ...] = (),
        calibration_size: float = 0.25,
        folds: int = 5,
        repeats: int = 2,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.recall = recall
        self.confidence = confidence
        self.protect = protect
        self.calibration_size = calibration_size
        self.folds = folds
        self.repeats = repeats
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """With ``groups``, whole groups are kept from training and the promise is for rows of new groups."""
        if not 0 < self.calibration_size < 1:
            raise ValueError(f"calibration_size is a fraction between 0 and 1, not {self.calibration_size}.")
        codes = self._encode(y)
        X, labels, groups = indexable(X, self.classes_[codes], groups)
        seed = self.random_state or 0
        need = RecallNeed(self.recall, self.confidence, tuple(self.protect))
        learner = seeded_learner(self._learner(), seed)
        units = np.arange(len(codes)) if groups is None else pd.factorize(np.asarray(groups))[0]
        train, held = self._split(codes, units, np.random.default_rng(seed))
        self.promised_ = all(len(rows) >= rows_needed(self.recall, self.confidence) for rows in held)
        self.promised_ &= len(np.unique(codes[train])) > 1
        if self.promised_:
            rows = np.concatenate(held)
            self.estimator_ = learner.fit(_safe_indexing(X, train), labels[train])
            zeros = np.zeros_like(rows)
            proba = self.predict_proba(_safe_indexing(X, rows))
            post = Posteriors(proba, codes[rows], self.classes_, rows, zeros, zeros)
        else:
            self.estimator_ = learner.fit(X, labels)
            folds = min(self.folds, int(units.max()) + 1)
            post = cross_val_posteriors(
                learner, X, y if isinstance(y, pd.Series) else labels, folds, self.repeats, groups, seed
            )
        self.decision_ = need.solve(post)
        self.beta_ = self.decision_.betas
        self.n_calibration_ = post.n_rows
        self.obstacle_ = recall_obstacle(post, need, self.decision_)
        return self

    def _split(self, codes: Ints, units: Ints, rng: np.random.Generator) -> tuple[Ints, list[Ints]]:
        """The training rows, and the calibration rows of each promise.

        Rows of one group are not independent, so a promise rests on one random row of each.
        """
        count = int(units.max()) + 1
        spared = (rng.permutation(count) < math.floor(count * self.calibration_size))[units]
        held = rng.permutation(np.flatnonzero(spared))
        protected = columns_of(tuple(self.protect), [str(label) for label in self.classes_])
        parts = [held[codes[held] == column] for column in protected] or [held]
        return np.flatnonzero(~spared), [rows[np.unique(units[rows], return_index=True)[1]] for rows in parts]

    def predict_set(self, X: Any) -> Bools:
        """One row a case and one column for each of ``classes_``: true where the class is in the answer."""
        proba = self.predict_proba(X)
        return self.decision_.sets(proba)
