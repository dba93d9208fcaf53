"""What every learner shares: the scikit-learn contract, on numbers, categories, free text and missing values.

Training gives an ``encoder_`` and a ``model_``. Both are frozen dataclasses of plain arrays, and they alone
predict.
"""

from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from ndcore.arrays import Floats, Ints, Labels
from ndcore.data.columns import Columns, fit_columns, number_columns
from ndcore.data.encoder import fit_encoder, fit_sparse_encoder
from ndcore.data.labels import encode_labels
from ndcore.data.order import as_frame, content_order, is_frame, take_rows
from ndcore.data.reading.limits import MAX_UNPACKED_BYTES
from ndcore.data.text import text_columns
from ndcore.learners.text import TextEncoder, fit_topics, fit_vocabularies, read_terms
from ndcore.learners.threads import one_core
from ndcore.learners.weights import check_weights, repeated_rows

_MOST_TERMS, _MOST_TOPIC_TERMS, _MOST_SLOPES = 50_000, 10_000, 4_000_000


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
            features, order = self._learn_features(table, columns, codes, weights)
            self.model_ = self._fit_model(
                features, codes[order], weights if weights is None else weights[order], rng
            )
        return self

    def _learn_features(
        self, table: Any, columns: Columns, codes: Ints, weights: Floats | None
    ) -> tuple[Any, Ints]:
        """Fit the encoder. Gives the features of the rows in their content order, and that order."""
        if issparse(table):
            order = content_order(table, codes)
            self.encoder_ = fit_sparse_encoder(columns, table, weights)
            return self.encoder_.encode_sparse(table[order]), order
        worded = any(known is not None for known in columns.categories)
        if worded and len(texts := text_columns(columns.select(table))):
            return self._learn_text(table, columns.ignoring(texts), texts, codes, weights)
        values = columns.read(table)
        order = content_order(values, codes)
        values = np.asfortranarray(values[order])
        self.encoder_ = self._fit_encoder(
            columns, values, codes[order], weights if weights is None else weights[order]
        )
        return self.encoder_.encode(values), order

    def _learn_text(
        self, table: Any, columns: Columns, texts: Ints, codes: Ints, weights: Floats | None
    ) -> tuple[Any, Ints]:
        cells = columns.select(table)
        most = _MOST_SLOPES // len(self.classes_) if self._takes_rows_as_given else _MOST_TOPIC_TERMS
        vocabularies, order = (
            fit_vocabularies(cells, texts, min(most, _MOST_TERMS)),
            content_order(cells, codes),
        )
        values, terms = columns.read(table)[order], read_terms(cells, vocabularies)[order]
        codes, weights = codes[order], weights if weights is None else weights[order]
        if self._takes_rows_as_given:
            topics, rest = None, self._fit_encoder(columns, values, codes, weights)
        else:
            topics = fit_topics(terms)
            wider = number_columns(topics.shape[1], columns)
            rest = self._fit_encoder(wider, np.hstack([values, terms @ topics]), codes, weights)
        self.encoder_ = TextEncoder(columns, vocabularies, topics, rest)
        return self.encoder_.encode(values, terms), order

    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of ``classes_``."""
        features = self._features(X)
        with one_core():
            return self.model_.proba(features)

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

    def _features(self, X: Any) -> Any:
        check_is_fitted(self, "model_")
        if isinstance(self.encoder_, TextEncoder):
            return self.encoder_.encode_table(check_table(X))
        if issparse(table := check_table(X, self._takes_rows_as_given)):
            return self.encoder_.encode_sparse(table)
        return self.encoder_.encode(self.encoder_.columns.read(table))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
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
