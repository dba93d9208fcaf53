"""The one-sided logistic loss, and its minimum over the weights of a basis."""

import numpy as np
from scipy.special import expit

from ndcore.arrays import Bools, Floats

COST_RATIO = 10.0
RIDGE = 0.02


def one_sided_costs(own: Bools, ratio: float = COST_RATIO) -> Floats:
    """Each row's weight for each side: classes weigh the same, then the other class ``ratio`` times more."""
    balanced = own @ (len(own) / (2 * own.sum(axis=0)))
    return balanced[:, None] * np.where(own, ratio**-0.5, ratio**0.5)


def losses(scores: Floats, own: Bools, costs: Floats) -> Floats:
    """Each score's weighted logistic loss."""
    against = np.where(own, -scores, scores)
    return costs * (np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against))))


def fit_sides(features: Floats, own: Bools, costs: Floats, ridge: float = RIDGE) -> tuple[Floats, Floats]:
    """Both sides' weights, with the bias in the last row, and each row's leave-one-out scores."""
    design = np.column_stack([features, np.ones(len(features))])
    fits = [_newton(design, own[:, side], costs[:, side], ridge) for side in (0, 1)]
    weights, left_out = (np.column_stack(part) for part in zip(*fits, strict=True))
    return weights, left_out


def _newton(design: Floats, own: Bools, costs: Floats, ridge: float) -> tuple[Floats, Floats]:
    penalty = np.append(np.full(design.shape[1] - 1, ridge), ridge / 1000)

    def objective(weights: Floats) -> float:
        return float(losses(design @ weights, own, costs).sum() + penalty @ weights**2 / 2)

    weights = np.zeros(design.shape[1])
    value = objective(weights)
    for _ in range(40):
        scores = design @ weights
        proba = expit(scores)
        slope, curvature = costs * (proba - own), costs * proba * (1 - proba)
        scaled = design * np.sqrt(curvature)[:, None]
        hessian = scaled.T @ scaled
        # The relative term keeps the matrix regular when a far outlier makes the ridge vanish in rounding.
        np.fill_diagonal(hessian, hessian.diagonal() * (1 + 1e-12) + penalty)
        gradient = design.T @ slope + penalty * weights
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-4 * value:
            break
        for _ in range(30):
            if (lower := objective(weights - step)) < value:
                break
            step /= 2
        else:
            break
        weights, value = weights - step, lower
    # One Newton step away from the fit, taken without a row, gives that row's score had it been left out.
    leverage = np.einsum("ij,ij->i", design @ np.linalg.inv(hessian), design)
    return weights, scores + slope * leverage / np.maximum(1 - curvature * leverage, 1e-6)
