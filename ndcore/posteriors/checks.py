"""What counts as a table of probabilities and its true columns."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Floats, Ints
from ndcore.data.labels import columns_of


def sum_tolerance(k: int) -> float:
    """How far from 1 a row may sum: what rounding each of k values to two decimals can do, up to 0.15."""
    return min(0.005 * k, 0.15) + 1e-6


def as_table(proba: ArrayLike) -> Floats:
    """``proba`` as a float matrix, without a copy where it is one. Values are left to ``row_sums``."""
    try:
        table = np.asarray(proba)
        if table.dtype != np.float32:
            table = np.asarray(table, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Probabilities must be a table of numbers: {error}") from None
    if table.ndim != 2 or table.shape[1] == 0:
        raise ValueError(
            f"Probabilities need one row a case and one column a class, but their shape is {table.shape}."
        )
    return table


def row_sums(block: Floats, first_row: int = 0) -> Floats:
    """Each row's sum, after checking that the rows are probabilities.

    Errors count rows from ``first_row``.
    """
    with np.errstate(invalid="ignore", over="ignore"):
        sums = np.einsum("ij->i", block, dtype=np.float64)
    tolerance = sum_tolerance(block.shape[1])
    if len(block) and not (block.min() >= 0 and sums.min() >= 1 - tolerance and sums.max() <= 1 + tolerance):
        i = int(np.argmax(~(np.abs(sums - 1) <= tolerance) | (block < 0).any(axis=1)))
        if not np.isfinite(block[i]).all():
            fault = "has a missing or infinite value"
        elif block[i].min() < 0:
            fault = f"has a negative value, {block[i].min():g}"
        else:
            fault = f"sums to {sums[i]:g}, not 1. Is a class's column missing?"
        raise ValueError(f"Row {first_row + i} of the probabilities {fault}{'' if fault[-1] == '?' else '.'}")
    return sums


def check_proba(proba: ArrayLike, first_row: int = 0) -> Floats:
    """A checked copy of ``proba`` in which every row sums to 1."""
    table = as_table(proba)
    return table / row_sums(table, first_row)[:, None]


def normalised(weights: Floats) -> Floats:
    """Typed-in weights as probabilities."""
    if not (weights.sum(axis=1) > 0).all():
        raise ValueError("Give every class a probability, and at least one of them above 0.")
    return weights / weights.sum(axis=1, keepdims=True)


def column_names(table: object) -> list[str] | None:
    """A data frame's columns as text; None for an array."""
    return [str(name) for name in table.columns] if hasattr(table, "columns") else None


def check_truth(y: ArrayLike, table: ArrayLike, classes: Sequence[object] | None = None) -> Ints:
    """The column of ``table`` that is each row's true class.

    ``y`` holds labels if ``classes`` are given, or if the table is a frame with a column named for each of
    its values. Otherwise it holds column numbers.
    """
    truth, (n, k) = np.asarray(y), np.shape(table)
    if truth.shape != (n,):
        raise ValueError(f"y needs one value for each of the {n} rows, but its shape is {truth.shape}.")
    if n == 0:
        raise ValueError("There are no rows to score.")
    if names := column_names(table) if classes is None else [str(label) for label in classes]:
        if len(names) != k:
            raise ValueError(f"There are {len(names)} classes for {k} columns.")
        codes, labels = pd.factorize(truth, use_na_sentinel=False)
        if classes is not None or set(map(str, labels)) <= set(names):
            return np.array(columns_of(labels, names))[codes]
    whole = truth.dtype.kind in "iub" or (truth.dtype.kind == "f" and (truth == np.round(truth)).all())
    # A column of a user's table holds labels, and labels from 1 would pass for the wrong columns.
    if not whole or truth.min() < 0 or truth.max() >= k or (isinstance(y, pd.Series) and truth.min() > 0):
        raise ValueError(
            f"y must give each row's true class as a column number from 0 to {k - 1}, as Posteriors.y does. "
            "To give labels instead, pass a DataFrame whose columns are named for the classes."
        )
    return truth.astype(np.intp, copy=False)
