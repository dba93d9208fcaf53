"""Training and held-out points in a plane, as the maps show them and as a visitor edits them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.reshaping import sample_rows
from ndcore.data.toys import make_toy
from ndcore.data.views import plane_view

MOST_ROWS = 3000
FRESH_POINTS = 2000


@dataclass(frozen=True)
class Edit:
    """Add a point of class ``column`` at (x, y) or, with no class, remove the training point there."""

    x: float
    y: float
    column: int | None = None


@dataclass(frozen=True, eq=False)
class Points:
    """Labels are column numbers. ``box`` has each axis's range, and ``ticks`` its categories, if any."""

    X_train: Floats
    y_train: Ints
    X_test: Floats
    y_test: Ints
    box: Floats
    axes: tuple[str, str]
    ticks: tuple[tuple[str, ...] | None, ...] = (None, None)
    square: bool = False

    def grid(self, side: int) -> Floats:
        """The centres of side × side cells that fill the box, line by line from the bottom."""
        x, y = (low + (np.arange(side) + 0.5) * (high - low) / side for low, high in self.box)
        return np.column_stack([np.tile(x, side), np.repeat(y, side)])

    def edited(self, edits: Sequence[Edit]) -> "Points":
        X, y = self.X_train, self.y_train
        for edit in edits:
            if edit.column is None:
                kept = np.not_equal(X, (edit.x, edit.y)).any(axis=1)
                X, y = X[kept], y[kept]
            else:
                X, y = np.vstack([X, [edit.x, edit.y]]), np.append(y, edit.column)
        return replace(self, X_train=X, y_train=y)

    def removal(self, x: float, y: float, reach: tuple[float, float]) -> Edit | None:
        """The edit that removes the nearest training point, if one lies within ``reach`` along the axes."""
        distance = np.hypot(*((self.X_train - (x, y)) / reach).T)
        return Edit(*self.X_train[distance.argmin()].tolist()) if distance.min(initial=2) <= 1 else None

    def pair(self, minus: int | None, plus: int) -> "Points":
        """The points of two classes as 0 and 1; with no ``minus``, ``plus`` against all the rest."""

        def kept(y: Ints) -> Bools:
            return np.ones(len(y), dtype=bool) if minus is None else (y == minus) | (y == plus)

        train, test = kept(self.y_train), kept(self.y_test)
        y_train, y_test = ((y == plus).astype(np.intp) for y in (self.y_train[train], self.y_test[test]))
        return replace(
            self, X_train=self.X_train[train], y_train=y_train, X_test=self.X_test[test], y_test=y_test
        )


def _box(X: Floats) -> Floats:
    low, high = X.min(axis=0), X.max(axis=0)
    margin = np.where(high > low, 0.07 * (high - low), np.maximum(0.07 * np.abs(high), 1))
    return np.column_stack([low - margin, high + margin])


def toy_points(name: str, size: int, noise: float, balance: float, seed: int) -> Points:
    """A toy to train on, and a fresh draw of it to test on."""
    train = make_toy(name, size, noise, balance, seed)
    test = make_toy(name, FRESH_POINTS, noise, balance, seed + 2**20)
    X = train.X.to_numpy()
    box = _box(X)
    # The map has one scale for both axes, so a flat toy gets room above and below it.
    sides = np.maximum(np.diff(box), 0.72 * np.diff(box).max())
    box = box.mean(axis=1, keepdims=True) + sides * [-0.5, 0.5]
    y_train, y_test = encode_labels(train.y)[1], encode_labels(test.y)[1]
    return Points(X, y_train, test.X.to_numpy(), y_test, box, ("x₁", "x₂"), square=True)


def table_points(data: Dataset, features: Sequence[Hashable] | None, seed: int) -> Points:
    """Two features or the first two principal components of up to MOST_ROWS rows, with 30% held out."""
    view = plane_view(sample_rows(data, MOST_ROWS, seed), features, seed=seed)
    plane = view.plane
    return Points(
        view.X_train, view.y_train, view.X_test, view.y_test, _box(view.X_train), plane.axes, plane.ticks
    )
