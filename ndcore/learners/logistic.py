"""Multinomial logistic regression, the default learner."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from ndcore.arrays import Floats, Ints
from ndcore.learners.base import MarginClassifier
from ndcore.learners.log_loss import log_loss_in_place
from ndcore.learners.preprocessing import row_space, with_intercept
from ndcore.learners.search import check_c


class SoftmaxModel:
    """The model of scikit-learn's ``LogisticRegression(C=C)``, on centred features.

    On principal axes scaled to equal curvature, L-BFGS needs a fraction of the steps.
    """

    def __init__(self, features: Floats, codes: Ints, k: int, C: float) -> None:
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
        found = minimize(
            loss_and_slope, np.zeros(k * len(scale)), jac=True, method="L-BFGS-B", options=options
        )
        weights = found.x.reshape(k, -1) * scale
        self.slopes, self.intercepts = axes @ weights[:, :-1].T, weights[:, -1]

    def scores(self, features: Floats) -> Floats:
        return features @ self.slopes + self.intercepts


class Logistic(MarginClassifier):
    """Multinomial logistic regression with an L2 penalty of strength 1 / ``C``."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _fit(self, features: Floats, codes: Ints) -> None:
        k, C = len(self.classes_), check_c(self.C)
        # Two classes share one weight vector between them, each taking half, which halves its penalty.
        self.model_ = SoftmaxModel(features, codes, k, C / 2 if k == 2 else C)

    def _proba(self, features: Floats) -> Floats:
        return softmax(self.model_.scores(features), axis=1)

    def _margin(self, features: Floats) -> Floats:
        return np.diff(self.model_.scores(features))[:, 0]
