"""What a set is worth. A table's score is the mean of its rows' scores."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints
from ndcore.posteriors.checks import check_proba, check_truth


def worth(size: ArrayLike) -> dict[str, Floats]:
    """Each score of a set of this size that holds the true class. A set without it scores 0 on all."""
    r = np.maximum(np.asarray(size, dtype=np.float64), 1)
    return {
        "f1": 2 / (1 + r),
        "f2": 5 / (4 + r),
        "precision": 1 / r,
        "recall": np.ones_like(r),
        "u65": (8 * r - 3) / (5 * r**2),
        "u80": (11 * r - 6) / (5 * r**2),
    }


def scores_from_counts(sizes: Ints, hits: Ints) -> dict[str, Floats]:
    """Mean scores from the number of rows, and of right answers, with each set size (last axis, from 0)."""
    size = np.arange(sizes.shape[-1])
    n = sizes.sum(axis=-1)
    return {
        **{name: hits @ value / n for name, value in worth(size).items()},
        "size": sizes @ size / n,
        "single": sizes[..., 1] / n,
        "empty": sizes[..., 0] / n,
    }


def row_outcomes(sets: ArrayLike, y: ArrayLike, classes: Sequence[object] | None = None) -> tuple[Ints, Ints]:
    """Each row's set size, and whether (1) or not (0) the set holds its true class."""
    table = np.asarray(sets)
    if table.ndim != 2 or (table.dtype != bool and not np.isin(table, (0, 1)).all()):
        raise ValueError("Sets must be a table of True and False, with one column a class.")
    truth = check_truth(y, sets, classes)
    return np.count_nonzero(table, axis=1), table[np.arange(len(truth)), truth].astype(np.intp)


def score_sets(sets: ArrayLike, y: ArrayLike, classes: Sequence[object] | None = None) -> dict[str, float]:
    """Score sets of classes against the true ones.

    Parameters
    ----------
    sets : array or DataFrame of shape (rows, classes)
        True where the class is in the set.
    y : array
        Each row's true class: a label if the columns have the classes' names, and else a column number.
    classes : list, optional
        The class of each column.

    Returns
    -------
    dict
        The means of f1, f2, precision, recall, u65, u80 and size, and the shares of single and empty sets.

    Examples
    --------
    >>> scores = score_sets([[True, True], [True, False]], ["cat", "dog"], classes=["cat", "dog"])
    >>> scores["recall"], scores["precision"], scores["size"]
    (0.5, 0.25, 1.5)
    """
    size, hit = row_outcomes(sets, y, classes)
    sizes = np.bincount(size, minlength=2)
    hits = np.bincount(size[hit == 1], minlength=len(sizes))
    return {name: float(value) for name, value in scores_from_counts(sizes, hits).items()}


def brier_rows(proba: ArrayLike, y: ArrayLike) -> Floats:
    """Each row's Brier score as the 2009 paper defines it: half the sum of squared errors."""
    errors = check_proba(proba)
    errors[np.arange(len(errors)), check_truth(y, proba)] -= 1
    return np.einsum("ij,ij->i", errors, errors) / 2
