"""What every learner shares: the scikit-learn contract, on tables of numbers, words and gaps."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from ndcore.arrays import Floats, Ints, Labels
from ndcore.data.labels import encode_labels
from ndcore.learners.columns import Columns
from ndcore.learners.preprocessing import Standardiser
from ndcore.learners.threads import one_core


class TableClassifier(ClassifierMixin, BaseEstimator):
    """Reads tables and labels for a subclass, which implements ``_fit`` and ``_proba`` on plain arrays.

    Those get standardised features, unless the subclass has another ``_preprocessor``, and classes numbered
    from 0 with none left out. Frames are matched to the training frame by column name, arrays by position.
    """

    def fit(self, X: Any, y: ArrayLike) -> Self:
        table = _as_frame(X)
        self.classes_, codes = self._read_labels(y, len(table))
        self.n_features_in_ = table.shape[1]
        self._names = X.columns if isinstance(X, pd.DataFrame) else None
        self.__dict__.pop("feature_names_in_", None)
        if self._names is not None and self._names.inferred_type == "string":
            self.feature_names_in_ = self._names.to_numpy(object)
        self.columns_ = Columns.learn(table)
        values = self.columns_.read(table)
        with one_core():
            self.preprocessor_ = self._preprocessor(values, codes)
            self._fit(self.preprocessor_(values), codes)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of ``classes_``."""
        features = self._features(X)
        with one_core():
            return self._proba(features)

    def predict(self, X: Any) -> Labels:
        """Each row's most probable class."""
        top = self.predict_proba(X).argmax(axis=1)
        return self.classes_[top]

    def _preprocessor(self, values: Floats, codes: Ints) -> Any:
        return Standardiser(values, self.columns_.levels)

    def _fit(self, features: Any, codes: Ints) -> None:
        raise NotImplementedError

    def _proba(self, features: Any) -> Floats:
        raise NotImplementedError

    def _features(self, X: Any) -> Any:
        check_is_fitted(self)
        table = _as_frame(X)
        if isinstance(X, pd.DataFrame) and self._names is not None and not X.columns.equals(self._names):
            absent = self._names.difference(X.columns, sort=False)
            if len(absent):
                raise ValueError(f"X lacks columns that the model was trained on: {absent[:5].tolist()}.")
            table = X.loc[:, self._names]
        if table.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return self.preprocessor_(self.columns_.read(table))

    def _read_labels(self, y: ArrayLike | None, rows: int) -> tuple[Labels, Ints]:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        labels = np.asarray(y)
        labels = labels if labels.ndim == 1 else column_or_1d(labels, warn=True)
        if len(labels) != rows:
            raise ValueError(f"X has {rows} rows, but y has {len(labels)}.")
        classes, codes = encode_labels(labels)
        classes = classes.astype(labels.dtype)
        if labels.dtype.kind == "f" and not np.isfinite(classes).all():
            raise ValueError("y holds an infinite value. Leave out the rows without a label.")
        if labels.dtype.kind == "f" and (classes % 1).any() and len(classes) > rows / 2:
            raise ValueError("y is continuous: it holds measurements, not classes. Choose another target.")
        if len(classes) < 2:
            raise ValueError("y holds one class, and there must be at least two to tell apart.")
        # scikit-learn's scorers take classes_ to be in NumPy's order, in which "10" comes before "2".
        order = np.argsort(classes.astype(str) if isinstance(classes[0], str) else np.arange(len(classes)))
        return classes[order], np.argsort(order)[codes]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class MarginClassifier(TableClassifier):
    """A learner that, with two classes, derives its probability from one number, given by ``_margin``."""

    def decision_function(self, X: Any) -> Floats:
        """For two classes the margin or log-odds, which rises with the probability of ``classes_[1]``.

        For more, the log of each class's probability. A support vector machine's sigmoid need not cross ½
        exactly at margin 0, and ``predict`` follows the probabilities.
        """
        features = self._features(X)
        with one_core():
            if len(self.classes_) == 2:
                return self._margin(features)
            return np.log(np.maximum(self._proba(features), np.finfo(float).tiny))

    def _margin(self, features: Floats) -> Floats:
        raise NotImplementedError


def _as_frame(X: Any) -> pd.DataFrame:
    if issparse(X):
        raise ValueError("X is sparse, which the learners do not take. Pass X.toarray().")
    if not isinstance(X, pd.DataFrame):
        # As objects, the numbers in a list of mixed rows do not turn into text.
        cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
        return pd.DataFrame(check_array(cells, dtype=None, ensure_all_finite=False), copy=False)
    if 0 in X.shape:
        raise ValueError(f"X needs at least one row and one column, but its shape is {X.shape}.")
    return X
