"""A forest of extremely randomised trees (Geurts, Ernst and Wehenkel 2006)."""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np
from scipy.sparse import csr_array, vstack

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import TableClassifier
from ndcore.learners.search import inner_splits
from ndcore.learners.trees import TreeGrower, Trees, add_up, join_trees

_FOLDS, _TREES = 5, 200
_GROVE_CELLS, _FULLY_GROWN_ROWS = 2_000_000, 20_000


@dataclass(frozen=True, eq=False)
class Votes:
    """Trees whose node i gives ``shares`` of a vote to ``classes``, both from starts[i] to starts[i + 1]."""

    trees: Trees
    shares: Floats
    classes: Ints
    starts: Ints

    def proba(self, features: Floats) -> Floats:
        votes = self.trees.total(features, csr_array((self.shares, self.classes, self.starts)))
        return votes / votes.sum(axis=1, keepdims=True)


def fit_forest(
    features: Floats, codes: Ints, k: int, rng: np.random.Generator, trees: int
) -> tuple[Votes, Floats]:
    """Deep trees, each grown on four fifths of the rows, and each row's probabilities from those without it.

    For new rows, a leaf counts every training row that falls in it. To bound the memory that a tall table
    needs, its trees are grown a few at a time and have larger leaves.
    """
    grower, repeats = TreeGrower(features, rng), ceil(trees / _FOLDS)
    step = max(1, _GROVE_CELLS // (_FOLDS * len(codes)))
    groves, tables, held_out = [], [], np.zeros((len(codes), k))
    for done in range(0, repeats, step):
        grove, table, votes = _grove(grower, codes, k, min(step, repeats - done))
        groves.append(grove)
        tables.append(table)
        held_out += votes / repeats
    shares = vstack(tables, format="csr")
    return Votes(join_trees(groves), shares.data, shares.indices, shares.indptr), held_out


def _grove(grower: TreeGrower, codes: Ints, k: int, repeats: int) -> tuple[Trees, csr_array, Floats]:
    """One tree for each fold of each of a few repeats, their nodes' class shares, and the held-out votes."""
    rows, width = grower.features.shape
    limits = {
        "max_features": max(ceil(sqrt(width)), min(width // 2, 10)),
        "min_samples_leaf": ceil(rows / _FULLY_GROWN_ROWS),
    }
    splits = inner_splits(codes, _FOLDS, grower.rng, repeats)
    grown = [grower.grow(grower.mixer(k)[codes], train, **limits) for train, _ in splits]
    trees = join_trees([tree for tree, _ in grown])
    leaves = np.column_stack([leaf for _, leaf in grown]) + trees.roots
    labels, unseen = np.broadcast_to(codes[:, None], leaves.shape), np.zeros(leaves.shape, dtype=bool)
    for i, (_, test) in enumerate(splits):
        unseen[test, i] = True

    def shares(leaf: Ints, label: Ints) -> csr_array:
        return csr_array((1 / np.bincount(leaf)[leaf], (leaf, label)), shape=(len(trees.feature), k))

    votes = add_up(leaves[unseen].reshape(-1, repeats), shares(leaves[~unseen], labels[~unseen]))
    return trees, shares(leaves.ravel(), labels.ravel()), votes


class Forest(TableClassifier):
    """The share of votes of ``trees`` extremely randomised trees. A class can get exactly 0."""

    def __init__(self, trees: int = _TREES, random_state: int | None = None) -> None:
        self.trees = trees
        self.random_state = random_state

    def _train(self, features: Floats, codes: Ints, k: int, rng: np.random.Generator) -> Votes:
        if self.trees < 1:
            raise ValueError(f"trees must be at least 1, not {self.trees}.")
        return fit_forest(features, codes, k, rng, self.trees)[0]
