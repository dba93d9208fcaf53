"""The one-sided logistic loss, and its minimum over the weights of a basis."""

import numpy as np

from ndcore.arrays import Bools, Floats
from ndcore.learners.linear import with_intercept
from ndcore.learners.sigmoids import fit_sigmoids, hessian, sigmoid_loss

_COST_RATIO, _RIDGE = 10.0, 0.02


def one_sided_costs(own: Bools, ratio: float = _COST_RATIO) -> Floats:
    """Each row's weight for each side: classes weigh the same, then the other class ``ratio`` times more."""
    balanced = own @ (len(own) / (2 * own.sum(axis=0)))
    return balanced[:, None] * np.where(own, ratio**-0.5, ratio**0.5)


def fit_sides(features: Floats, own: Bools, costs: Floats) -> tuple[Floats, Floats]:
    """Both sides' weights, with the bias in the last row, and each row's leave-one-out scores."""
    design = np.ascontiguousarray(with_intercept(features).T)
    ridge = np.append(np.full(features.shape[1], _RIDGE), _RIDGE / 1000)
    targets, costs = np.ascontiguousarray(own.T, dtype=np.float64), np.ascontiguousarray(costs.T)
    weights = fit_sigmoids(design[None], targets, ridge, np.zeros((2, len(design))), costs, slack=1e-2)
    scores = weights @ design
    p = sigmoid_loss(scores, targets)[1]
    slope, curvature = costs * (p - targets), costs * p * (1 - p)
    # One Newton step away from the fit, taken without a row, gives that row's score had it been left out.
    leverage = np.einsum("pji,ji->pi", np.linalg.inv(hessian(design, curvature, ridge)) @ design, design)
    return weights.T, (scores + slope * leverage / np.maximum(1 - curvature * leverage, 1e-6)).T
