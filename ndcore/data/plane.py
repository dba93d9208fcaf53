"""Two axes for any table, fitted on training rows and then applied to any rows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ndcore.arrays import Floats
from ndcore.data.labels import encode_labels

# A column of words gives the components one indicator for each of its commonest words.
_MOST_WORDS = 20
_FIT_CELLS = 10_000_000
_BLOCK_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Plane:
    """A map from a table's rows to points.

    ``axes`` names the two axes. For an axis of words, ``ticks`` holds the word at 0, 1, 2 and so on.
    ``explained`` is each principal component's share of the variance, and None for two features.
    """

    axes: tuple[str, str]
    ticks: tuple[tuple[str, ...] | None, ...]
    explained: tuple[float, float] | None
    _coding: "_Coding"
    _fill: Floats
    _loadings: Floats | None = None

    def transform(self, X: pd.DataFrame) -> Floats:
        """An (n, 2) array. Missing values, and words that the training rows lack, take a central value."""
        points = np.empty((len(X), 2))
        rows = max(_BLOCK_CELLS // len(self._fill), 500)
        for start in range(0, len(X), rows):
            values = self._coding.numbers(X.iloc[start : start + rows])
            values = np.where(np.isfinite(values), values, self._fill)
            points[start : start + rows] = (
                values if self._loadings is None else (values - self._fill) @ self._loadings
            )
        return points


@dataclass(frozen=True, eq=False)
class _Coding:
    """Columns as numbers: ``ranked`` words by their position, ``spread`` words as one indicator each."""

    columns: pd.Index
    ranked: dict[Hashable, pd.Index]
    spread: dict[Hashable, pd.Index]

    def numbers(self, X: pd.DataFrame) -> Floats:
        table = X[self.columns]
        for name, words in self.ranked.items():
            position = _positions(table[name], words)
            table[name] = np.where(position < 0, np.nan, position)
        parts = [table.to_numpy(dtype=float, na_value=np.nan)]
        for name, words in self.spread.items():
            if len(words):
                position = _positions(X[name], words)[:, None]
                parts.append(np.where(np.isnan(position), np.nan, position == np.arange(len(words))))
        return np.hstack(parts)


def fit_plane(X: pd.DataFrame, features: Sequence[Hashable] | None = None) -> Plane:
    """The plane of two ``features``, or of the first two principal components of the standardised table."""
    if len(X) == 0 or X.shape[1] == 0:
        raise ValueError(f"A map needs rows and columns, but the table's shape is {X.shape}.")
    return _components(X) if features is None else _features(X, list(features))


def _features(X: pd.DataFrame, names: list[Hashable]) -> Plane:
    if len(names) != 2 or names[0] == names[1]:
        raise ValueError(f"A map needs two different features, not {names}.")
    for name in names:
        if name not in X.columns:
            raise ValueError(f"There is no feature named {name!r}. Choose two of the table's columns.")
        if X[name].isna().all():
            raise ValueError(f"The feature {name!r} has no values in the training rows. Choose another.")
    ranked = {name: _levels(X[name]) for name in _word_columns(X[names])}
    coding = _Coding(pd.Index(names), ranked, {})
    known = [column[np.isfinite(column)] for column in coding.numbers(X).T]
    # A value that occurs, so that a missing word lands on a tick and rounded numbers stay rounded.
    fill = np.array([np.quantile(column, 0.5, method="lower") if len(column) else 0.0 for column in known])
    ticks = tuple(tuple(map(str, ranked[name])) if name in ranked else None for name in names)
    return Plane((str(names[0]), str(names[1])), ticks, None, coding, fill)


def _components(X: pd.DataFrame) -> Plane:
    words = _word_columns(X)
    rng = np.random.default_rng(0)
    most = max(_FIT_CELLS // (X.shape[1] + _MOST_WORDS * len(words)), 500)
    if len(X) > most:
        X = X.iloc[np.sort(rng.choice(len(X), most, replace=False))]
    ranked = {name: _levels(X[name]) for name in words if getattr(X[name].dtype, "ordered", False)}
    spread = {name: _commonest(X[name]) for name in words if name not in ranked}
    coding = _Coding(X.columns.drop(list(spread)), ranked, spread)

    values = coding.numbers(X)
    known = np.isfinite(values)
    mean = np.where(known, values, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    values = np.where(known, values - mean, 0)
    scale = values.std(axis=0)
    varying = scale > 1e-12 * np.abs(mean)
    if not varying.any():
        raise ValueError("Every feature is constant in the training rows, so there is nothing to map.")
    # Indicators share their column's one unit of variance; scaled singly, rare words would lead.
    start = len(coding.columns)
    for levels in spread.values():
        scale[start : start + len(levels)] = np.linalg.norm(scale[start : start + len(levels)])
        start += len(levels)
    weight = np.divide(1, scale, out=np.zeros_like(scale), where=varying)
    values *= weight
    loadings = _leading_axes(values, rng)
    first, second = ((values @ loadings) ** 2).sum(axis=0) / np.einsum("ij,ij->", values, values)
    axes = ("First principal component", "Second principal component")
    return Plane(axes, (None, None), (float(first), float(second)), coding, mean, loadings * weight[:, None])


def _leading_axes(values: Floats, rng: np.random.Generator) -> Floats:
    """The two leading right singular vectors as columns; zeros for a second that has no variance."""
    n, d = values.shape
    if min(n, d) > 1000:
        # Subspace iteration finds the few directions that matter, and the exact step below runs in them.
        span = rng.standard_normal((n, 20))
        for _ in range(8):
            span = np.linalg.qr(values @ (values.T @ span))[0]
        values = span.T @ values
    wide = len(values) < d
    variances, vectors = np.linalg.eigh(values @ values.T if wide else values.T @ values)
    axes = np.zeros((d, 2))
    for place in range(np.count_nonzero(variances[-2:] > 1e-12 * variances[-1])):
        axis = values.T @ vectors[:, -1 - place] if wide else vectors[:, -1 - place]
        axes[:, place] = axis / np.linalg.norm(axis) * np.sign(axis[np.abs(axis).argmax()])
    return axes


def _word_columns(X: pd.DataFrame) -> list[Hashable]:
    numeric = {dtype: pd.api.types.is_numeric_dtype(dtype) for dtype in set(X.dtypes)}
    return [name for name, dtype in X.dtypes.items() if not numeric[dtype]]


def _levels(column: pd.Series) -> pd.Index:
    if getattr(column.dtype, "ordered", False):
        return column.dtype.categories
    return pd.Index(encode_labels(column.dropna())[0])


def _commonest(column: pd.Series) -> pd.Index:
    counts = column.value_counts()
    if len(counts) > _MOST_WORDS:
        # Words that occur once, as in a column of names, say nothing about other rows.
        counts = counts[counts > 1]
    return pd.Index(counts.index[:_MOST_WORDS].tolist())


def _positions(column: pd.Series, words: pd.Index) -> Floats:
    """Each value's place among ``words``: −1 if it is not one of them, and NaN if it is missing."""
    codes, found = pd.factorize(column)
    return np.append(words.get_indexer(found), np.nan)[codes]
