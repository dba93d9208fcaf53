"""Any data set as two classes, and as training and held-out points in a plane."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Floats, Ints, Labels
from ndcore.data.dataset import Dataset
from ndcore.data.folds import assign_folds, independent_units, number_units
from ndcore.data.labels import columns_of, encode_labels
from ndcore.data.order import content_order, row_hashes
from ndcore.data.plane import Plane, discriminant_plane, encoded_sample, fit_plane
from ndcore.data.samples import first_of_each, held_out_rows, shuffled_rows

_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Split:
    """Shuffled rows of numbers, and labels as positions in ``classes``. ``groups`` are the training rows'."""

    X_train: Floats
    y_train: Ints
    X_test: Floats
    y_test: Ints
    classes: Labels
    groups: Ints | None


@dataclass(frozen=True, eq=False)
class PlaneView(Split):
    """A split whose rows are (n, 2) points. ``plane`` saw no held-out row."""

    plane: Plane


def two_classes(data: Dataset, positive: Any, negative: Any = None) -> Dataset:
    """The rows of two classes, or with no ``negative`` all rows, as ``positive`` against the rest.

    Classes may be given as text. The new labels are ordered: first −, then +.

    >>> from ndcore.data.catalog import load_dataset
    >>> list(two_classes(load_dataset("zoo"), "bird").y.cat.categories)
    ['not bird', 'bird']
    """
    classes, codes = encode_labels(data.y)
    if len(classes) < 2:
        raise ValueError("There must be at least two classes to tell apart.")
    (plus,) = columns_of([positive], data.names)
    if negative is None and len(classes) > 2:
        names, kept = [f"not {classes[plus]}", str(classes[plus])], np.ones(len(codes), dtype=bool)
    else:
        minus = 1 - plus if negative is None else columns_of([negative], data.names)[0]
        if minus == plus:
            raise ValueError(
                f"Both classes are {positive!r}. Choose two different ones, or one against the rest."
            )
        names, kept = [classes[minus], classes[plus]], (codes == minus) | (codes == plus)
    rows = slice(None) if kept.all() else np.flatnonzero(kept)
    labels = pd.Categorical.from_codes((codes[rows] == plus).astype(int), names, ordered=True)
    X = data.X.iloc[rows]
    groups = None if data.groups is None else data.groups.iloc[rows]
    return Dataset(X, pd.Series(labels, X.index, name=data.y.name), groups, data.name)


def _split(data: Dataset, held_out: float, seed: int) -> tuple[pd.DataFrame, Bools, dict[str, Any]]:
    """The shuffled rows, which of them are held out, and the rest of a ``Split``."""
    classes, codes = encode_labels(data.y)
    order = content_order(data.X, data.y)
    codes, held = codes[order], held_out_rows(data, held_out, seed)[order]
    groups = None if data.groups is None else number_units(order, data.groups)[order][~held]
    labels = {"y_train": codes[~held], "y_test": codes[held], "classes": classes, "groups": groups}
    return data.X.iloc[order], held, labels


def encoded_view(data: Dataset, held_out: float = 0.3, seed: int = 0) -> Split:
    """The rows of ``plane_view`` with all their features, encoded as for principal components."""
    X, held, labels = _split(data, held_out, seed)
    encoder = encoded_sample(X.iloc[~held])[0]
    features = encoder.encode(encoder.columns.read(X))
    return Split(X_train=features[~held], X_test=features[held], **labels)


def plane_view(
    data: Dataset,
    features: Sequence[Hashable] | None = None,
    held_out: float = 0.3,
    seed: int = 0,
    discriminant: bool = False,
) -> PlaneView:
    """Hold rows out, then fit a plane on the others.

    It is that of two ``features``, of two ``discriminant`` axes, or else of two principal components.
    """
    if discriminant and features is not None:
        raise ValueError("Give two features or ask for discriminant axes, not both.")
    X, held, labels = _split(data, held_out, seed)
    training, codes = X.iloc[~held], labels["y_train"]
    plane = discriminant_plane(training, codes) if discriminant else fit_plane(training, features)
    points = plane.transform(X)
    if discriminant:
        points[~held] = _as_if_new(training, codes, labels["groups"], points[~held], seed)
    return PlaneView(X_train=points[~held], X_test=points[held], plane=plane, **labels)


def _as_if_new(X: pd.DataFrame, codes: Ints, groups: Ints | None, points: Floats, seed: int) -> Floats:
    """Each training row's place on discriminant axes that were fitted without it, turned to match ``points``.

    On axes that saw their classes, rows lie further apart than new ones will: with many features, perfectly.
    """
    (fold_of,) = assign_folds(np.arange(len(X)), codes, _FOLDS, 1, independent_units(X, groups), seed)
    placed = points.copy()
    for fold in np.unique(fold_of):
        held = fold_of == fold
        # Without two classes, or rows that differ, there are no axes, and the rows stay where they are.
        if len(np.unique(codes[~held])) > 1 and len(np.unique(row_hashes(X.iloc[~held]))) > 1:
            own = np.column_stack(
                [discriminant_plane(X.iloc[~held], codes[~held]).transform(X), np.ones(len(X))]
            )
            placed[held] = own[held] @ np.linalg.lstsq(own[~held], points[~held])[0]
    return placed


def closest_classes(X: pd.DataFrame, codes: Ints) -> tuple[int, int]:
    """The positions of two classes that look alike: those with the nearest means, of ten rows or more."""
    numbers = X.select_dtypes("number").sort_index(axis=1, key=lambda names: names.map(str)).iloc[:, :500]
    rows = shuffled_rows(numbers, codes)
    rows = rows[first_of_each(codes[rows], 5000)]
    numbers = numbers.iloc[rows]
    counts = np.bincount(codes)
    large = np.sort(np.argsort(-counts, kind="stable")[: np.clip(np.sum(counts >= 10), 2, 50)])
    scaled = (numbers - numbers.mean()) / numbers.std()
    means = scaled.groupby(codes[rows]).mean().reindex(large).fillna(0).to_numpy()
    first, second = np.triu_indices(len(large), 1)
    nearest = np.square(means[first] - means[second]).sum(axis=1).argmin()
    return int(large[first[nearest]]), int(large[second[nearest]])
