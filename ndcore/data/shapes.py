"""Distributions in the plane that can be sampled and whose density is known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.blocks import by_blocks

_BLOCK = 1024
# Without noise a curve has no density. This much gives the limit, in which the nearest curve wins.
_LEAST_NOISE = 1e-4


@dataclass(frozen=True)
class Blurred:
    """A point ``path(t)``, for t uniform on 0 to 1, plus Gaussian noise.

    The density is a mixture over ``nodes`` even steps of t, so it is exact for a path of that many spots.
    """

    path: Callable[[Floats], Floats]
    noise: float
    nodes: int = 200

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        return self.path(rng.random(size)) + self.noise * rng.standard_normal((size, 2))

    def log_density(self, points: Floats) -> Floats:
        centres = self.path((np.arange(self.nodes) + 0.5) / self.nodes)
        variance = max(self.noise, _LEAST_NOISE) ** 2

        def of_block(block: Floats) -> Floats:
            exponent = (block @ centres.T - (centres**2).sum(axis=1) / 2) / variance
            top = exponent.max(axis=1)
            # The floor keeps exp away from underflow, where it is slow.
            mixture = np.exp(np.maximum(exponent - top[:, None], -50)).mean(axis=1)
            return top + np.log(mixture) - (block**2).sum(axis=1) / (2 * variance)

        return by_blocks(of_block, points, _BLOCK) - np.log(2 * np.pi * variance)


def spots(centres: list[tuple[float, float]], noise: float) -> Blurred:
    """Round Gaussians of equal weight."""
    table = np.array(centres, dtype=float)
    return Blurred(lambda t: table[(t * len(table)).astype(int)], noise, len(table))


def polar(radius: Floats | float, angle: Floats) -> Floats:
    """Points from their polar coordinates."""
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


@dataclass(frozen=True)
class Ring:
    """Uniform between two circles around (``x``, 0). An inner radius of 0 makes a disc."""

    inner: float
    outer: float
    x: float = 0.0

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        radius = np.sqrt(rng.uniform(self.inner**2, self.outer**2, size))
        return polar(radius, rng.uniform(0, 2 * np.pi, size)) + np.array([self.x, 0])

    def log_density(self, points: Floats) -> Floats:
        radius = np.hypot(points[:, 0] - self.x, points[:, 1])
        inside = (self.inner <= radius) & (radius <= self.outer)
        return np.where(inside, -np.log(np.pi * (self.outer**2 - self.inner**2)), -np.inf)
