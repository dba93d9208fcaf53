"""A small neural network."""

import numpy as np
from scipy.optimize import minimize

from ndcore.arrays import Floats, Ints
from ndcore.learners.log_loss import log_loss_in_place
from ndcore.learners.preprocessing import with_intercept

_HIDDEN, _STEPS = 32, 150


class NetworkModel:
    """One hidden layer of tanh units, fitted by a fixed number of L-BFGS steps with weight ``decay``."""

    def __init__(self, features: Floats, codes: Ints, k: int, decay: float, rng: np.random.Generator) -> None:
        inputs = np.ascontiguousarray(with_intercept(features).T, dtype=np.float32)
        first_size = _HIDDEN * len(inputs)

        def layers(flat: Floats) -> tuple[Floats, Floats, Floats]:
            first, second, bias = np.split(flat.astype(np.float32), [first_size, -k])
            return first.reshape(_HIDDEN, -1), second.reshape(k, _HIDDEN), bias

        def loss_and_slope(flat: Floats) -> tuple[float, Floats]:
            first, second, bias = layers(flat)
            hidden = np.tanh(first @ inputs)
            errors = second @ hidden + bias[:, None]
            loss = log_loss_in_place(errors, codes)
            back = (second.T @ errors) * (1 - hidden * hidden)
            slope = np.concatenate(
                [(back @ inputs.T).ravel(), (errors @ hidden.T).ravel(), errors.sum(axis=1)]
            )
            return loss + decay / 2 * float(flat @ flat), slope + decay * flat

        start = np.append(
            rng.normal(0, len(inputs) ** -0.5, first_size), rng.normal(0, 0.1, (_HIDDEN + 1) * k)
        )
        found = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
        self.first, self.second, self.bias = layers(found.x)

    def scores(self, features: Floats) -> Floats:
        return np.tanh(with_intercept(features) @ self.first.T) @ self.second.T + self.bias
