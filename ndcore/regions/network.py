"""A perceptron with one hidden tanh layer, and one output for each side."""

from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ndcore.arrays import Bools, Floats
from ndcore.data.folds import stratified_folds
from ndcore.regions.logistic import losses
from ndcore.regions.scorer import Scorer

UNITS = (2, 3, 4, 6, 8, 12, 16, 24)
_DECAY = 0.1
_STEPS = 120
_FOLDS = 3


def _hidden(weights: Floats, bias: Floats, Z: Floats) -> Floats:
    return np.tanh(Z @ weights + bias)


class NetworkModel:
    """Fits both sides by L-BFGS, with ``UNITS[capacity - 1]`` hidden units."""

    def fit(self, Z: Floats, own: Bools, costs: Floats, capacity: int, seed: int, starts: int = 4) -> Scorer:
        """The best of several ``starts``, since a small network often stops in a poor local minimum."""
        d, units = Z.shape[1], UNITS[capacity - 1]
        split = (d + 1) * units

        def layers(flat: Floats) -> tuple[Floats, Floats]:
            return flat[:split].reshape(d + 1, units), flat[split:].reshape(units + 1, 2)

        def objective(flat: Floats) -> tuple[float, Floats]:
            first, second = layers(flat)
            hidden = _hidden(first[:-1], first[-1], Z)
            scores = hidden @ second[:-1] + second[-1]
            slope = costs * (expit(scores) - own)
            back = slope @ second[:-1].T * (1 - hidden * hidden)
            parts = [Z.T @ back, back.sum(axis=0), hidden.T @ slope, slope.sum(axis=0)]
            value = losses(scores, own, costs).sum() + _DECAY * flat @ flat / 2
            return value, np.concatenate(parts, axis=None) + _DECAY * flat

        rng = np.random.default_rng(seed)
        options = {"maxiter": _STEPS, "ftol": 1e-5}
        fits = []
        for start in rng.standard_normal((starts, split + 2 * (units + 1))):
            first, second = layers(start)
            first[:-1] *= np.sqrt(2 / d)
            second *= 0.1
            fits.append(minimize(objective, start, jac=True, method="L-BFGS-B", options=options))
        first, second = layers(min(fits, key=lambda fit: fit.fun).x)
        return Scorer(partial(_hidden, first[:-1], first[-1]), second[:-1], second[-1])

    def held_out(self, Z: Floats, own: Bools, costs: Floats, capacity: int, seed: int) -> Floats:
        """Each row's out-of-fold scores."""
        fold_of = stratified_folds(own[:, 1].astype(np.intp), _FOLDS, np.random.default_rng(seed))
        scores = np.empty(own.shape)
        for fold in np.unique(fold_of):
            held = fold_of == fold
            scores[held] = self.fit(Z[~held], own[~held], costs[~held], capacity, seed, starts=1)(Z[held])
        return scores
