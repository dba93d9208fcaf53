"""Multinomial logistic regression, the default learner."""

import numpy as np
from scipy.optimize import minimize

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import MarginClassifier
from ndcore.learners.linear import row_space, unrotated, with_intercept
from ndcore.learners.log_loss import Softmax, log_loss_in_place
from ndcore.learners.search import check_c


def fit_logistic(features: Floats, codes: Ints, k: int, C: float) -> Softmax:
    """The model of scikit-learn's ``LogisticRegression(C=C)``, on centred features.

    On principal axes scaled to equal curvature, L-BFGS needs a fraction of the steps.
    """
    coordinates, axes = row_space(features)
    design = with_intercept(coordinates)
    ridge = np.append(np.full(axes.shape[1], 1 / C), 0.0)
    # 0.2 / k stands for a typical p(1 − p). It changes the path to the optimum, not the optimum.
    scale = 1 / np.sqrt(0.2 / k * np.einsum("ij,ij->j", design, design) + ridge)
    scaled, penalty = np.ascontiguousarray((design * scale).T), ridge * scale**2

    def loss_and_slope(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(k, -1)
        errors, pull = weights @ scaled, weights * penalty
        loss = log_loss_in_place(errors, codes)
        return loss + np.vdot(pull, weights) / 2, (errors @ scaled.T + pull).ravel()

    options = {"maxiter": 500, "gtol": 1e-3, "ftol": 1e-10}
    found = minimize(loss_and_slope, np.zeros(k * len(scale)), jac=True, method="L-BFGS-B", options=options)
    return Softmax(unrotated(found.x.reshape(k, -1) * scale, axes))


class Logistic(MarginClassifier):
    """Multinomial logistic regression with an L2 penalty of strength 1 / ``C``."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _train(self, features: Floats, codes: Ints, k: int, rng: np.random.Generator) -> Softmax:
        # Two classes share one weight vector between them, each taking half, which halves its penalty.
        return fit_logistic(features, codes, k, check_c(self.C) / (2 if k == 2 else 1))
