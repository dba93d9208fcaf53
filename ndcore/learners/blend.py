"""Six kinds of model, pooled by how well each does on rows it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import log_softmax, softmax

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import TableClassifier
from ndcore.learners.boosting import BoostedModel
from ndcore.learners.forest import ForestModel
from ndcore.learners.gaussian import CloudModel
from ndcore.learners.log_loss import pool_weights
from ndcore.learners.logistic import SoftmaxModel
from ndcore.learners.network import NetworkModel
from ndcore.learners.rbf import KernelModel
from ndcore.learners.search import inner_splits

_FOLDS, _TUNING_ROWS = 5, 1500
_KERNEL_ROWS, _KERNEL_CLASSES, _NARROW = 30_000, 50, 200


@dataclass(frozen=True, eq=False)
class _Member:
    """A fitted model's log-probabilities, kept from falling without limit so that it cannot veto a class."""

    output: Callable[[Floats], Floats]
    limit: Callable[[Floats], Floats]

    def __call__(self, features: Floats) -> Floats:
        return self.limit(self.output(features))


def _limit_scores(scores: Floats) -> Floats:
    return np.maximum(log_softmax(scores, axis=1), -20)


def _limit_proba(least: float, proba: Floats) -> Floats:
    return np.log(proba + least)


def _tuned(
    model: Callable[..., Any],
    settings: Sequence[float],
    features: Floats,
    codes: Ints,
    rng: np.random.Generator,
) -> tuple[_Member, Floats]:
    """The model at its best setting, and its held-out scores. On a large table, fewer folds choose."""
    k, splits = int(codes.max()) + 1, inner_splits(codes, _FOLDS, rng)
    enough = 1 + int(np.searchsorted(np.cumsum([len(test) for _, test in splits]), _TUNING_ROWS))

    def held_out(setting: float, part: slice) -> list[Floats]:
        return [
            _limit_scores(model(features[train], codes[train], k, setting).scores(features[test]))
            for train, test in splits[part]
        ]

    tried = {setting: held_out(setting, slice(enough)) for setting in settings}
    order = np.concatenate([test for _, test in splits])

    def loss(setting: float) -> float:
        scores = np.vstack(tried[setting])
        return pool_weights(scores[None], codes[order[: len(scores)]])[1]

    best = min(settings, key=loss)
    scores = np.vstack(tried[best] + held_out(best, slice(enough, None)))[np.argsort(order)]
    return _Member(model(features, codes, k, best).scores, _limit_scores), scores


def _members(
    features: Floats, codes: Ints, k: int, rng: np.random.Generator
) -> dict[str, tuple[_Member, Floats]]:
    """Each member that suits the table's shape, with its held-out log-probabilities."""
    rows, width = features.shape
    # Only a fifth of the trees vote on a held-out row, so more of them pay wherever they are cheap.
    forest = ForestModel(features, codes, k, rng, trees=int(np.clip(1_200_000 // rows, 200, 800)))
    boosted = BoostedModel(features, codes, k, rng)
    votes, coupled = partial(_limit_proba, 1e-2), partial(_limit_proba, 1e-4)
    members = {
        "forest": (_Member(forest.proba, votes), votes(forest.held_out)),
        "boosting": (_Member(boosted.scores, _limit_scores), _limit_scores(boosted.held_out)),
        "logistic": _tuned(SoftmaxModel, (0.1, 1, 10, 100), features, codes, rng),
    }
    if rows <= _KERNEL_ROWS and k <= _KERNEL_CLASSES:
        kernel = KernelModel(features, codes, k, rng)
        members["rbf"] = _Member(kernel.proba, coupled), coupled(kernel.held_out())
    if width <= min(_NARROW, rows / 2):
        members["gaussian"] = _tuned(CloudModel, (0.1, 1, 10, 1000), features, codes, rng)
        members["network"] = _tuned(partial(NetworkModel, rng=rng), (0.05, 0.5, 4), features, codes, rng)
    return members


class Blend(TableClassifier):
    """A weighted sum of the log-probabilities of six kinds of model, with nothing to tune.

    The members are a forest, boosting, logistic regression, a kernel machine, discriminant analysis and a
    small network. ``weights_`` names them, and is fitted by log-loss on inner folds.
    """

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def _fit(self, features: Floats, codes: Ints) -> None:
        members = _members(features, codes, len(self.classes_), np.random.default_rng(self.random_state))
        # No member can know a class whose only row is held out, so that row says nothing about them.
        fair = np.bincount(codes)[codes] > 1
        weights, _ = pool_weights(np.array([scores[fair] for _, scores in members.values()]), codes[fair])
        self.weights_ = dict(zip(members, weights.tolist(), strict=True))
        self.members_ = {name: member for name, (member, _) in members.items() if self.weights_[name] > 0}

    def _proba(self, features: Floats) -> Floats:
        scores = np.zeros((len(features), len(self.classes_)))
        for name, member in self.members_.items():
            scores += self.weights_[name] * member(features)
        return softmax(scores, axis=1)
