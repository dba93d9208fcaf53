"""Multinomial logistic regression, the default learner."""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from ndcore.arrays import Floats, Ints
from ndcore.data.order import is_sparse
from ndcore.learners.base import MarginClassifier
from ndcore.learners.linear import Linear, row_space, unrotated
from ndcore.learners.log_loss import Softmax, log_loss_in_place
from ndcore.learners.search import check_c
from ndcore.learners.sparse_logistic import fit_sparse_logistic, fit_text_logistic
from ndcore.learners.text import TextEncoder


def fit_logistic(
    features: Floats, codes: Ints, k: int, C: float, costs: Floats | None = None, tolerance: float = 1e-10
) -> Softmax:
    """The model of scikit-learn's ``LogisticRegression(C=C)``, on centred features.

    ``costs`` are the rows' weights. On principal axes scaled to equal curvature, L-BFGS needs a fraction of
    the steps.
    """
    roots = np.ones((len(codes), 1)) if costs is None else np.sqrt(costs)[:, None]
    coordinates, axes = row_space(features if costs is None else features * roots)
    design = np.hstack([coordinates, roots])
    ridge = np.append(np.full(axes.shape[1], 1 / C), 0.0)
    # 0.2 / k stands for a typical p(1 − p). It changes the path to the optimum, not the optimum.
    scale = 1 / np.sqrt(0.2 / k * np.einsum("ij,ij->j", design, design) + ridge)
    scaled, penalty = (
        np.ascontiguousarray((design * scale if costs is None else design * scale / roots).T),
        ridge * scale**2,
    )

    def loss_and_slope(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(k, -1)
        errors, pull = weights @ scaled, weights * penalty
        loss = log_loss_in_place(errors, codes, costs)
        return loss + np.vdot(pull, weights) / 2, (errors @ scaled.T + pull).ravel()

    options = {"maxiter": 500, "gtol": 1e-3, "ftol": tolerance}
    found = minimize(loss_and_slope, np.zeros(k * len(scale)), jac=True, method="L-BFGS-B", options=options)
    return Softmax(unrotated(found.x.reshape(k, -1) * scale, axes))


class Logistic(MarginClassifier):
    """Multinomial logistic regression with an L2 penalty of strength 1 / ``C``.

    It weighs rows exactly, keeps a sparse matrix or many categories sparse, and learns from every term of a
    free text.
    """

    _takes_rows_as_given = True

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _fit_model(
        self, features: Any, codes: Ints, weights: Floats | None, rng: np.random.Generator
    ) -> Softmax:
        # Two classes share one weight vector between them, each taking half, which halves its penalty.
        k = len(self.classes_)
        C = check_c(self.C) / (2 if k == 2 else 1)
        if not is_sparse(features):
            return fit_logistic(features, codes, k, C, weights)
        weights = np.ones(len(codes)) if weights is None else weights
        if isinstance(self.encoder_, TextEncoder):
            terms = sum(len(vocabulary.terms) for vocabulary in self.encoder_.vocabularies)
            return fit_text_logistic(features, codes, k, C, terms, weights, rng)
        model = fit_sparse_logistic(features, codes, k, np.full(features.shape[1], 1 / C), weights)
        return Softmax(_on_centred_indicators(model.scores, self.encoder_.shares))


def _on_centred_indicators(scores: Any, shares: Floats) -> Linear:
    """The same scores, once each of the last features has had its share taken off, as new rows' have."""
    weights = scores.weights.copy()
    weights[:, -1] += weights[:, -1 - len(shares) : -1] @ shares
    return Linear(weights)
