"""Folds within the training rows, and the paper's search for C on them."""

from collections.abc import Callable
from math import ceil

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.folds import stratified_folds

Split = tuple[Ints, Ints]
C_GRID = (0.01, 0.1, 1.0, 10.0, 100.0)
SEARCH_FOLDS, SEARCH_REPEATS = 2, 5
_ENOUGH_ROWS, _ENOUGH_CLASSES = 2000, 100


def inner_splits(codes: Ints, folds: int, rng: np.random.Generator, repeats: int = 1) -> list[Split]:
    """Stratified pairs of (rows to fit on, rows to score)."""
    assigned = [stratified_folds(codes, folds, rng) for _ in range(repeats)]
    return [(np.flatnonzero(of != f), np.flatnonzero(of == f)) for of in assigned for f in np.unique(of)]


def enough_splits(splits: list[Split], rows: int) -> list[Split]:
    """The first few splits, which together hold out this many rows, or else all."""
    return splits[: 1 + int(np.searchsorted(np.cumsum([len(test) for _, test in splits]), rows))]


def check_c(C: float) -> float:
    if not 0 < C < np.inf:
        raise ValueError(f"C must be a positive number, not {C}.")
    return C


def quick_repeats(rows: int, classes: int) -> int:
    """Repeats steady the choice on a small table. On a large one they only cost time."""
    return min(SEARCH_REPEATS, ceil(_ENOUGH_ROWS / rows), ceil(_ENOUGH_CLASSES / classes))


def choose_c(
    losses: Callable[[list[Split]], Floats], codes: Ints, search: str, rng: np.random.Generator
) -> float:
    """The smallest C of those with the least held-out loss. ``losses`` gives one for each of ``C_GRID``."""
    if search not in ("quick", "full"):
        raise ValueError(f"search must be 'quick' or 'full', not {search!r}.")
    repeats = SEARCH_REPEATS if search == "full" else quick_repeats(len(codes), int(codes.max()) + 1)
    return C_GRID[int(np.argmin(losses(inner_splits(codes, SEARCH_FOLDS, rng, repeats))))]
