"""Gradient boosting with one randomised tree a round for all classes."""

from math import ceil, sqrt
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_softmax, softmax

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import MarginClassifier
from ndcore.learners.search import inner_splits
from ndcore.learners.trees import TreeGrower, leaves

_FOLDS, _ROUNDS, _PATIENCE = 5, 200, 10
_RATE, _RIDGE = 0.25, 1.0


class BoostedModel:
    """One run of boosting for each inner fold, in step, until their held-out log-loss stops falling.

    New rows get the mean of the runs' scores. ``held_out`` has each training row's scores from the run
    that left it out.
    """

    def __init__(
        self, features: Floats, codes: Ints, k: int, rng: np.random.Generator, rounds: int = _ROUNDS
    ) -> None:
        grower, splits = TreeGrower(features, rng), inner_splits(codes, _FOLDS, rng)
        rows, width = features.shape
        limits = {
            "max_features": max(ceil(sqrt(width)), min(width, 30)),
            "max_leaf_nodes": int(np.clip(sqrt(rows * k) / 3, 4, 128)),
            "min_samples_leaf": 2,
        }
        self.start = np.log(np.bincount(codes) / rows)
        self.runs = len(splits)
        self.steps: list[tuple[Any, Floats]] = []
        scores = np.tile(self.start, (self.runs, rows, 1))
        self.held_out, held_out = scores[0].copy(), scores[0].copy()
        least, best = np.inf, 0
        for done in range(1, rounds + 1):
            for run, (train, test) in zip(scores, splits, strict=True):
                p = softmax(run, axis=1)
                residual = -p
                residual[np.arange(rows), codes] += 1
                tree = grower.grow(residual @ grower.mixer(k), train, **limits)
                leaf = leaves(tree, grower.features)
                members = csr_array(
                    (np.ones(len(train)), (leaf[train], train)), (tree.tree_.node_count, rows)
                )
                newton = members @ residual / (members @ (p * (1 - p)) + _RIDGE)
                values = _RATE * np.clip(newton, -4, 4)
                run += values[leaf]
                held_out[test] = run[test]
                self.steps.append((tree, values.astype(np.float32)))
            loss = -log_softmax(held_out, axis=1)[np.arange(rows), codes].mean()
            if loss < least - 2e-4:
                least, best, self.held_out = loss, done, held_out.copy()
            elif done >= best + _PATIENCE:
                break
        del self.steps[best * self.runs :]

    def scores(self, features: Floats) -> Floats:
        single, total = features.astype(np.float32), np.zeros((len(features), len(self.start)))
        for tree, values in self.steps:
            total += values[leaves(tree, single)]
        return self.start + total / self.runs


class Boosting(MarginClassifier):
    """Gradient-boosted trees on the log-loss, stopped by inner cross-validation or after ``rounds``."""

    def __init__(self, rounds: int = _ROUNDS, random_state: int | None = 0) -> None:
        self.rounds = rounds
        self.random_state = random_state

    def _fit(self, features: Floats, codes: Ints) -> None:
        if self.rounds < 1:
            raise ValueError(f"rounds must be at least 1, not {self.rounds}.")
        rng = np.random.default_rng(self.random_state)
        self.model_ = BoostedModel(features, codes, len(self.classes_), rng, self.rounds)

    def _proba(self, features: Floats) -> Floats:
        return softmax(self.model_.scores(features), axis=1)

    def _margin(self, features: Floats) -> Floats:
        return np.diff(self.model_.scores(features))[:, 0]
