"""Two axes for any table, fitted on training rows and then applied to any rows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints
from ndcore.data.blocks import by_blocks
from ndcore.data.columns import MAX_CATEGORIES, fit_columns
from ndcore.data.encoder import Encoder, fit_encoder
from ndcore.data.labels import encode_labels, is_ordered
from ndcore.data.order import numeric_columns
from ndcore.data.samples import shuffled_rows

_FIT_CELLS, _BLOCK_CELLS = 10_000_000, 2_000_000
# A table with very many columns of categories is mapped by the commonest few of each.
_MOST_INDICATORS = 5000
# Discriminant axes are sought among this many principal components.
_MOST_DIRECTIONS = 200
# In standard deviations. Farther out, a few rows with a rare value would take an axis for themselves.
_REACH = 3.0


@dataclass(frozen=True, eq=False)
class Plane:
    """A map from a table's rows to points: the ``encoder``'s features times the ``loadings``.

    ``axes`` names the two axes. For an axis of categories, ``ticks`` holds the one at 0, 1, 2 and so on.
    ``explained`` is each principal component's share of the variance, and None for other axes.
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


def encoded_sample(X: pd.DataFrame, reach: float = 1e6) -> tuple[Encoder, Ints, Floats]:
    """An encoder of all columns, with the sample of rows that it was fitted on and their features."""
    worded = max(int((~numeric_columns(X)).sum()), 1)
    columns = fit_columns(X, int(np.clip(_MOST_INDICATORS // worded, 2, MAX_CATEGORIES)))
    values = columns.read(X)
    rows = shuffled_rows(values)[: max(_FIT_CELLS // (X.shape[1] + columns.levels.sum()), 500)]
    encoder = fit_encoder(columns, values[rows], reach)
    # The map shows where rows lie, and not which of their values are missing.
    encoder = replace(encoder, flagged=encoder.flagged[:0], shares=encoder.shares[len(encoder.flagged) :])
    features = encoder.encode(values[rows])
    if not features.any():
        raise ValueError("Every feature is constant in the training rows, so there is nothing to map.")
    return encoder, rows, features


def _components(X: pd.DataFrame) -> Plane:
    from sklearn.decomposition import PCA  # The dashboard's server starts without scikit-learn.

    encoder, _, features = encoded_sample(X)
    pca = PCA(min(2, *features.shape), random_state=0).fit(features)
    # A second component without variance would magnify rounding errors on the map.
    real = np.flatnonzero(pca.explained_variance_ratio_ > 1e-12)
    loadings, explained = np.zeros((features.shape[1], 2)), np.zeros(2)
    loadings[:, real], explained[real] = pca.components_[real].T, pca.explained_variance_ratio_[real]
    axes = ("First principal component", "Second principal component")
    return Plane(axes, (None, None), tuple(explained.tolist()), encoder, loadings)


def discriminant_plane(X: pd.DataFrame, codes: Ints) -> Plane:
    """The two directions that part the classes most, by Fisher's criterion with a shrunk covariance.

    Two classes have one such direction. The other axis is then the first principal component of the rest.
    """
    from scipy.linalg import eigh
    from sklearn.covariance import ledoit_wolf
    from sklearn.decomposition import PCA

    encoder, rows, features = encoded_sample(X, _REACH)
    pca = PCA(min(_MOST_DIRECTIONS, *features.shape), random_state=0).fit(features)
    basis = pca.components_[pca.explained_variance_ratio_ > 1e-12].T
    Z = features @ basis
    means = pd.DataFrame(Z).groupby(codes[rows]).transform("mean").to_numpy()
    within = ledoit_wolf(Z - means, assume_centered=True)[0] + 1e-6 * np.eye(Z.shape[1])
    directions = eigh(means.T @ means / len(Z), within)[1][:, ::-1][:, :2]
    axes = ("First discriminant axis", "Second discriminant axis")
    if len(np.unique(codes)) == 2:
        first = Z @ directions[:, :1]
        rest = np.eye(Z.shape[1]) - directions[:, :1] @ np.linalg.lstsq(first, Z)[0]
        directions[:, 1:] = rest @ np.linalg.svd(Z @ rest, full_matrices=False)[2][0, :, None]
        axes = ("Discriminant axis", "Main variation besides")
    # Later classes lie to the right and above, whichever sign the solver chose.
    signs = np.where((codes[rows] - codes[rows].mean()) @ Z @ directions < -1e-9, -1, 1)
    loadings = np.zeros((features.shape[1], 2))
    loadings[:, : directions.shape[1]] = basis @ directions * signs
    return Plane(axes, (None, None), None, encoder, loadings)
