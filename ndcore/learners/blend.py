"""Six kinds of model, pooled by how well each does on rows it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import softmax

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import Model, TableClassifier
from ndcore.learners.boosting import Pace, fit_boosting
from ndcore.learners.forest import fit_forest
from ndcore.learners.gaussian import fit_clouds
from ndcore.learners.log_loss import Softmax, log_loss_in_place, pool_weights
from ndcore.learners.multinomial import fit_logistic
from ndcore.learners.network import fit_network, mean_network
from ndcore.learners.rbf import fit_kernel_machine
from ndcore.learners.search import Split, enough_splits, inner_splits

# The weights, and each member's setting, are steady long before every row of a large table is held out.
_FOLDS, _WEIGHING_ROWS, _WEIGHING_ROWS_A_CLASS, _TUNING_ROWS = 5, 1200, 100, 300
_BRISK = Pace(rate=0.3, patience=5, gain=7e-4, rounds=100)
_KERNEL_ROWS, _KERNEL_CLASSES, _NARROW = 30_000, 50, 200
# Added to a member's probabilities, so that it cannot veto a class. Votes and couplings can be exactly 0.
_FLOOR, _FLOORS = 2e-9, {"forest": 1e-2, "rbf": 1e-4}


@dataclass(frozen=True, eq=False)
class Pool:
    """The softmax of the sum over ``members`` of weight × log(probability + floor)."""

    members: dict[str, Model]
    weights: dict[str, float]
    floors: dict[str, float]
    k: int

    def proba(self, features: Floats) -> Floats:
        scores = np.zeros((len(features), self.k))
        for name, member in self.members.items():
            scores += self.weights[name] * np.log(member.proba(features) + self.floors[name])
        return softmax(scores, axis=1)


def _fit_network(features: Floats, codes: Ints, k: int, decay: float, rng: np.random.Generator) -> Softmax:
    loss, sizes = partial(log_loss_in_place, codes=codes), (32, k)
    spread = (features.shape[1] + 1) ** -0.5
    return Softmax(fit_network(features.astype(np.float32), loss, sizes, decay, spread, rng, maxiter=60)[0])


def _tuned(
    fit: Callable[..., Model], settings: Sequence[float], features: Floats, codes: Ints, splits: list[Split]
) -> tuple[float, list[Any], Floats]:
    """The last of the settings that lowers the log-loss, its model of each split, and their probabilities."""
    k, few = int(codes.max()) + 1, enough_splits(splits, _TUNING_ROWS)
    truths = np.concatenate([codes[test] for _, test in few])

    def train(setting: float, some: list[Split]) -> list[Model]:
        return [fit(features[rows], codes[rows], k, setting) for rows, _ in some]

    def held_out(models: list[Model]) -> Floats:
        return np.vstack([m.proba(features[test]) for m, (_, test) in zip(models, splits, strict=False)])

    least = np.inf
    for setting in settings:
        tried = train(setting, few)
        if (loss := pool_weights(np.log(held_out(tried) + _FLOOR)[None], truths)[1]) >= least:
            break
        least, best, models = loss, setting, tried
    models += train(best, splits[len(few) :])
    return best, models, held_out(models)


def _members(
    features: Floats, codes: Ints, k: int, rng: np.random.Generator, splits: list[Split]
) -> dict[str, tuple[Model, Floats]]:
    """Each member that suits the table's shape, with its probabilities of the splits' held-out rows."""
    rows, width = features.shape

    def refitted(fit: Callable[..., Model], settings: Sequence[float]) -> tuple[Model, Floats]:
        best, _, proba = _tuned(fit, settings, features, codes, splits)
        return fit(features, codes, k, best), proba

    # Only a fifth of the trees vote on a held-out row, so more of them pay wherever they are cheap.
    forest, votes = fit_forest(features, codes, k, rng, trees=int(np.clip(600_000 // rows, 100, 300)))
    members: dict[str, tuple[Model, Floats]] = {
        "forest": (forest, votes[np.concatenate([test for _, test in splits])]),
        "boosting": fit_boosting(features, codes, k, rng, splits, _BRISK),
        "logistic": refitted(partial(fit_logistic, slack=1e-4), (0.1, 1, 10, 100)),
    }
    if rows <= _KERNEL_ROWS and k <= _KERNEL_CLASSES:
        machine, held_out = fit_kernel_machine(features, codes, k, rng, splits)
        members["rbf"] = machine, held_out()
    if width <= min(_NARROW, rows / 2):
        members["gaussian"] = refitted(fit_clouds, (0.1, 1, 10, 1000))
        _, models, proba = _tuned(partial(_fit_network, rng=rng), (4, 0.5, 0.05), features, codes, splits)
        members["network"] = Softmax(mean_network([model.scores for model in models])), proba
    return members


class Blend(TableClassifier):
    """A weighted sum of the log-probabilities of six kinds of model, with nothing to tune.

    The members are a forest, boosting, logistic regression, a kernel machine, discriminant analysis and a
    small network. ``weights_`` names them, and is fitted by log-loss on inner folds.
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def _train(self, features: Floats, codes: Ints, k: int, rng: np.random.Generator) -> Pool:
        splits = enough_splits(
            inner_splits(codes, _FOLDS, rng), max(_WEIGHING_ROWS, _WEIGHING_ROWS_A_CLASS * k)
        )
        members, truths = (
            _members(features, codes, k, rng, splits),
            np.concatenate([codes[test] for _, test in splits]),
        )
        floors = {name: _FLOORS.get(name, _FLOOR) for name in members}
        # No member can know a class whose only row is held out, so that row says nothing about them.
        fair = np.bincount(codes)[truths] > 1
        scores = np.array([np.log(proba[fair] + floors[name]) for name, (_, proba) in members.items()])
        self.weights_ = dict(zip(members, pool_weights(scores, truths[fair])[0].tolist(), strict=True))
        used = {name: model for name, (model, _) in members.items() if self.weights_[name] > 0}
        return Pool(used, dict(self.weights_), floors, k)
