"""Seeded two-dimensional data whose true probabilities are known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Floats
from ndcore.data.dataset import Dataset
from ndcore.data.shapes import Blurred, Ring, polar, spots


@dataclass(frozen=True)
class Toy:
    """A registry entry. ``shapes(noise)`` gives each class's distribution."""

    title: str
    description: str
    shapes: Callable[[float], Sequence[Blurred | Ring]]
    noise: float
    max_noise: float

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels, in the order of the probability columns."""
        return tuple("ABCDEFGH"[: len(self.shapes(self.noise))])

    @property
    def has_regions(self) -> bool:
        """Whether there are true certain regions. Gaussian noise reaches everywhere, which leaves only U."""
        return all(isinstance(shape, Ring) for shape in self.shapes(self.noise))


def _gaussians(noise: float) -> list[Blurred]:
    return [spots([(-0.8, -0.6)], noise), spots([(0.8, 0.6)], noise)]


def _moons(noise: float) -> list[Blurred]:
    return [
        Blurred(lambda t: polar(1, np.pi * t), noise),
        Blurred(lambda t: np.array([1, 0.5]) - polar(1, np.pi * t), noise),
    ]


def _xor(noise: float) -> list[Blurred]:
    return [spots([(-1, -1), (1, 1)], noise), spots([(-1, 1), (1, -1)], noise)]


def _spirals(noise: float) -> list[Blurred]:
    def arm(turn: float, t: Floats) -> Floats:
        # Length grows nearly as the radius squared, so the root spreads points evenly along the arm.
        radius = np.sqrt(0.09 + 3.91 * t)
        return polar(radius, 1.25 * np.pi * radius + turn)

    return [Blurred(partial(arm, turn), noise) for turn in (0, np.pi)]


def _blobs(count: int, noise: float) -> list[Blurred]:
    # The corners of a regular polygon with sides of length 2.
    corners = polar(1 / np.sin(np.pi / count), np.pi / 2 + 2 * np.pi * np.arange(count) / count)
    return [spots([(x, y)], noise) for x, y in corners]


def _discs(overlap: float) -> list[Ring]:
    return [Ring(0, 1, overlap / 2 - 1), Ring(0, 1, 1 - overlap / 2)]


def _ring(overlap: float) -> list[Ring]:
    return [Ring(0, 1.2), Ring(1.2 - overlap, 1.7)]


TOYS = {
    "moons": Toy("Two moons", "Two half circles that hook into each other.", _moons, 0.3, 0.8),
    "gaussians": Toy(
        "Two Gaussians", "Two round clouds. The best boundary is a straight line.", _gaussians, 0.7, 2.0
    ),
    "xor": Toy(
        "XOR", "Four clouds, with opposite corners in one class. No straight line helps.", _xor, 0.55, 1.5
    ),
    "spirals": Toy("Two spirals", "Two arms that wind around each other.", _spirals, 0.18, 0.5),
    "blobs": Toy("Three blobs", "Three round clouds that meet in the middle.", partial(_blobs, 3), 0.7, 2.0),
    "five_blobs": Toy(
        "Five blobs", "Five round clouds in a circle, each touching two others.", partial(_blobs, 5), 0.7, 2.0
    ),
    "discs": Toy(
        "Overlapping discs",
        "Two evenly filled discs. Only the lens that they share is uncertain; noise is its width.",
        _discs,
        0.8,
        2.0,
    ),
    "ring": Toy(
        "Disc and ring",
        "A disc inside a ring, both evenly filled. Only the band that they share is uncertain; "
        "noise is its width.",
        _ring,
        0.3,
        1.2,
    ),
}


def make_toy(
    name: str, size: int = 400, noise: float | None = None, balance: float = 0.5, seed: int = 0
) -> Dataset:
    """Draw a data set of points in the plane, whose true probabilities are known.

    Parameters
    ----------
    name : str
        "moons", "gaussians", "xor", "spirals", "blobs", "five_blobs", "discs" or "ring".
    size : int
        How many points to draw. Every class gets at least one.
    noise : float, optional
        How far the classes run into each other, from 0 to the toy's limit. Each toy has its own default.
    balance : float
        The last class's weight against each other one: 0.5 is even. With two classes, the second's share.
    seed : int
        With one seed, a change of noise moves the same points instead of drawing others.

    Returns
    -------
    Dataset
        Shuffled rows, with the columns "x1" and "x2" and the classes "A", "B" and so on.

    Examples
    --------
    >>> make_toy("moons", size=100, balance=0.2).y.value_counts().to_dict()
    {'A': 80, 'B': 20}
    """
    shapes = _shapes(name, noise)
    k = len(shapes)
    if not isinstance(size, int | np.integer) or size < k:
        raise ValueError(f"The size must be a whole number of at least {k}, one for each class, not {size}.")
    counts = np.diff(np.round(np.cumsum(_priors(k, balance)) * size).astype(int), prepend=0)
    for empty in np.flatnonzero(counts == 0):
        counts[counts.argmax()] -= 1
        counts[empty] = 1
    rng = np.random.default_rng(seed)
    points = np.vstack([shape.sample(count, rng) for shape, count in zip(shapes, counts, strict=True)])
    labels = np.repeat(TOYS[name].classes, counts)
    order = rng.permutation(size)
    X = pd.DataFrame(points[order], columns=["x1", "x2"])
    return Dataset(X, pd.Series(labels[order], name="class"), name=name)


def true_proba(name: str, points: ArrayLike, noise: float | None = None, balance: float = 0.5) -> Floats:
    """Each class's true probability at each point; NaN where no class can occur.

    >>> true_proba("gaussians", [[0, 0]], balance=0.2).round(3)
    array([[0.8, 0.2]])
    """
    density = _log_densities(name, points, noise)
    joint = density + np.log(_priors(density.shape[1], balance))
    with np.errstate(invalid="ignore"):
        odds = np.exp(joint - joint.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def true_eta(
    name: str, points: ArrayLike, noise: float | None, balance: float, minus: int | None, plus: int
) -> Floats:
    """The true probability of the column ``plus``, against ``minus`` or else against all the rest."""
    proba = true_proba(name, points, noise, balance)
    with np.errstate(invalid="ignore"):
        return proba[:, plus] / (1 if minus is None else proba[:, plus] + proba[:, minus])


def true_regions(name: str, points: ArrayLike, noise: float | None = None) -> Floats | None:
    """−1 in the true C⁻, 0 in U, +1 in C⁺ and NaN where no class can occur; None unless ``has_regions``.

    >>> true_regions("ring", [[0, 0], [1, 0], [1.5, 0], [2, 0]])
    array([-1.,  0.,  1., nan])
    """
    if not _toy(name).has_regions:
        return None
    possible = np.isfinite(_log_densities(name, points, noise))
    return np.where(possible.any(axis=1), possible[:, 1] * 1.0 - possible[:, 0], np.nan)


def _toy(name: str) -> Toy:
    if name not in TOYS:
        raise ValueError(f"There is no toy named {name!r}. Choose from: {', '.join(TOYS)}.")
    return TOYS[name]


def _shapes(name: str, noise: float | None) -> Sequence[Blurred | Ring]:
    toy = _toy(name)
    noise = toy.noise if noise is None else noise
    if not 0 <= noise <= toy.max_noise:
        raise ValueError(f"The noise of {name!r} must be from 0 to {toy.max_noise:g}, not {noise}.")
    return toy.shapes(noise)


def _priors(k: int, balance: float) -> Floats:
    if not 0 < balance < 1:
        raise ValueError(f"The balance must be above 0 and below 1, where 0.5 is even, not {balance}.")
    weights = np.append(np.full(k - 1, 1 - balance), balance)
    return weights / weights.sum()


def _log_densities(name: str, points: ArrayLike, noise: float | None) -> Floats:
    table = np.asarray(points, dtype=float)
    if table.ndim != 2 or table.shape[1] != 2:
        raise ValueError(f"Points need one row each and two columns, but their shape is {table.shape}.")
    return np.column_stack([shape.log_density(table) for shape in _shapes(name, noise)])
