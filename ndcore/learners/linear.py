"""Linear scores, and the coordinates in which they are cheapest to fit."""

from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Floats


@dataclass(frozen=True, eq=False)
class Linear:
    """A row of slopes and then the intercept for each score."""

    weights: Floats

    def __call__(self, features: Floats) -> Floats:
        return features @ self.weights[:, :-1].T + self.weights[:, -1]


def unrotated(weights: Floats, axes: Floats) -> Linear:
    """The scores of the features themselves, from ``weights`` that were fitted on their ``row_space``."""
    return Linear(np.hstack([weights[:, :-1] @ axes.T, weights[:, -1:]]))


def row_space(features: Floats) -> tuple[Floats, Floats]:
    """The rows' coordinates on their principal axes, and those axes as columns.

    A linear model with an L2 penalty is the same model in these coordinates, of which there are never more
    than rows. That makes a wide table as cheap as a square one.
    """
    wide = features.shape[1] > len(features)
    squares, vectors = np.linalg.eigh(features @ features.T if wide else features.T @ features)
    keep = squares > 1e-12 * squares[-1]
    if not keep.any():
        return np.zeros((len(features), 1)), np.zeros((features.shape[1], 1))
    axes = features.T @ (vectors[:, keep] / np.sqrt(squares[keep])) if wide else vectors[:, keep]
    return features @ axes, axes


def with_intercept(features: Floats) -> Floats:
    """The features and a last column of ones."""
    return np.concatenate([features, np.ones((*features.shape[:-1], 1))], axis=-1)
