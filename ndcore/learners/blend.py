"""Six kinds of model, pooled by how well each does on rows it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import softmax

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import Model, TableClassifier
from ndcore.learners.boosting import fit_boosting
from ndcore.learners.forest import fit_forest
from ndcore.learners.gaussian import fit_clouds
from ndcore.learners.log_loss import Softmax, log_loss_in_place, pool_weights
from ndcore.learners.logistic import fit_logistic
from ndcore.learners.network import fit_network
from ndcore.learners.rbf import fit_kernel_machine
from ndcore.learners.search import inner_splits

_FOLDS, _TUNING_ROWS = 5, 1500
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
    return Softmax(fit_network(features.astype(np.float32), loss, sizes, decay, spread, rng, maxiter=150)[0])


def _tuned(
    fit: Callable[..., Model],
    settings: Sequence[float],
    features: Floats,
    codes: Ints,
    rng: np.random.Generator,
) -> tuple[Model, Floats]:
    """The model at its best setting, and its held-out probabilities. On a large table, fewer folds choose."""
    k, splits = int(codes.max()) + 1, inner_splits(codes, _FOLDS, rng)
    enough = 1 + int(np.searchsorted(np.cumsum([len(test) for _, test in splits]), _TUNING_ROWS))

    def held_out(setting: float, part: slice) -> list[Floats]:
        return [
            fit(features[train], codes[train], k, setting).proba(features[test])
            for train, test in splits[part]
        ]

    tried = {setting: held_out(setting, slice(enough)) for setting in settings}
    order = np.concatenate([test for _, test in splits])

    def loss(setting: float) -> float:
        proba = np.vstack(tried[setting])
        return pool_weights(np.log(proba + _FLOOR)[None], codes[order[: len(proba)]])[1]

    best = min(settings, key=loss)
    proba = np.vstack(tried[best] + held_out(best, slice(enough, None)))[np.argsort(order)]
    return fit(features, codes, k, best), proba


def _members(
    features: Floats, codes: Ints, k: int, rng: np.random.Generator
) -> dict[str, tuple[Model, Floats]]:
    """Each member that suits the table's shape, with its held-out probabilities."""
    rows, width = features.shape
    members: dict[str, tuple[Model, Floats]] = {
        # Only a fifth of the trees vote on a held-out row, so more of them pay wherever they are cheap.
        "forest": fit_forest(features, codes, k, rng, trees=int(np.clip(1_200_000 // rows, 200, 800))),
        "boosting": fit_boosting(features, codes, k, rng),
        "logistic": _tuned(fit_logistic, (0.1, 1, 10, 100), features, codes, rng),
    }
    if rows <= _KERNEL_ROWS and k <= _KERNEL_CLASSES:
        machine, held_out = fit_kernel_machine(features, codes, k, rng)
        members["rbf"] = machine, held_out()
    if width <= min(_NARROW, rows / 2):
        members["gaussian"] = _tuned(fit_clouds, (0.1, 1, 10, 1000), features, codes, rng)
        members["network"] = _tuned(partial(_fit_network, rng=rng), (0.05, 0.5, 4), features, codes, rng)
    return members


class Blend(TableClassifier):
    """A weighted sum of the log-probabilities of six kinds of model, with nothing to tune.

    The members are a forest, boosting, logistic regression, a kernel machine, discriminant analysis and a
    small network. ``weights_`` names them, and is fitted by log-loss on inner folds.
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def _train(self, features: Floats, codes: Ints, k: int, rng: np.random.Generator) -> Pool:
        members = _members(features, codes, k, rng)
        floors = {name: _FLOORS.get(name, _FLOOR) for name in members}
        # No member can know a class whose only row is held out, so that row says nothing about them.
        fair = np.bincount(codes)[codes] > 1
        scores = np.array([np.log(proba[fair] + floors[name]) for name, (_, proba) in members.items()])
        self.weights_ = dict(zip(members, pool_weights(scores, codes[fair])[0].tolist(), strict=True))
        used = {name: model for name, (model, _) in members.items() if self.weights_[name] > 0}
        return Pool(used, dict(self.weights_), floors, k)
