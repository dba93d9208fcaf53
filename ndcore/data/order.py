"""An order of rows that depends on their content alone, so that sorting a file changes no result.

Whatever draws rows with a seed puts them in this order first.
"""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.util import hash_array

from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.blocks import by_blocks

_BLOCK_CELLS, _PART_CELLS = 1 << 16, 1 << 22


def is_frame(X: Any) -> bool:
    """Whether this is a table with named columns, of pandas, Polars, Arrow or another library."""
    return hasattr(X, "columns")


def is_sparse(X: Any) -> bool:
    return hasattr(X, "tocsr")


def as_frame(X: Any) -> pd.DataFrame:
    """Anything with rows as a pandas frame. A sparse row becomes one number, enough to tell rows apart."""
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, pd.Series):
        return X.to_frame()
    if is_frame(X) and hasattr(X, "to_pandas"):
        return X.to_pandas()
    if is_sparse(X):
        return pd.DataFrame(X.tocsr().sorted_indices() @ np.random.default_rng(0).random(X.shape[1]))
    cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
    names = list(X.columns) if is_frame(X) else None
    return pd.DataFrame(cells.reshape(len(cells), -1), columns=names, copy=False).infer_objects()


def numeric_columns(table: pd.DataFrame) -> Bools:
    """Which columns have a type of numbers or booleans."""
    return np.array([dtype.kind in "fiub" for dtype in table.dtypes.to_numpy()], dtype=bool)


def factorize(column: pd.Series) -> tuple[Ints, pd.Index]:
    """Each cell's position among the column's distinct values, or −1 if it is missing, and those values."""
    try:
        return pd.factorize(column)
    except TypeError:  # Cells that cannot be hashed, such as lists.
        return pd.factorize(column.astype(str))


def cell_values(X: Any) -> Floats:
    """The table as floats, with columns in the order of their names. Equal cells get equal numbers."""
    table = as_frame(X)
    plain = numeric_columns(table)
    values = np.empty(table.shape, order="F")
    values[:, plain] = table.iloc[:, plain].to_numpy(np.float64, na_value=np.nan)
    for j in np.flatnonzero(~plain):
        values[:, j] = _text_numbers(table.iloc[:, j])
    values += 0.0  # −0.0 becomes 0.0
    values[np.isnan(values)] = np.nan  # A missing value has many bit patterns.
    by_name = np.argsort([str(name) for name in table.columns], kind="stable")
    return values[:, by_name]


def row_hashes(X: Any) -> Ints:
    """A number for each row, equal for equal rows, whatever the order, names and types of the columns.

    Columns are told apart by their content, and by name only in a tie. Their least value comes first, which
    one more row seldom changes: the other rows then keep their numbers.
    """
    table = as_frame(X)
    size = max(_PART_CELLS // max(table.shape[1], 1), 16)

    @lru_cache(1)  # A table of one part is read once.
    def part(start: int) -> Any:
        return cell_values(table.iloc[start : start + size]).view(np.uint64)

    starts = range(0, len(table) or 1, size)
    sums, least = zip(
        *((part(s).sum(axis=0), part(s).min(axis=0, initial=2**64 - 1)) for s in starts), strict=True
    )
    salts = hash_array(np.argsort(np.lexsort((np.sum(sums, axis=0), np.min(least, axis=0)))) + 1)

    def of_block(cells: Any) -> Any:
        return hash_array((cells ^ salts).ravel("F")).reshape(cells.shape, order="F").sum(axis=1)

    step = max(_BLOCK_CELLS // max(len(salts), 1), 16)
    return np.concatenate([by_blocks(of_block, part(start), step) for start in starts])


def content_order(X: Any, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> Ints:
    """The rows of ``X`` in an order that looks random. Equal rows go by their label, and then their group.

    >>> X = np.array([[1, 5], [2, 6], [3, 7]])
    >>> X[content_order(X)].tolist() == X[::-1][content_order(X[::-1, ::-1])].tolist()
    True
    """
    hashes = row_hashes(X)
    further = {
        name: pd.Series(column) for name, column in (("y", y), ("groups", groups)) if column is not None
    }
    for name, column in further.items():
        if len(column) != len(hashes):
            raise ValueError(f"X has {len(hashes)} rows, but {name} has {len(column)}.")
    order = np.argsort(hashes)
    if (np.diff(hashes[order]) == 0).any():
        if groups is not None:  # A row that is a group of its own may be named for its place in the file.
            further["groups"] = further["groups"].where(further["groups"].duplicated(keep=False))
        order = np.lexsort((*map(_text_numbers, reversed(further.values())), hashes))
    return order


def take_rows(X: Any, rows: Ints) -> Any:
    """Rows by position, from a frame with any index, an array, a sparse matrix or a list."""
    if isinstance(X, list | tuple):
        return [X[row] for row in rows]
    if is_sparse(X):
        return X.tocsr()[rows]
    return X.iloc[rows] if hasattr(X, "iloc") else (X if hasattr(X, "shape") else np.asarray(X))[rows]


def _text_numbers(column: pd.Series) -> Floats:
    """A number that stands for each cell's text, and NaN where it is missing."""
    codes, found = factorize(column)
    hashes = hash_array(np.array([str(value) for value in found], dtype=object), categorize=False)
    return np.append(hashes >> np.uint64(11), np.nan)[codes]
