"""A forest of extremely randomised trees (Geurts, Ernst and Wehenkel 2006)."""

from math import ceil, sqrt

import numpy as np
from scipy.sparse import csr_array

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import TableClassifier
from ndcore.learners.search import inner_splits
from ndcore.learners.trees import TreeGrower, leaves

_FOLDS, _TREES = 5, 200
_BLOCK_ROWS = 5000


class ForestModel:
    """Fully grown trees, each on four fifths of the rows.

    ``held_out`` has each training row's probabilities from the trees that were grown without it. For new
    rows, a leaf counts every training row that falls in it.
    """

    def __init__(
        self, features: Floats, codes: Ints, k: int, rng: np.random.Generator, trees: int = _TREES
    ) -> None:
        grower = TreeGrower(features, rng)
        width = features.shape[1]
        tried = max(ceil(sqrt(width)), min(width // 2, 10))
        repeats = ceil(trees / _FOLDS)
        splits = inner_splits(codes, _FOLDS, rng, repeats)
        self.trees = [grower.grow(grower.mixer(k)[codes], train, max_features=tried) for train, _ in splits]
        self.offsets = np.cumsum([0] + [tree.tree_.node_count for tree in self.trees])
        leaf = self._leaves(features)
        labels, unseen = np.broadcast_to(codes[:, None], leaf.shape), np.zeros(leaf.shape, dtype=bool)
        for i, (_, test) in enumerate(splits):
            unseen[test, i] = True
        self.held_out = _average(
            leaf[unseen].reshape(-1, repeats), self._shares(leaf[~unseen], labels[~unseen], k)
        )
        self.shares = self._shares(leaf.ravel(), labels.ravel(), k)

    def _leaves(self, features: Floats) -> Ints:
        """Each row's leaf in each tree, numbered through the whole forest."""
        single = features.astype(np.float32)
        return np.column_stack([leaves(tree, single) for tree in self.trees]) + self.offsets[:-1]

    def _shares(self, leaf: Ints, codes: Ints, k: int) -> csr_array:
        return csr_array((1 / np.bincount(leaf)[leaf], (leaf, codes)), shape=(self.offsets[-1], k))

    def proba(self, features: Floats) -> Floats:
        blocks = (features[i : i + _BLOCK_ROWS] for i in range(0, len(features), _BLOCK_ROWS))
        return np.vstack([_average(self._leaves(block), self.shares) for block in blocks])


def _average(leaf: Ints, shares: csr_array) -> Floats:
    """The mean class shares of the leaves in each row of ``leaf``."""
    rows, each = leaf.shape
    chosen = csr_array(
        (np.ones(leaf.size), leaf.ravel(), np.arange(rows + 1) * each), (rows, shares.shape[0])
    )
    return (chosen @ shares).toarray() / each


class Forest(TableClassifier):
    """The share of votes of ``trees`` extremely randomised trees. A class can get exactly 0."""

    def __init__(self, trees: int = _TREES, random_state: int | None = 0) -> None:
        self.trees = trees
        self.random_state = random_state

    def _fit(self, features: Floats, codes: Ints) -> None:
        if self.trees < 1:
            raise ValueError(f"trees must be at least 1, not {self.trees}.")
        rng = np.random.default_rng(self.random_state)
        self.model_ = ForestModel(features, codes, len(self.classes_), rng, self.trees)

    def _proba(self, features: Floats) -> Floats:
        return self.model_.proba(features)
