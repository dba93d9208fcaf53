"""Multinomial logistic regression on sparse features, such as the terms of texts."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from ndcore.arrays import Floats, Ints
from ndcore.learners.linear import Linear
from ndcore.learners.log_loss import Softmax, log_loss_in_place
from ndcore.learners.search import inner_splits

# How many times weaker the penalty on terms may be than that on the other features.
_FREEDOMS = (0.3, 3.0, 30.0, 300.0)
_SEARCH_CLASSES, _SEARCH_ROWS, _SEARCH_FOLDS, _ENOUGH_TESTS = 25, 4000, 4, 300


def fit_sparse_logistic(
    features: csr_array, codes: Ints, k: int, ridge: Floats, weights: Floats, tolerance: float = 1e-10
) -> Softmax:
    """The model with each feature's own ``ridge``, which is 1 / C.

    The features are centred only in the arithmetic, so that they stay sparse.
    """
    total, across = weights.sum(), features.T
    means = across @ weights / total
    spread = np.append(np.maximum(across.power(2) @ weights - total * means**2, 0), total)
    penalty = np.append(ridge, 0.0)[:, None]
    scale = 1 / np.sqrt(0.2 / k * spread[:, None] + penalty)

    def loss_and_slope(flat: Floats) -> tuple[float, Floats]:
        slopes = flat.reshape(-1, k) * scale
        errors = features @ slopes[:-1] + (slopes[-1] - means @ slopes[:-1])
        loss, slope = log_loss_in_place(errors.T, codes, weights), slopes * penalty
        loss += np.vdot(slope, slopes) / 2
        slope[-1] = errors.sum(axis=0)
        slope[:-1] += across @ errors - np.outer(means, slope[-1])
        return loss, (slope * scale).ravel()

    options = {"maxiter": 500, "maxcor": 4, "gtol": 1e-3, "ftol": tolerance}
    found = minimize(loss_and_slope, np.zeros(k * len(scale)), jac=True, method="L-BFGS-B", options=options)
    slopes = found.x.reshape(-1, k) * scale
    slopes[-1] -= means @ slopes[:-1]
    return Softmax(Linear(np.ascontiguousarray(slopes.T)))


def fit_text_logistic(
    features: csr_array, codes: Ints, k: int, C: float, terms: int, weights: Floats, rng: np.random.Generator
) -> Softmax:
    """The model whose last features are ``terms``, with the penalty on those that does best on inner folds.

    Telling texts want a weak penalty, and notes that say little a strong one. A sample of the classes and
    rows decides.
    """
    is_term = np.arange(features.shape[1]) >= features.shape[1] - terms
    sample = np.flatnonzero(np.isin(codes, rng.permutation(k)[:_SEARCH_CLASSES]))[:_SEARCH_ROWS]
    classes, own = np.unique(codes[sample], return_inverse=True)
    used = np.unique(features[sample].indices)
    some, splits = features[sample][:, used], inner_splits(own, _SEARCH_FOLDS, rng)
    splits = splits[: 1 + _ENOUGH_TESTS // len(splits[0][1])]

    def loss(freedom: float) -> float:
        ridge, total = 1 / (C * np.where(is_term[used], freedom, 1)), 0.0
        for train, test in splits:
            model = fit_sparse_logistic(
                some[train], own[train], len(classes), ridge, weights[sample][train], 1e-4
            )
            total += log_loss_in_place(model.scores(some[test]).T, own[test], weights[sample][test])
        return total

    best, least = _FREEDOMS[0], np.inf
    for freedom in _FREEDOMS if all(len(train) for train, _ in splits) else ():
        if (found := loss(freedom)) >= least:
            break
        best, least = freedom, found
    return fit_sparse_logistic(features, codes, k, 1 / (C * np.where(is_term, best, 1)), weights, 1e-3)
