"""Solvers for multinomial logistic regression on dense features."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import minimize

from ndcore.arrays import Floats, Ints
from ndcore.learners.linear import row_space, unrotated, with_intercept
from ndcore.learners.log_loss import Softmax, log_loss_in_place

# Newton's method takes about ten steps where L-BFGS takes a hundred. It wins while a step is this cheap.
_NEWTON_PRODUCTS, _NEWTON_WEIGHTS = 6e7, 200
_MOST_STEPS, _HALVINGS = 100, 40
# From this many scores on, the rows' own noise is far above that of single precision.
_MANY_SCORES = 10_000


def fit_logistic(
    features: Floats, codes: Ints, k: int, C: float, costs: Floats | None = None, slack: float = 1e-10
) -> Softmax:
    """The model of scikit-learn's ``LogisticRegression(C=C)``, on centred features.

    ``costs`` are the rows' weights. It may stop once a step gains less than the share ``slack`` of the loss.
    """
    roots = 1.0 if costs is None else np.sqrt(costs)[:, None]
    coordinates, axes = row_space(features if costs is None else features * roots)
    design = with_intercept(coordinates if costs is None else coordinates / roots).T
    ridge, size = np.append(np.full(axes.shape[1], 1 / C), 0.0), k * len(design)
    solve = _newton if size <= _NEWTON_WEIGHTS and len(codes) * size**2 <= _NEWTON_PRODUCTS else _lbfgs
    return Softmax(unrotated(solve(design, codes, k, ridge, costs, slack), axes))


def _newton(design: Floats, codes: Ints, k: int, ridge: Floats, costs: Floats | None, slack: float) -> Floats:
    """The (classes, features) weights for a (features, rows) ``design`` that ends in ones."""
    design, (width, rows), each = np.ascontiguousarray(design), design.shape, np.arange(k)
    rooted = design if costs is None else design * np.sqrt(costs)
    costed, is_true = design if costs is None else design * costs, each[:, None] == codes

    def evaluate(weights: Floats) -> tuple[float, Floats]:
        errors = weights @ design
        loss = log_loss_in_place(errors, codes, costs)
        return loss + float((weights**2 @ ridge).sum()) / 2, errors if costs is None else errors / costs

    weights = np.zeros((k, width))
    loss, errors = evaluate(weights)
    for _ in range(_MOST_STEPS):
        slope = (errors @ costed.T + weights * ridge).ravel()
        spread = ((errors + is_true)[:, None] * rooted).reshape(-1, rows)
        curvature = -(spread @ spread.T)
        curvature.reshape(k, width, k, width)[each, :, each] += (spread @ rooted.T).reshape(k, width, width)
        # The same amount added to every intercept changes nothing. This holds their sum in place.
        curvature[width - 1 :: width, width - 1 :: width] += 1
        diagonal = np.einsum("ii->i", curvature)
        diagonal += np.tile(ridge, k) + 1e-11 * (rows + diagonal.max())
        step = cho_solve(cho_factor(curvature, check_finite=False), slope, check_finite=False)
        if step @ slope < 1e-5 + slack * loss:
            return weights - step.reshape(k, width)
        for _ in range(_HALVINGS):
            lower, errors = evaluate(tried := weights - step.reshape(k, width))
            if lower <= loss:
                break
            step /= 2
        weights, loss = tried, lower
    return weights


def _lbfgs(design: Floats, codes: Ints, k: int, ridge: Floats, costs: Floats | None, slack: float) -> Floats:
    """As ``_newton``. On principal axes scaled to equal curvature, L-BFGS needs a fraction of the steps."""
    # 0.2 / k stands for a typical p(1 − p). It changes the path to the optimum, not the optimum.
    squares = np.einsum("ij,ij->i", design, design if costs is None else design * costs)
    scale, many = 1 / np.sqrt(0.2 / k * squares + ridge), k * len(codes) >= _MANY_SCORES
    scaled = np.multiply(design, scale[:, None], order="C", dtype=np.float32 if many else np.float64)
    penalty = ridge * scale**2

    def loss_and_slope(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(k, -1)
        errors, pull = weights.astype(scaled.dtype) @ scaled, weights * penalty
        loss = log_loss_in_place(errors, codes, costs)
        return loss + np.vdot(pull, weights) / 2, (errors @ scaled.T + pull).ravel()

    # The slopes are in standard errors. A large table's limit is a twentieth of scikit-learn's default.
    limit = max(1e-3, many * 5e-6 * np.sqrt(5 * k * len(codes)))
    options = {"maxiter": 500, "gtol": limit, "ftol": max(slack, 1e-8 * many)}
    found = minimize(loss_and_slope, np.zeros(k * len(scale)), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(k, -1) * scale
