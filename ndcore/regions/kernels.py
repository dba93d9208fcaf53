"""Polynomial and Gaussian scorers, in the span of a sample of the training points (Nyström's method)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ndcore.arrays import Bools, Floats
from ndcore.learners.rbf import gaussian_kernel
from ndcore.regions.logistic import fit_sides
from ndcore.regions.scorer import Scorer


def gaussian(centres: Floats, capacity: int, Z: Floats) -> Floats:
    """exp(−γ‖z − c‖²), with γ = 0.05 · 2^capacity / features."""
    return gaussian_kernel(centres, 0.05 * 2**capacity / Z.shape[1], Z)


def polynomial(centres: Floats, capacity: int, Z: Floats) -> Floats:
    """(1 + z·c / 2 features)^capacity."""
    base = 1 + Z @ centres.T / (2 * Z.shape[1])
    power = base.copy()
    for _ in range(capacity - 1):
        power *= base
    return power


@dataclass(frozen=True)
class KernelModel:
    """Fits both sides. Rows come shuffled, so the first of them serve as centres."""

    kernel: Callable[[Floats, int, Floats], Floats]

    def fit(self, Z: Floats, own: Bools, costs: Floats, capacity: int, seed: int) -> Scorer:
        return self._solve(Z, own, costs, capacity)[0]

    def held_out(self, Z: Floats, own: Bools, costs: Floats, capacity: int, seed: int) -> Floats:
        """Each row's leave-one-out scores."""
        return self._solve(Z, own, costs, capacity)[1]

    def _solve(self, Z: Floats, own: Bools, costs: Floats, capacity: int) -> tuple[Scorer, Floats]:
        centres = Z[: 120 if Z.shape[1] <= 2 else 250].copy()
        basis = partial(self.kernel, centres, capacity)
        terms = basis(Z)
        gram = terms[: len(centres)]
        # A unit diagonal keeps one far centre from drowning the others' directions.
        size = np.sqrt(gram.diagonal())
        values, vectors = np.linalg.eigh(gram / size / size[:, None])
        kept = values > 1e-8 * values[-1]
        whiten = vectors[:, kept] / np.sqrt(values[kept]) / size[:, None]
        weights, left_out = fit_sides(terms @ whiten, own, costs)
        return Scorer(basis, whiten @ weights[:-1], weights[-1]), left_out
