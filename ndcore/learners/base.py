"""What every learner shares: the scikit-learn contract, on numbers, categories and missing values.

Training gives an ``encoder_`` and a ``model_``. Both are frozen dataclasses of plain arrays, and they alone
predict.
"""

from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from ndcore.arrays import Floats, Ints, Labels
from ndcore.data.columns import Columns, fit_columns
from ndcore.data.encoder import fit_encoder
from ndcore.data.labels import encode_labels
from ndcore.data.order import as_frame, content_order, is_frame
from ndcore.learners.threads import one_core


class Model(Protocol):
    def proba(self, features: Any) -> Floats:
        """Each row's probability of each class."""


class TableEstimator(ClassifierMixin, BaseEstimator):
    """Reads the training table and its labels as scikit-learn expects, with ``classes_`` in NumPy's order."""

    def _read_training(self, X: Any, y: ArrayLike | None) -> tuple[Columns, Ints]:
        """The columns of a checked table, and each row's position in ``classes_``."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        self.classes_, codes = _read_labels(y, len(X))
        self.n_features_in_ = X.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if is_frame(X) and X.columns.inferred_type == "string":
            self.feature_names_in_ = X.columns.to_numpy(object)
        return fit_columns(X), codes


class TableClassifier(TableEstimator):
    """A learner, whose ``_train`` gets standardised features and k classes, numbered from 0.

    Frames are matched to the training frame by column name, arrays by position.
    """

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Train on a table and its labels. The order of the rows and of named columns changes nothing."""
        table = check_table(X)
        columns, codes = self._read_training(table, y)
        values = columns.read(table)
        order = content_order(values, codes)
        values, codes = np.asfortranarray(values[order]), codes[order]
        rng = np.random.default_rng(getattr(self, "random_state", None) or 0)
        with one_core():
            self.encoder_ = self._fit_encoder(columns, values, codes)
            self.model_ = self._train(self.encoder_.encode(values), codes, len(self.classes_), rng)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of ``classes_``."""
        features = self._features(X)
        with one_core():
            return self.model_.proba(features)

    def predict(self, X: Any) -> Labels:
        """Each row's most probable class."""
        top = self.predict_proba(X).argmax(axis=1)
        return self.classes_[top]

    def _fit_encoder(self, columns: Columns, values: Floats, codes: Ints) -> Any:
        return fit_encoder(columns, values)

    def _train(self, features: Any, codes: Ints, k: int, rng: np.random.Generator) -> Any:
        raise NotImplementedError

    def _features(self, X: Any) -> Any:
        check_is_fitted(self, "model_")
        return self.encoder_.encode(self.encoder_.columns.read(check_table(X)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class MarginClassifier(TableClassifier):
    """A learner whose model, with two classes, derives its probability from one number, its ``margin``."""

    def decision_function(self, X: Any) -> Floats:
        """The margin or log-odds, above 0 for ``classes_[1]``; with more classes, log-probabilities."""
        features = self._features(X)
        with one_core():
            if len(self.classes_) == 2:
                return self.model_.margin(features)
            return np.log(np.maximum(self.model_.proba(features), np.finfo(float).tiny))


class SearchedClassifier(MarginClassifier):
    """A learner that, unless ``C`` is given, picks it from 0.01 to 100 by 2-fold cross-validation.

    ``search="full"`` repeats that five times, as the paper does; ``"quick"`` repeats less on larger tables.
    """

    def __init__(
        self, C: float | None = None, search: str = "quick", random_state: int | None = None
    ) -> None:
        self.C = C
        self.search = search
        self.random_state = random_state


def check_table(X: Any) -> Any:
    """A data frame of any library as a pandas one, and anything else as an array. It must have cells."""
    if issparse(X):
        raise ValueError("X is sparse, and this estimator takes dense tables only. Pass X.toarray().")
    if not is_frame(X):
        # As objects, the numbers in a list of mixed rows do not turn into text.
        cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
        return check_array(cells, dtype=None, ensure_all_finite=False)
    if 0 in X.shape:
        raise ValueError(f"X needs at least one row and one column, but its shape is {X.shape}.")
    return as_frame(X)


def _read_labels(y: ArrayLike, rows: int) -> tuple[Labels, Ints]:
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
        raise ValueError(f"y holds one class, {str(classes[0])!r}. There must be at least two to tell apart.")
    # scikit-learn's scorers take classes_ to be in NumPy's order, in which "10" comes before "2".
    order = np.argsort(classes.astype(str) if isinstance(classes[0], str) else np.arange(len(classes)))
    return classes[order], np.argsort(order)[codes]
