"""Rough bytes that one fit of each learner takes at its peak, on n rows, d features and k classes.

Each formula counts the arrays of the learner's algorithm, at eight bytes a number.
"""


def preparing(n: int, columns: int) -> float:
    return 8 * 7 * n * columns


def _rotating(n: int, d: int) -> float:
    return 8 * (3 * n * d + 3 * n * min(n, d) + 2 * d * min(n, d) + 3 * min(n, d) ** 2)


def logistic(n: int, d: int, k: int) -> float:
    return _rotating(n, d) + 8 * k * (1.5 * n + 40 * min(n, d))


def sparse_logistic(n: int, columns: int, d: int, k: int) -> float:
    return 8 * (4 * n * columns + k * (2 * n + 30 * d))


def lr(n: int, d: int, k: int) -> float:
    return 1.3 * _rotating(n, d) + 8 * 3 * n * k


def svm(n: int, d: int, k: int) -> float:
    return 1e8 + _rotating(n, d) + 8 * (n * k + 4 * k**2 * min(n, d))


def nb(n: int, d: int, k: int) -> float:
    return 5e7 + 8 * k * (n / 2 + 40 * d)


def rbf(n: int, d: int, k: int) -> float:
    # libsvm keeps up to 200 MB of the kernel.
    return 5e7 + min(4 * n**2, 2e8) + 8 * n * (3 * d + 6 * min(n, d) + 8 * k)


def forest(n: int, d: int, k: int) -> float:
    return 8 * n * (3 * d + 3 * k) + 2e4 * min(n, 20_000) + min(5e3 * n, 2e8) + 4e5 * k


def boosting(n: int, d: int, k: int) -> float:
    return 8 * n * (3 * d + 12 * k) + 2e6 * k


def blend(n: int, d: int, k: int) -> float:
    kernel = rbf(n, d, k) if n <= 30_000 and k <= 50 else 0
    return forest(n, d, k) + max(boosting(n, d, k), logistic(n, d, k), kernel)
