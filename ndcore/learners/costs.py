"""Rough seconds for one fit of each learner on n rows, d features and k classes.

Each formula follows the learner's algorithm, with constants from timings on one core of an AMD EPYC server.
"""

from math import log2, sqrt

from ndcore.learners.search import quick_repeats


def is_mostly_zeros(n: int, columns: int, d: int) -> bool:
    """Whether the indicators of a table's categories are so many that they are better kept sparse."""
    return d >= 4 * columns and n * d > 2_000_000


def preparing(n: int, columns: int) -> float:
    return 0.003 + 6e-8 * n * columns


def _rotating(n: int, d: int) -> float:
    return 1e-10 * n * d * min(n, d) + 2e-10 * min(n, d) ** 3


def logistic(n: int, d: int, k: int) -> float:
    return _rotating(n, d) + 2e-8 * n * k * (min(n, d) + 10)


def sparse_logistic(n: int, columns: int, d: int, k: int) -> float:
    return 3e-4 * columns + 6e-8 * n * columns * (4 + k) + 3e-6 * d * k


def lr(n: int, d: int, k: int) -> float:
    r = min(n // 2, d)
    return _rotating(n, d) + n * k * quick_repeats(n, k) * (5e-7 + 6e-8 * r + 2e-9 * r**2)


def _coupling(n: int, k: int) -> float:
    return n * k**2 * (5e-8 + 1e-11 * k)


def svm(n: int, d: int, k: int) -> float:
    r = min(2 * n // k, d)
    planes = (1 + quick_repeats(n, k)) * (n * (k - 1) * (3e-6 + 2.5e-7 * r + 7e-10 * r**2) + 6e-5 * k**2)
    return _rotating(n, d) + planes + _coupling(n, k)


def nb(n: int, d: int, k: int) -> float:
    return n * d * (1.5e-7 + 6e-8 * log2(k))


def rbf(n: int, d: int, k: int) -> float:
    return 0.05 + (min(n, d) + 20) * (2.5e-9 * min(n, 3000) ** 2 + 1.2e-9 * n**2) + 2 * _coupling(n, k)


def forest(n: int, d: int, k: int) -> float:
    return 0.04 + 1e-6 * n * log2(n + 1) * (8 + sqrt(d) + min(k, 10))


def boosting(n: int, d: int, k: int) -> float:
    return 0.05 + 5e-6 * n * (20 + max(min(d, 30), sqrt(d)) + 0.15 * min(d, n / 2) + 3 * k)


def blend(n: int, d: int, k: int) -> float:
    runs = min(max(1200, 100 * k) / n + 0.2, 1)  # The share of the inner folds that it needs.
    trees = min(max(3000 / n, 0.5), 1.5) * forest(n, d, k) + 0.6 * runs * boosting(n, d, k)
    kernel = 0.6 * rbf(n, d, k) if n <= 30_000 and k <= 50 else 0
    smooth = 0.1 + 1e-6 * runs * n * (40 + d + 5 * k) if d <= min(200, n / 2) else 0
    return trees + kernel + smooth + 5 * logistic(n, d, k)
