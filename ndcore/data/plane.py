"""Two axes for any table, fitted on training rows and then applied to any rows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ndcore.arrays import Floats
from ndcore.data.blocks import by_blocks
from ndcore.data.columns import fit_columns
from ndcore.data.encoder import Encoder, fit_encoder
from ndcore.data.labels import encode_labels, is_ordered
from ndcore.data.order import numeric_columns
from ndcore.data.samples import shuffled_rows

_FIT_CELLS, _BLOCK_CELLS = 10_000_000, 2_000_000


@dataclass(frozen=True, eq=False)
class Plane:
    """A map from a table's rows to points: the ``encoder``'s features times the ``loadings``.

    ``axes`` names the two axes. For an axis of categories, ``ticks`` holds the one at 0, 1, 2 and so on.
    ``explained`` is each principal component's share of the variance, and None for two features.
    """

    axes: tuple[str, str]
    ticks: tuple[tuple[str, ...] | None, ...]
    explained: tuple[float, ...] | None
    encoder: Encoder
    loadings: Floats

    def transform(self, X: pd.DataFrame) -> Floats:
        """An (n, 2) array. Missing values, and categories that training rows lack, take a central value."""
        values, size = self.encoder.columns.read(X), _BLOCK_CELLS // len(self.loadings)
        return by_blocks(lambda block: self.encoder.encode(block) @ self.loadings, values, size)


def fit_plane(X: pd.DataFrame, features: Sequence[Hashable] | None = None) -> Plane:
    """The plane of two ``features``, or of the first two principal components of the encoded table."""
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
    table = X[names]
    for name in table.columns[~numeric_columns(table)]:
        if not is_ordered(X[name]):
            table[name] = pd.Categorical(X[name], encode_labels(X[name].dropna())[0], ordered=True)
    columns = fit_columns(table)
    # A value that occurs, so that a missing category lands on a tick and rounded numbers stay rounded.
    fill = pd.DataFrame(columns.read(table)).quantile(0.5, interpolation="lower").fillna(0).to_numpy()
    encoder = Encoder(
        columns, np.argsort(columns.positions), fill[columns.positions], np.zeros(2), np.ones(2)
    )
    categories = (columns.categories[j] for j in encoder.numbers)
    ticks = tuple(None if known is None else tuple(known) for known in categories)
    return Plane((str(names[0]), str(names[1])), ticks, None, encoder, np.eye(2))


def _components(X: pd.DataFrame) -> Plane:
    from sklearn.decomposition import PCA  # The dashboard's server starts without scikit-learn.

    columns = fit_columns(X)
    values = columns.read(X)
    values = values[shuffled_rows(values)[: max(_FIT_CELLS // (X.shape[1] + columns.levels.sum()), 500)]]
    encoder = fit_encoder(columns, values)
    # The map shows where rows lie, and not which of their values are missing.
    encoder = replace(encoder, flagged=encoder.flagged[:0], shares=encoder.shares[len(encoder.flagged) :])
    features = encoder.encode(values)
    if not features.any():
        raise ValueError("Every feature is constant in the training rows, so there is nothing to map.")
    pca = PCA(min(2, *features.shape), random_state=0).fit(features)
    # A second component without variance would magnify rounding errors on the map.
    real = np.flatnonzero(pca.explained_variance_ratio_ > 1e-12)
    loadings, explained = np.zeros((features.shape[1], 2)), np.zeros(2)
    loadings[:, real], explained[real] = pca.components_[real].T, pca.explained_variance_ratio_[real]
    axes = ("First principal component", "Second principal component")
    return Plane(axes, (None, None), tuple(explained.tolist()), encoder, loadings)
