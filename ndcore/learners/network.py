"""A small neural network, for any loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ndcore.arrays import Floats
from ndcore.learners.linear import Linear, with_intercept


@dataclass(frozen=True, eq=False)
class Network:
    """Scores from one hidden layer of tanh units."""

    first: Linear
    second: Linear

    def hidden(self, features: Floats) -> Floats:
        return np.tanh(self.first(features))

    def __call__(self, features: Floats) -> Floats:
        return self.second(self.hidden(features))


def mean_network(networks: Sequence[Network]) -> Network:
    """One network with the hidden units of all, whose scores are the mean of theirs."""
    seconds = [each.second.weights / len(networks) for each in networks]
    second = np.column_stack([*(each[:, :-1] for each in seconds), sum(each[:, -1] for each in seconds)])
    return Network(Linear(np.vstack([each.first.weights for each in networks])), Linear(second))


def fit_network(
    features: Floats,
    loss: Callable[[Floats], float],
    sizes: tuple[int, int],
    decay: float,
    spread: float,
    rng: np.random.Generator,
    **options: float,
) -> tuple[Network, float]:
    """A network with these ``sizes`` of layers, and its penalised loss, by L-BFGS with its ``options``.

    ``loss`` turns (outputs, rows) scores into its slope, in place. The hidden layer starts with weights of
    standard deviation ``spread``. Sums have the precision of ``features``.
    """
    inputs = np.ascontiguousarray(with_intercept(features).T, dtype=features.dtype)
    units, outputs = sizes
    split = units * len(inputs)

    def layers(flat: Floats) -> tuple[Floats, Floats]:
        return flat[:split].reshape(units, -1), flat[split:].reshape(outputs, -1)

    def loss_and_slope(flat: Floats) -> tuple[float, Floats]:
        first, second = layers(flat.astype(inputs.dtype))
        hidden = np.tanh(first @ inputs)
        errors = second[:, :-1] @ hidden + second[:, -1:]
        value = loss(errors) + decay / 2 * float(flat @ flat)
        back = (second[:, :-1].T @ errors) * (1 - hidden * hidden)
        slopes = back @ inputs.T, np.column_stack([errors @ hidden.T, errors.sum(axis=1)])
        return value, np.concatenate(slopes, axis=None) + decay * flat

    start = np.append(rng.normal(0, spread, split), rng.normal(0, 0.1, (units + 1) * outputs))
    found = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options=options)
    return Network(*map(Linear, layers(found.x))), float(found.fun)
