"""What counts as a table of probabilities and its true columns."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ndcore.arrays import Bools, Floats, Ints, Labels
from ndcore.data.reading.scale import sum_tolerance

# Single precision holds this many decimals of a percentage.
_DECIMALS = 5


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


def as_written(block: Floats) -> Floats:
    """``block``, with each single-precision row of short decimals, such as vote shares, as those decimals.

    In single precision 0.3 is not three times 0.1, which would part classes that enter a set together.
    """
    if block.dtype != np.float32:
        return block

    def short(values: Floats) -> Bools:
        return values.astype(np.float64).round(_DECIMALS).astype(np.float32) == values

    rows = np.flatnonzero(short(block[:, 0]))
    if not len(rows := rows[short(block[rows]).all(axis=1)]):
        return block
    wide = block.astype(np.float64)
    wide[rows] = wide[rows].round(_DECIMALS)
    return wide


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
    table = as_written(as_table(proba))
    return table / row_sums(table, first_row)[:, None]


def normalised(weights: Floats) -> Floats:
    """Typed-in weights as probabilities."""
    if not (weights.sum(axis=1) > 0).all():
        raise ValueError("Give every class a probability, and at least one of them above 0.")
    return weights / weights.sum(axis=1, keepdims=True)


def column_names(table: object) -> list[str] | None:
    """A data frame's columns as text; None for an array."""
    return [str(name) for name in table.columns] if hasattr(table, "columns") else None


def named_columns(labels: Labels, names: Sequence[object]) -> Ints | None:
    """The column that each label names, or None if one names none. 1, 1.0, "1" and True are the same."""
    codes, found = pd.factorize(labels, use_na_sentinel=False)
    for spell in (str, lambda label: pd.to_numeric(label, errors="coerce") * 1.0):
        column = {spell(name): position for position, name in enumerate(names)}
        if all(spell(label) in column for label in found):
            return np.array([column[spell(label)] for label in found])[codes]
    return None


def check_truth(y: ArrayLike, table: ArrayLike, classes: Sequence[object] | None = None) -> Ints:
    """The column of ``table`` that is each row's true class.

    ``y`` holds labels if ``classes`` are given, or if the table is a frame with a column named for each of
    its values. Otherwise it holds column numbers. An array that could be either is refused.
    """
    truth, (n, k), names = np.asarray(y), np.shape(table), column_names(table)
    if truth.shape != (n,):
        raise ValueError(f"y needs one value for each of the {n} rows, but its shape is {truth.shape}.")
    if n == 0:
        raise ValueError("There are no rows to score.")
    if classes is not None:
        order = names if names and set(names) == set(map(str, classes)) else classes
        if len(order) != k or (named := named_columns(truth, order)) is None:
            raise ValueError(f"classes must name each of the {k} columns, and every label in y.")
        return named
    whole = truth.dtype.kind in "iub" or (truth.dtype.kind == "f" and (truth == np.round(truth)).all())
    numbers, labelled = whole and 0 <= truth.min() <= truth.max() < k, isinstance(y, pd.Series)
    if names and (named := named_columns(truth, names)) is not None:
        if numbers and not labelled and (named != truth).any():
            raise ValueError(
                "y could hold labels or column numbers. Give labels as a pandas Series, or give column "
                "numbers beside an array instead of a DataFrame."
            )
        return named
    # A column of a user's table holds labels, and labels from 1 would pass for the wrong columns.
    if not numbers or (labelled and truth.min() > 0):
        raise ValueError(
            f"y must give each row's true class as a column number from 0 to {k - 1}, as Posteriors.y does. "
            "To give labels instead, pass a DataFrame whose columns are named for the classes."
        )
    return truth.astype(np.intp, copy=False)
