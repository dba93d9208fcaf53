"""What every learner shares: the scikit-learn contract, on numbers, categories, free text and missing values.

Training gives an ``encoder_`` and a ``model_``. Both are frozen dataclasses of plain arrays, and they alone
predict.
"""

from collections.abc import Callable
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from ndcore.arrays import Floats, Ints, Labels
from ndcore.data.columns import Columns, fit_columns
from ndcore.data.encoder import fit_encoder
from ndcore.data.labels import encode_labels
from ndcore.data.order import as_frame, content_order, is_frame, take_rows
from ndcore.data.reading.limits import MAX_UNPACKED_BYTES
from ndcore.learners.features import learn_features, on_features
from ndcore.learners.text import TextEncoder
from ndcore.learners.threads import one_core
from ndcore.learners.weights import check_weights, repeated_rows, weights_of


class Model(Protocol):
    def proba(self, features: Any) -> Floats:
        """Each row's probability of each class."""


class TableEstimator(ClassifierMixin, BaseEstimator):
    """Reads the training table and its labels as scikit-learn expects, with ``classes_`` in NumPy's order."""

    def _read_training(self, X: Any, y: ArrayLike | None) -> tuple[Columns, Ints]:
        """The columns of a checked table, and each row's position in ``classes_``."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        self.classes_, codes = _read_labels(y, X.shape[0])
        self.n_features_in_ = X.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if is_frame(X) and X.columns.inferred_type == "string":
            self.feature_names_in_ = X.columns.to_numpy(object)
        return fit_columns(X), codes


class TableClassifier(TableEstimator):
    """A learner, whose ``_train`` gets standardised features and k classes, numbered from 0.

    Frames are matched to the training frame by column name, arrays by position.
    """

    # Whether its model takes weights and sparse features. Otherwise rows are repeated, and made dense.
    _takes_rows_as_given = False
    encoder_: Any
    reads_tables = True

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train on a table and its labels. The order of the rows and of named columns changes nothing.

        A row with a ``sample_weight`` of 2 counts as two rows.
        """
        table = check_table(X, self._takes_rows_as_given)
        columns, codes = self._read_training(table, y)
        weights = None if sample_weight is None else check_weights(sample_weight, len(codes))
        if weights is not None and not weights.all():
            kept = np.flatnonzero(weights)
            return self.fit(take_rows(table, kept), self.classes_[codes[kept]], weights[kept])
        if weights is not None and not self._takes_rows_as_given:
            rows = repeated_rows(weights, codes, content_order(table, codes))
            return self.fit(take_rows(table, rows), self.classes_[codes[rows]])
        rng = np.random.default_rng(getattr(self, "random_state", None) or 0)
        with one_core():
            self.encoder_, features, order = learn_features(
                table, columns, codes, weights, self._fit_encoder, self._takes_rows_as_given
            )
            self.model_ = self._fit_model(features, codes[order], weights_of(weights, order), rng)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of ``classes_``."""
        return self._answer(X, lambda features: self.model_.proba(features))

    def predict(self, X: Any) -> Labels:
        """Each row's most probable class."""
        top = self.predict_proba(X).argmax(axis=1)
        return self.classes_[top]

    def _fit_encoder(self, columns: Columns, values: Floats, codes: Ints, weights: Floats | None) -> Any:
        return fit_encoder(columns, values, weights=weights)

    def _fit_model(self, features: Any, codes: Ints, weights: Floats | None, rng: np.random.Generator) -> Any:
        return self._train(features, codes, len(self.classes_), rng)

    def _train(self, features: Any, codes: Ints, k: int, rng: np.random.Generator) -> Any:
        raise NotImplementedError

    def _answer(self, X: Any, function: Callable[[Any], Any]) -> Any:
        """``function`` of the features of ``X``."""
        check_is_fitted(self, "model_")
        sparse = self._takes_rows_as_given and not isinstance(self.encoder_, TextEncoder)
        return on_features(function, self.encoder_, check_table(X, sparse))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags


class MarginClassifier(TableClassifier):
    """A learner whose model, with two classes, derives its probability from one number, its ``margin``."""

    def decision_function(self, X: Any) -> Floats:
        """The margin or log-odds, above 0 for ``classes_[1]``; with more classes, log-probabilities."""
        check_is_fitted(self, "model_")
        if len(self.classes_) == 2:
            return self._answer(X, self.model_.margin)
        return np.log(np.maximum(self.predict_proba(X), np.finfo(float).tiny))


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


def check_table(X: Any, keep_sparse: bool = False) -> Any:
    """A data frame of any library as a pandas one, and anything else as an array. It must have cells."""
    if issparse(X):
        X = csr_array(check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False))
        if keep_sparse and np.isfinite(X.data).all():
            return X
        if 8 * X.shape[0] * X.shape[1] > MAX_UNPACKED_BYTES:
            raise ValueError(
                "X is sparse, and would take over 1 GB as the dense table that this estimator needs. Use the "
                "learner 'logistic', or fewer columns."
            )
        X = X.toarray()
    if isinstance(X, list | tuple | pd.Series | np.ndarray) and len(X) and isinstance(next(iter(X)), str):
        X = pd.DataFrame({getattr(X, "name", None) or "text": list(X)})  # One text a row.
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
