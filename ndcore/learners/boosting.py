"""Gradient boosting with one randomised tree a round for all classes."""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_softmax, softmax

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import MarginClassifier
from ndcore.learners.log_loss import Softmax
from ndcore.learners.search import inner_splits
from ndcore.learners.trees import TreeGrower, Trees, join_trees

_FOLDS, _ROUNDS, _PATIENCE = 5, 200, 10
_RATE, _RIDGE = 0.25, 1.0


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """Scores that begin at ``start``, to which every tree adds its leaf's line of ``steps``."""

    trees: Trees
    start: Floats
    steps: Floats

    def __call__(self, features: Floats) -> Floats:
        return self.start + self.trees.total(features, self.steps)


def fit_boosting(
    features: Floats, codes: Ints, k: int, rng: np.random.Generator, rounds: int = _ROUNDS
) -> tuple[Softmax, Floats]:
    """One run of boosting for each inner fold, in step, until their held-out log-loss stops falling.

    Gives the mean of the runs, and each row's probabilities from the run that left it out.
    """
    grower, splits = TreeGrower(features, rng), inner_splits(codes, _FOLDS, rng)
    rows, width = features.shape
    limits = {
        "max_features": max(ceil(sqrt(width)), min(width, 30)),
        "max_leaf_nodes": int(np.clip(sqrt(rows * k) / 3, 4, 128)),
        "min_samples_leaf": 2,
    }
    start = np.log(np.bincount(codes) / rows)
    scores = np.tile(start, (len(splits), rows, 1))
    trees, steps, held_out = [], [], scores[0].copy()
    least, best = np.inf, 0
    for done in range(1, rounds + 1):
        for run, (train, test) in zip(scores, splits, strict=True):
            p = softmax(run, axis=1)
            residual = -p
            residual[np.arange(rows), codes] += 1
            tree, leaf = grower.grow(residual @ grower.mixer(k), train, **limits)
            members = csr_array((np.ones(len(train)), (leaf[train], train)), (len(tree.feature), rows))
            step = _RATE * np.clip(members @ residual / (members @ (p * (1 - p)) + _RIDGE), -4, 4)
            run += step[leaf]
            held_out[test] = run[test]
            trees.append(tree)
            steps.append((step / len(splits)).astype(np.float32))
        loss = -log_softmax(held_out, axis=1)[np.arange(rows), codes].mean()
        if loss < least - 2e-4:
            least, best, proba = loss, done, softmax(held_out, axis=1)
        elif done >= best + _PATIENCE:
            break
    kept = slice(best * len(splits))
    return Softmax(BoostedTrees(join_trees(trees[kept]), start, np.vstack(steps[kept]))), proba


class Boosting(MarginClassifier):
    """Gradient-boosted trees on the log-loss, stopped by inner cross-validation or after ``rounds``."""

    def __init__(self, rounds: int = _ROUNDS, random_state: int | None = None) -> None:
        self.rounds = rounds
        self.random_state = random_state

    def _train(self, features: Floats, codes: Ints, k: int, rng: np.random.Generator) -> Softmax:
        if self.rounds < 1:
            raise ValueError(f"rounds must be at least 1, not {self.rounds}.")
        return fit_boosting(features, codes, k, rng, self.rounds)[0]
