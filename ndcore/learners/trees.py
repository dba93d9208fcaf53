"""Extremely randomised trees that serve every class at once: grown by scikit-learn, and kept as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from ndcore.arrays import Floats, Ints
from ndcore.data.blocks import by_blocks

_TARGETS = 10
# Up to here, copying a tree's rows is quicker than scikit-learn's check of weights that pick them.
_COPIED_CELLS = 30_000
_BLOCK_ROWS, _BLOCK_PATHS, _STRIDE = 2000, 16_000, 4


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of several trees, numbered through, and where each tree starts.

    A row goes to the second of a node's ``children`` if its ``feature``, in single precision, is above the
    ``threshold``, and otherwise to the first. A leaf is its own two children.
    """

    roots: Ints
    feature: Ints
    threshold: Floats
    children: Ints

    def total(self, features: Floats, values: Any) -> Floats:
        """For each row, the sum over the trees of its leaf's line in the dense or sparse ``values``."""
        return by_blocks(lambda block: add_up(self.leaves(block), values), features, _BLOCK_ROWS)

    def leaves(self, features: Floats) -> Ints:
        """Each row's leaf in each tree. A few trees at a time, so that their nodes stay in the cache."""
        single = np.ascontiguousarray(features, dtype=np.float32)
        return by_blocks(
            lambda roots: self._descend(single, roots), self.roots, _BLOCK_PATHS // len(single)
        ).T

    def _descend(self, features: Floats, roots: Ints) -> Ints:
        """All paths step down together. Every few steps, those that have reached a leaf are set aside."""
        rows, width = features.shape
        node, row_start = roots.repeat(rows), np.tile(np.arange(rows) * width, len(roots))
        leaf, path = np.empty_like(node), np.arange(len(node))
        while len(node):
            for _ in range(_STRIDE):
                above = features.take(row_start + self.feature.take(node)) > self.threshold.take(node)
                parent, node = node, self.children.take(2 * node + above)
            leaf[path] = node
            moving = np.flatnonzero(node != parent)
            node, row_start, path = node.take(moving), row_start.take(moving), path.take(moving)
        return leaf.reshape(len(roots), rows)


def join_trees(trees: Sequence[Trees]) -> Trees:
    starts = np.cumsum([0] + [len(tree.feature) for tree in trees[:-1]])
    parts = (
        (t.roots + s, t.feature, t.threshold, t.children + s) for t, s in zip(trees, starts, strict=True)
    )
    return Trees(*map(np.concatenate, zip(*parts, strict=True)))


def add_up(leaves: Ints, values: Any) -> Floats:
    """The summed ``values`` of the leaves in each row of ``leaves``."""
    rows, each = leaves.shape
    ones = np.ones(leaves.size, dtype=values.dtype)
    total = csr_array((ones, leaves.ravel(), np.arange(rows + 1) * each), (rows, values.shape[0])) @ values
    return total.toarray() if issparse(total) else total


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

    def grow(self, targets: Floats, rows: Ints, **limits: int) -> tuple[Trees, Ints]:
        """One tree of ``rows``, and the leaf of every row of the table."""
        training: tuple[Floats, ...]
        if self.features.size <= _COPIED_CELLS:
            training = self.features[rows], targets[rows]
        else:
            training = self.features, targets, np.bincount(rows, minlength=len(targets)).astype(np.float64)
        with config_context(skip_parameter_validation=True):
            learner = ExtraTreeRegressor(random_state=self.state, **limits)
            nodes = learner.fit(*training, check_input=False).tree_
        children = np.column_stack([nodes.children_left, nodes.children_right])
        children = np.where(children < 0, np.arange(nodes.node_count)[:, None], children)
        tree = Trees(np.array([0]), np.maximum(nodes.feature, 0), nodes.threshold.copy(), children)
        return tree, nodes.apply(self.features)
