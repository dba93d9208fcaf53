"""Any data set as two classes, and as training and held-out points in a plane."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints, Labels
from ndcore.data.dataset import Dataset
from ndcore.data.labels import columns_of, encode_labels
from ndcore.data.order import content_order
from ndcore.data.plane import Plane, fit_plane
from ndcore.data.samples import first_of_each, held_out_rows, shuffled_rows


@dataclass(frozen=True, eq=False)
class PlaneView:
    """Shuffled (n, 2) points, and labels as positions in ``classes``. ``plane`` saw no held-out row."""

    X_train: Floats
    y_train: Ints
    X_test: Floats
    y_test: Ints
    classes: Labels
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


def plane_view(
    data: Dataset, features: Sequence[Hashable] | None = None, held_out: float = 0.3, seed: int = 0
) -> PlaneView:
    """Hold rows out, then fit the plane of two ``features``, or of two components, on the others."""
    classes, codes = encode_labels(data.y)
    order = content_order(data.X, data.y)
    X, codes, held = data.X.iloc[order], codes[order], held_out_rows(data, held_out, seed)[order]
    plane = fit_plane(X.iloc[~held], features)
    points = plane.transform(X)
    return PlaneView(points[~held], codes[~held], points[held], codes[held], classes, plane)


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
