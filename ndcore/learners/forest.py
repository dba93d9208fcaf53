"""A forest of extremely randomised trees (Geurts, Ernst and Wehenkel 2006)."""

from math import ceil, sqrt

import numpy as np
from scipy.sparse import csr_array

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import TableClassifier
from ndcore.learners.search import inner_splits
from ndcore.learners.trees import TreeGrower, leaves

_FOLDS, _TREES = 5, 200
_BLOCK_ROWS, _GROVE_CELLS, _FULLY_GROWN_ROWS = 2000, 2_000_000, 20_000


class ForestModel:
    """Deep trees, each grown on four fifths of the rows.

    ``held_out`` has each training row's probabilities from the trees that were grown without it. For new
    rows, a leaf counts every training row that falls in it. To bound the memory that a tall table needs,
    its trees are grown a few at a time and have larger leaves.
    """

    def __init__(
        self, features: Floats, codes: Ints, k: int, rng: np.random.Generator, trees: int = _TREES
    ) -> None:
        grower, repeats = TreeGrower(features, rng), ceil(trees / _FOLDS)
        step = max(1, _GROVE_CELLS // (_FOLDS * len(codes)))
        self.groves, self.held_out = [], np.zeros((len(codes), k))
        for done in range(0, repeats, step):
            grove = _Grove(grower, codes, k, min(step, repeats - done))
            self.held_out += grove.held_out / repeats
            del grove.held_out
            self.groves.append(grove)

    def proba(self, features: Floats) -> Floats:
        blocks = (features[i : i + _BLOCK_ROWS] for i in range(0, len(features), _BLOCK_ROWS))
        votes = np.vstack([sum(grove.votes(block) for grove in self.groves) for block in blocks])
        return votes / votes.sum(axis=1, keepdims=True)


class _Grove:
    """One tree for each fold of each of a few repeats."""

    def __init__(self, grower: TreeGrower, codes: Ints, k: int, repeats: int) -> None:
        rows, width = grower.features.shape
        limits = {
            "max_features": max(ceil(sqrt(width)), min(width // 2, 10)),
            "min_samples_leaf": ceil(rows / _FULLY_GROWN_ROWS),
        }
        splits = inner_splits(codes, _FOLDS, grower.rng, repeats)
        self.trees = [grower.grow(grower.mixer(k)[codes], train, **limits) for train, _ in splits]
        self.offsets = np.cumsum([0] + [tree.tree_.node_count for tree in self.trees])
        leaf = self._leaves(grower.features)
        labels, unseen = np.broadcast_to(codes[:, None], leaf.shape), np.zeros(leaf.shape, dtype=bool)
        for i, (_, test) in enumerate(splits):
            unseen[test, i] = True
        self.held_out = _add_up(
            leaf[unseen].reshape(-1, repeats), self._shares(leaf[~unseen], labels[~unseen], k)
        )
        self.shares = self._shares(leaf.ravel(), labels.ravel(), k)

    def _leaves(self, features: Floats) -> Ints:
        """Each row's leaf in each tree, numbered through the grove."""
        single = features.astype(np.float32)
        return np.column_stack([leaves(tree, single) for tree in self.trees]) + self.offsets[:-1]

    def _shares(self, leaf: Ints, codes: Ints, k: int) -> csr_array:
        return csr_array((1 / np.bincount(leaf)[leaf], (leaf, codes)), shape=(self.offsets[-1], k))

    def votes(self, features: Floats) -> Floats:
        return _add_up(self._leaves(features), self.shares)


def _add_up(leaf: Ints, shares: csr_array) -> Floats:
    """The summed class shares of the leaves in each row of ``leaf``."""
    rows, each = leaf.shape
    chosen = csr_array(
        (np.ones(leaf.size), leaf.ravel(), np.arange(rows + 1) * each), (rows, shares.shape[0])
    )
    return (chosen @ shares).toarray()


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
