"""Independent answers in exact arithmetic, and tables full of ties to ask them about."""

from fractions import Fraction
from itertools import combinations

import numpy as np


def tied_counts(seed, n, k, total=12):
    """Rows of whole numbers that sum to ``total``: as probabilities, they tie often."""
    rng = np.random.default_rng(seed)
    return np.array([rng.multinomial(total, p) for p in rng.dirichlet(np.full(k, 0.8), n)])


def best_set(counts, beta_squared, ordinal=False):
    """Brute force over every subset or interval. Ties go to the smaller set, then to earlier columns."""
    k = len(counts)
    candidates = [subset for size in range(1, k + 1) for subset in combinations(range(k), size)]
    if ordinal:
        candidates = [subset for subset in candidates if subset[-1] - subset[0] == len(subset) - 1]
    best = max(candidates, key=lambda s: Fraction(int(counts[list(s)].sum())) / (beta_squared + len(s)))
    return np.isin(np.arange(k), best)
