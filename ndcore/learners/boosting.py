"""Gradient boosting with one randomised tree a round for all classes."""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np
from scipy.special import softmax

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import MarginClassifier
from ndcore.learners.log_loss import Softmax, log_loss_in_place
from ndcore.learners.search import Split, inner_splits
from ndcore.learners.trees import TreeGrower, Trees, join_trees

_FOLDS, _ROUNDS, _RIDGE = 5, 200, 1.0


@dataclass(frozen=True)
class Pace:
    """Each step's ``rate``. It stops after ``patience`` rounds that lower the log-loss less than ``gain``."""

    rate: float = 0.25
    patience: int = 10
    gain: float = 2e-4
    rounds: int = _ROUNDS


@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """Scores that begin at ``start``, to which every tree adds its leaf's line of ``steps``."""

    trees: Trees
    start: Floats
    steps: Floats

    def __call__(self, features: Floats) -> Floats:
        return self.start + self.trees.total(features, self.steps)


def fit_boosting(
    features: Floats, codes: Ints, k: int, rng: np.random.Generator, splits: list[Split], pace: Pace
) -> tuple[Softmax, Floats]:
    """One run of boosting for each split, in step, until their held-out log-loss stops falling.

    Gives the mean of the runs, and the probabilities of each split's held-out rows from its own run.
    """
    grower, (rows, width) = TreeGrower(features, rng), features.shape
    limits = {
        "max_features": max(ceil(sqrt(width)), min(width, 30)),
        "max_leaf_nodes": int(np.clip(sqrt(rows * k) / 3, 4, 128)),
        "min_samples_leaf": 2,
    }
    start = np.log(np.bincount(codes) / rows)
    # Each run's scores are held as (classes, rows), in which sums over a few classes are quick.
    scores, is_true = np.tile(start[:, None], (len(splits), 1, rows)), np.arange(k)[:, None] == codes
    truths = np.concatenate([codes[test] for _, test in splits])
    trees, steps, least, best = [], [], np.inf, 0
    for done in range(1, pace.rounds + 1):
        for run, (train, _) in zip(scores, splits, strict=True):
            p = softmax(run, axis=0)
            residual = is_true - p
            tree, leaf = grower.grow(residual.T @ grower.mixer(k), train, **limits)
            nodes = len(tree.feature)
            cells = (leaf[train] + nodes * np.arange(k)[:, None]).ravel()
            slope, curvature = (
                np.bincount(cells, each[:, train].ravel(), k * nodes) for each in (residual, p * (1 - p))
            )
            step = pace.rate * np.clip(slope / (curvature + _RIDGE), -4, 4).reshape(k, nodes)
            run += step[:, leaf]
            trees.append(tree)
            steps.append((step.T / len(splits)).astype(np.float32))
        held_out = np.hstack([run[:, test] for run, (_, test) in zip(scores, splits, strict=True)])
        if (loss := log_loss_in_place(held_out.copy(), truths) / len(truths)) < least - pace.gain:
            least, best, proba = loss, done, softmax(held_out.T, axis=1)
        elif done >= best + pace.patience:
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
        return fit_boosting(
            features, codes, k, rng, inner_splits(codes, _FOLDS, rng), Pace(rounds=self.rounds)
        )[0]
