"""Training and held-out points in a plane, as the maps show them and as a visitor edits them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.blocks import by_blocks
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels
from ndcore.data.toys import make_toy
from ndcore.data.views import plane_view

FRESH_POINTS = 2000
Place: TypeAlias = tuple[float, float]
Axes: TypeAlias = Literal["discriminant", "components"] | tuple[Hashable, Hashable]


@dataclass(frozen=True)
class Edit:
    """Move the training points of class ``column`` that lie at ``start`` to ``end``.

    With no start it adds a point, and with no end it removes them.
    """

    column: int
    start: Place | None = None
    end: Place | None = None


@dataclass(frozen=True, eq=False)
class Points:
    """Labels are column numbers. ``box`` has each axis's range, and ``ticks`` its categories, if any.

    ``groups`` has a number for each training point's group. A ``square`` plane has one scale for both axes.
    """

    X_train: Floats
    y_train: Ints
    X_test: Floats
    y_test: Ints
    box: Floats
    axes: tuple[str, str]
    ticks: tuple[tuple[str, ...] | None, ...] = (None, None)
    square: bool = False
    groups: Ints | None = None

    def grid(self, side: int) -> Floats:
        """side × side places that span the box, line by line from the bottom."""
        x, y = (np.linspace(low, high, side) for low, high in self.box)
        return np.column_stack([np.tile(x, side), np.repeat(y, side)])

    def at(self, place: Place | None, column: int) -> Bools:
        """The training points of a class that lie on one spot."""
        return (self.y_train == column) & np.equal(self.X_train, place or np.nan).all(axis=1)

    def edited(self, edits: Sequence[Edit]) -> "Points":
        """The points after these edits. Those that were added or moved come last."""
        points = self
        for edit in edits:
            taken = points.at(edit.start, edit.column)
            count = 0 if edit.end is None else max(int(taken.sum()), 1)
            groups = points.groups
            if groups is not None:
                groups = np.append(
                    groups[~taken], (groups[taken] if edit.start else [groups.max() + 1])[:count]
                )
            points = replace(
                points,
                X_train=np.vstack([points.X_train[~taken], *[edit.end or ()] * count]),
                y_train=np.append(points.y_train[~taken], np.full(count, edit.column)),
                groups=groups,
            )
        return points

    def nearest(self, place: Place, among: Bools) -> tuple[int, float]:
        """The nearest of some training points, and its distance in sides of the box. The last wins a tie."""
        distance = np.where(among, np.hypot(*((self.X_train - place) / np.ptp(self.box, axis=1)).T), np.inf)
        return len(distance) - 1 - int(distance[::-1].argmin()), float(distance.min())

    def emptiness(self, side: int) -> Floats:
        """On the grid, 0 among the training points, rising to 1 where the nearest is unusually far."""
        sides = np.ptp(self.box, axis=1)
        spots = np.unique((self.X_train - self.box[:, 0]) / sides, axis=0).astype(np.float32)

        def squares(places: Floats) -> Floats:
            return np.square(places[:, :1] - spots[:, 0]) + np.square(places[:, 1:] - spots[:, 1])

        neighbour = np.partition(squares(spots[:: len(spots) // 200 + 1]), min(len(spots) - 1, 1))[:, :2]
        near = np.clip(1.5 * np.sqrt(np.quantile(neighbour[:, -1], 0.9)), 0.035, 0.13)
        places = ((self.grid(side) - self.box[:, 0]) / sides).astype(np.float32)
        distance = np.sqrt(by_blocks(lambda block: squares(block).min(axis=1), places, 128))
        return np.clip(distance / near - 1, 0, 1).reshape(side, side)

    def pair(self, minus: int | None, plus: int) -> "Points":
        """The points of two classes as 0 and 1; with no ``minus``, ``plus`` against all the rest."""

        def kept(y: Ints) -> Bools:
            return np.ones(len(y), dtype=bool) if minus is None else (y == minus) | (y == plus)

        train, test = kept(self.y_train), kept(self.y_test)
        y_train, y_test = ((y == plus).astype(np.intp) for y in (self.y_train[train], self.y_test[test]))
        groups = None if self.groups is None else self.groups[train]
        return replace(
            self,
            X_train=self.X_train[train],
            y_train=y_train,
            X_test=self.X_test[test],
            y_test=y_test,
            groups=groups,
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


def table_points(data: Dataset, axes: Axes, seed: int) -> Points:
    """A table's rows on these axes, with 30% held out."""
    features = None if isinstance(axes, str) else axes
    view = plane_view(data, features, seed=seed, discriminant=axes == "discriminant")
    parts = (view.X_train, view.y_train, view.X_test, view.y_test)
    return Points(*parts, _box(view.X_train), view.plane.axes, view.plane.ticks, groups=view.groups)
