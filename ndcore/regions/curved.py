"""Fitting the families that have a capacity, and choosing it from held-out scores."""

import numpy as np

from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.folds import assign_folds
from ndcore.data.samples import first_of_each
from ndcore.learners.sigmoids import sigmoid_loss
from ndcore.regions.families import MAX_CAPACITY
from ndcore.regions.kernels import KernelModel, gaussian, polynomial
from ndcore.regions.logistic import one_sided_costs
from ndcore.regions.network import NetworkModel
from ndcore.regions.scorer import Scorer

_MODELS: dict[str, KernelModel | NetworkModel] = {
    "rbf": KernelModel(gaussian),
    "polynomial": KernelModel(polynomial),
    "mlp": NetworkModel(),
}
_CHOICE_ROWS = 1500
_FIT_ROWS = 6000
_FOLDS = 10
# A closer fit draws the threshold in on the training points, so a slightly lower loss is not worth it.
_NEAR_BEST = 0.06


def choose_capacity(family: str, Z: Floats, own: Bools, allowed: list[int], seed: int) -> int:
    """The smallest capacity whose held-out loss is within 6%, or one standard error, of the lowest."""
    Z, own, allowed = _sample(Z, own, allowed, _CHOICE_ROWS)
    costs = one_sided_costs(own)
    loss = np.empty((MAX_CAPACITY, len(Z)))
    for step in range(MAX_CAPACITY):
        scores = _MODELS[family].held_out(Z, own, costs, step + 1, seed)
        loss[step] = np.vecdot(sigmoid_loss(scores, own)[0], _forgive(costs, scores, own, allowed))
    lowest = loss[loss.mean(axis=1).argmin()]
    excess = loss - lowest
    slack = np.maximum(_NEAR_BEST * lowest.mean(), excess.std(axis=1) / np.sqrt(len(Z)))
    # One wild score inflates the standard error as much as the mean, so that excuse is capped.
    return int(np.argmax(excess.mean(axis=1) <= np.minimum(slack, lowest.mean() / 2))) + 1


def fit_curves(family: str, Z: Floats, own: Bools, allowed: list[int], capacity: int, seed: int) -> Scorer:
    """Both sides' scorers, fitted without the points that the tolerance is likely to let in."""
    model = _MODELS[family]
    Z, own, allowed = _sample(Z, own, allowed, _FIT_ROWS)
    costs = one_sided_costs(own)
    if any(allowed):
        costs = _forgive(costs, model.held_out(Z, own, costs, capacity, seed), own, allowed)
    return model.fit(Z, own, costs, capacity, seed)


def held_out_scores(
    family: str, Z: Floats, own: Bools, allowed: list[int], capacity: int, seed: int, units: Ints | None
) -> Floats:
    """Each row's scores from a fit that saw neither it nor the rest of its unit, if rows have ``units``."""
    model, rows = _MODELS[family], first_of_each(own[:, 1].astype(np.intp), _FIT_ROWS)
    scores: Floats = np.zeros(own.shape)
    if units is None:
        if len(rows) < len(Z):
            scores = fit_curves(family, Z, own, allowed, capacity, seed)(Z)
        scores[rows] = model.held_out(Z[rows], own[rows], one_sided_costs(own[rows]), capacity, seed)
        return scores
    (fold_of,) = assign_folds(np.arange(len(Z)), own[:, 1], _FOLDS, 1, units, seed)
    for fold in np.unique(fold_of):
        held = fold_of == fold
        # Rows whose fit lacks a class keep the scores 0, which no side claims.
        if own[~held].any(axis=0).all():
            scores[held] = fit_curves(family, Z[~held], own[~held], [0, 0], capacity, seed)(Z[held])
    return scores


def _sample(Z: Floats, own: Bools, allowed: list[int], size: int) -> tuple[Floats, Bools, list[int]]:
    """At most ``size`` of the rows, which come shuffled, with each side's tolerance scaled to them."""
    rows = first_of_each(own[:, 1].astype(np.intp), size)
    scaled = np.ceil(allowed * own[rows].sum(axis=0)[::-1] / own.sum(axis=0)[::-1])
    return Z[rows], own[rows], scaled.astype(int).tolist()


def _forgive(costs: Floats, scores: Floats, own: Bools, allowed: list[int]) -> Floats:
    """``costs`` with 0 for the other class's highest-scoring points on each side."""
    costs = costs.copy()
    for side in (0, 1):
        other = np.flatnonzero(~own[:, side])
        costs[other[np.argsort(-scores[other, side])[: allowed[side]]], side] = 0
    return costs
