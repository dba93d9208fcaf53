"""The two one-sided classifiers of any family: linear in some basis, each with a threshold.

Column 0 is the − side and column 1 the + side. ``own`` is an (n, 2) table of which side a row belongs to.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ndcore.arrays import Bools, Floats

_BLOCK_CELLS = 250_000


@dataclass(frozen=True, eq=False)
class Scorer:
    """``basis(Z) @ weights + bias``. A side claims the points where its score is above 0.

    ``rounding`` bounds a score's error as a share of the sizes of its terms.
    """

    basis: Callable[[Floats], Floats]
    weights: Floats
    bias: Floats
    rounding: float = 1e-10

    def __call__(self, Z: Floats) -> Floats:
        return np.vstack([terms @ self.weights for terms in self._blocks(Z)]) + self.bias

    def with_thresholds(self, Z: Floats, own: Bools, allowed: list[int]) -> "Scorer":
        """Move each zero level up to the other class, letting in at most ``allowed[side]`` of its points.

        A side left without a point of its own claims nothing: it scores −1 everywhere.
        """
        # Sums round differently in batches of different sizes, so the level clears that error too.
        sizes = np.abs(self.weights) * self.rounding
        parts = [(terms @ self.weights, np.abs(terms) @ sizes) for terms in self._blocks(Z)]
        scores, errors = (np.vstack(part).T for part in zip(*parts, strict=True))
        weights, bias = self.weights.copy(), np.empty(2)
        for side in (0, 1):
            level = nth_highest((scores[side] + errors[side]).compress(own[:, 1 - side]), allowed[side])
            bias[side] = -level
            if not ((scores[side] > level) & own[:, side]).any():
                weights[:, side], bias[side] = 0, -1
        return replace(self, weights=weights, bias=bias)

    def with_margin(self, plain: "Scorer") -> "Scorer":
        """This scorer with a third column: the + side's score less the − side's, as ``plain`` gives them."""
        weights = np.hstack([self.weights, np.diff(plain.weights)])
        return replace(self, weights=weights, bias=np.append(self.bias, np.diff(plain.bias)))

    def _blocks(self, Z: Floats) -> Iterator[Floats]:
        rows = max(_BLOCK_CELLS // max(len(self.weights), 1), 1)
        return (self.basis(Z[start : start + rows]) for start in range(0, len(Z), rows))


def nth_highest(scores: Floats, skipped: int) -> Floats:
    """The highest score along the last axis, once the ``skipped`` highest are left out."""
    return np.partition(scores, -1 - skipped)[..., -1 - skipped] if skipped else scores.max(axis=-1)
