"""One bell-shaped cloud for each class: regularised discriminant analysis with heavy tails."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from ndcore.arrays import Floats, Ints
from ndcore.learners.log_loss import Softmax


@dataclass(frozen=True, eq=False)
class Clouds:
    """The log of a Student's t density for each class, so that one far row cannot make the model certain."""

    centres: Floats
    roots: Floats
    peaks: Floats

    def __call__(self, features: Floats) -> Floats:
        width = features.shape[1]
        freedom = width + 20
        distances = np.empty((len(features), len(self.roots)))
        for c, (root, centre) in enumerate(zip(self.roots, self.centres, strict=True)):
            whitened = solve_triangular(root, (features - centre).T, lower=True, check_finite=False)
            distances[:, c] = np.einsum("ji,ji->i", whitened, whitened)
        return self.peaks - (freedom + width) / 2 * np.log1p(distances / freedom)


def fit_clouds(features: Floats, codes: Ints, k: int, sharing: float) -> Softmax:
    """Each class's covariance is its own rows' plus ``sharing`` × features imagined rows of the pooled one.

    Little sharing gives quadratic boundaries, and much gives nearly straight ones.
    """
    rows, width = features.shape
    counts, centres = np.bincount(codes, minlength=k), np.zeros((k, width))
    np.add.at(centres, codes, features / counts[codes, None])
    offsets = features - centres[codes]
    pooled = offsets.T @ offsets / rows + (0.1 * width / rows + 1e-3) * np.eye(width)
    imagined = sharing * width
    scatter = np.array([own.T @ own for own in (offsets[codes == c] for c in range(k))])
    roots = np.linalg.cholesky((scatter + imagined * pooled) / (counts + imagined)[:, None, None])
    peaks = np.log(counts + 0.5) - np.log(np.einsum("kii->ki", roots)).sum(axis=1)
    return Softmax(Clouds(centres, roots, peaks))
