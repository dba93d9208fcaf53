"""One extremely randomised tree that serves every class at once."""

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from ndcore.arrays import Floats, Ints

_TARGETS = 10


class TreeGrower:
    """Grows trees on some rows of one table.

    A tree's time and size grow with its targets, so more than ten are mixed down to ten with random signs,
    which keeps distances between rows about as they were. Callers fill in the leaves themselves.
    """

    def __init__(self, features: Floats, rng: np.random.Generator) -> None:
        self.features = np.asfortranarray(features, dtype=np.float32)
        self.rng = rng
        self.state = np.random.RandomState(rng.integers(2**31))

    def mixer(self, k: int) -> Floats:
        """The matrix that turns k targets into those that a tree sees."""
        return np.eye(k) if k <= _TARGETS else self.rng.choice([-1.0, 1.0], (k, _TARGETS))

    def grow(self, targets: Floats, rows: Ints, **limits: int) -> ExtraTreeRegressor:
        weights = np.zeros(len(targets))
        weights[rows] = 1
        with config_context(skip_parameter_validation=True):
            tree = ExtraTreeRegressor(random_state=self.state, **limits)
            return tree.fit(self.features, targets, weights, check_input=False)


def leaves(tree: ExtraTreeRegressor, features: Floats) -> Ints:
    """The node that each row ends in."""
    return tree.tree_.apply(features.astype(np.float32, copy=False))
