"""A perceptron with one hidden tanh layer, and one output for each side."""

import numpy as np

from ndcore.arrays import Bools, Floats
from ndcore.learners.network import fit_network
from ndcore.learners.sigmoids import sigmoid_loss
from ndcore.regions.scorer import Scorer

UNITS = (2, 3, 4, 6, 8, 12, 16, 24)
_DECAY, _STEPS, _FOLDS = 0.1, 120, 3


class NetworkModel:
    """Fits both sides with ``UNITS[capacity - 1]`` hidden units."""

    def fit(self, Z: Floats, own: Bools, costs: Floats, capacity: int, seed: int, starts: int = 4) -> Scorer:
        """The best of several ``starts``, since a small network often stops in a poor local minimum."""
        targets, costs = np.ascontiguousarray(own.T, dtype=np.float64), np.ascontiguousarray(costs.T)

        def loss(scores: Floats) -> float:
            losses, p = sigmoid_loss(scores, targets)
            scores[:] = costs * (p - targets)
            return float(np.vdot(costs, losses))

        sizes, spread, rng = (UNITS[capacity - 1], 2), np.sqrt(2 / Z.shape[1]), np.random.default_rng(seed)
        fits = [
            fit_network(Z, loss, sizes, _DECAY, spread, rng, maxiter=_STEPS, ftol=1e-5) for _ in range(starts)
        ]
        network, _ = min(fits, key=lambda fit: fit[1])
        return Scorer(network.hidden, network.second.weights[:, :-1].T, network.second.weights[:, -1])

    def held_out(self, Z: Floats, own: Bools, costs: Floats, capacity: int, seed: int) -> Floats:
        """Each row's out-of-fold scores."""
        # Rows come shuffled, so dealing them out class by class gives random, stratified folds.
        fold_of = np.argsort(np.argsort(own[:, 1], kind="stable")) % _FOLDS
        scores = np.empty(own.shape)
        for fold in np.unique(fold_of):
            held = fold_of == fold
            scores[held] = self.fit(Z[~held], own[~held], costs[~held], capacity, seed, starts=1)(Z[held])
        return scores
