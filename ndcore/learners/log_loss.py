"""Models that end in a softmax, the loss that they minimise, and the pooling of models by it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Softmax:
    """A model whose ``scores`` are the classes' log-probabilities, but for a constant in each row."""

    scores: Callable[[Floats], Floats]

    def proba(self, features: Floats) -> Floats:
        shares = self.scores(features)
        shares = np.exp(shares - shares.max(axis=1, keepdims=True))
        return np.divide(shares, shares.sum(axis=1, keepdims=True), out=shares)

    def margin(self, features: Floats) -> Floats:
        return np.diff(self.scores(features))[:, 0]


def log_loss_in_place(scores: Floats, codes: Ints, weights: Floats | None = None) -> float:
    """The summed log-loss of the softmax of (classes, rows) ``scores``, which become the loss's slope."""
    rows = np.arange(len(codes))
    scores -= scores.max(axis=0)
    fit = scores[codes, rows]
    # Below e⁻⁶⁰ a share changes nothing, and subnormal numbers would slow every product that follows.
    np.exp(np.maximum(scores, -60, out=scores), out=scores)
    total = scores.sum(axis=0)
    scores /= total
    scores[codes, rows] -= 1
    if weights is None:
        return float(np.log(total).sum(dtype=np.float64) - fit.sum(dtype=np.float64))
    scores *= weights
    return float((np.log(total) - fit) @ weights)


def pool_weights(held_out: Floats, codes: Ints) -> tuple[Floats, float]:
    """Weights ≥ 0 for (members, rows, classes) log-probabilities whose weighted sum has the least log-loss.

    A slight pull towards equal weights keeps them finite when no held-out row is wrong. Also gives that loss.
    """
    from scipy.optimize import minimize  # A saved model answers without it.

    stacked = np.ascontiguousarray(held_out.mT)
    equal = np.full(len(stacked), 1 / len(stacked))

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        errors = np.tensordot(weights, stacked, 1)
        loss, pull = log_loss_in_place(errors, codes), weights - equal
        return loss + pull @ pull / 2, np.tensordot(stacked, errors, 2) + pull

    found = minimize(loss_and_slope, equal, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(equal))
    return found.x, float(found.fun)
