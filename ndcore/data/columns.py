"""The encoder's first step: a table's columns, found by name and read as floats."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints
from ndcore.data.labels import is_ordered
from ndcore.data.order import as_frame, factorize, is_frame, is_sparse, numeric_columns

MAX_CATEGORIES = 50
_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean"}


@dataclass(frozen=True, eq=False)
class Columns:
    """The training table's columns, in the order of their ``names``. An array's have none, and keep theirs.

    ``positions`` says where each stood in that table. ``categories`` lists each one's known values, and is
    None for numbers. ``levels`` counts them if they have no order, and is otherwise 0.
    """

    names: list[str] | None
    positions: Ints
    categories: list[list[str] | None]
    levels: Ints

    @property
    def width(self) -> int:
        """About how many features they give: one for each number, and one for each category."""
        return int(np.maximum(self.levels, 1).sum())

    def select(self, X: Any) -> pd.DataFrame:
        """These columns of ``X``: by name if both tables have names, and otherwise by position."""
        table = as_frame(X)
        if self.names is not None and is_frame(X):
            return table.iloc[:, self._find(self.names, _names(table))]
        if table.shape[1] != len(self.positions):
            raise ValueError(
                f"X has {table.shape[1]} features, but ndcore is expecting {len(self.positions)} features as "
                "input. Pass the columns that the model was trained on."
            )
        return table.iloc[:, self.positions]

    def read(self, X: Any) -> Floats:
        """Numbers as they are and categories as codes, with NaN if missing, infinite or not known."""
        if _is_floats(X) and X.shape[1] == len(self.positions) and self.categories.count(None) == X.shape[1]:
            values = np.asfortranarray(X[:, self.positions], dtype=np.float64)
            return np.where(np.isinf(values), np.nan, values)
        table = self.select(X)
        plain = numeric_columns(table) & np.array([known is None for known in self.categories])
        values = np.empty(table.shape, order="F")
        values[:, plain] = table.iloc[:, plain].to_numpy(np.float64, na_value=np.nan)
        for j in np.flatnonzero(~plain):
            column, known = table.iloc[:, j], self.categories[j]
            values[:, j] = _numbers(column) if known is None else _codes(column, known)
        values[np.isinf(values)] = np.nan
        return values

    def ignoring(self, columns: Ints) -> "Columns":
        """The same columns, of which these have no known value."""
        ignored = np.isin(np.arange(len(self.levels)), columns)
        categories = [[] if off else known for known, off in zip(self.categories, ignored, strict=True)]
        return replace(self, categories=categories, levels=np.where(ignored, 0, self.levels))

    def _find(self, wanted: list[str], given: list[str]) -> Ints:
        if len(given) == len(wanted) and [given[j] for j in self.positions.tolist()] == wanted:
            return self.positions
        position = {name: j for j, name in enumerate(given)}
        if absent := [name for name in wanted if name not in position]:
            raise ValueError(f"X lacks columns that the model was trained on: {absent[:5]}.")
        if len(set(wanted)) < len(wanted) or pd.Index(given).isin(wanted).sum() > len(wanted):
            raise ValueError("Some columns share a name, so they cannot be matched. Rename them.")
        return np.array([position[name] for name in wanted])


def number_columns(count: int, after: Columns | None = None) -> Columns:
    """Nameless columns of numbers, alone or ``after`` others."""
    categories, levels = (after.categories, after.levels) if after else ([], np.empty(0, dtype=np.intp))
    levels = np.append(levels, np.zeros(count, dtype=np.intp))
    return Columns(None, np.arange(len(levels)), categories + [None] * count, levels)


def fit_columns(X: Any, most: int = MAX_CATEGORIES) -> Columns:
    """Learn the names of a table's columns, and up to the ``most`` common categories of each."""
    if is_sparse(X) or _is_floats(X):
        return number_columns(X.shape[1])
    table = as_frame(X)
    names = _names(table)
    # Numbered columns go by number, so that a frame made of an array is read as that array is.
    positions = np.argsort(table.columns if table.columns.dtype.kind in "iu" else names, kind="stable")
    categories: list[list[str] | None] = [None] * len(names)
    levels = np.zeros(len(names), dtype=np.intp)
    for j in np.flatnonzero(~numeric_columns(table)[positions]):
        column = table.iloc[:, positions[j]]
        if is_ordered(column):
            categories[j] = list(dict.fromkeys(_spell(column.dtype.categories)))
        elif column.dtype.kind not in "mM" and pd.api.types.infer_dtype(column) not in _NUMBERS:
            categories[j] = commonest = _commonest(column, most)
            levels[j] = len(commonest)
    return Columns([names[j] for j in positions] if is_frame(X) else None, positions, categories, levels)


def _is_floats(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind == "f"


def _names(table: pd.DataFrame) -> list[str]:
    return [str(name) for name in table.columns.tolist()]


def _spell(values: Any) -> list[str]:
    """Values as text, so that 2, 2.0 and "2" are one category in whichever type a later table holds them."""
    return [str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in values.tolist()]


def _coded(column: pd.Series) -> tuple[Ints, list[str]]:
    """Each cell's position among some words, or −1 if it is missing, and those words."""
    cells = column.array
    codes, found = (cells.codes, cells.categories) if isinstance(cells, pd.Categorical) else factorize(column)
    return codes, _spell(found)


def _commonest(column: pd.Series, most: int) -> list[str]:
    """All the categories, or of too many the commonest that occur twice: a column of names then has none."""
    (codes, words), counts = _coded(column), Counter[str]()
    for word, count in zip(words, np.bincount(codes[codes >= 0], None, len(words)).tolist(), strict=True):
        counts[word] += count
    if len(occurring := sorted(+counts)) <= most:
        return occurring
    return sorted((word for word in occurring if counts[word] > 1), key=counts.__getitem__, reverse=True)[
        :most
    ]


def _codes(column: pd.Series, known: list[str]) -> Floats:
    (codes, words), position = _coded(column), {category: code for code, category in enumerate(known)}
    return np.array([*(position.get(word, np.nan) for word in words), np.nan])[codes]


def _numbers(column: pd.Series) -> Floats:
    if column.dtype.kind in "mM":
        return np.where(column.isna(), np.nan, column.dt.as_unit("ms").array.asi8)
    numbers = pd.to_numeric(column.astype(object), errors="coerce")
    text = column[numbers.isna().to_numpy() & column.notna().to_numpy()]
    if len(text):
        raise ValueError(
            f"Column {column.name!r} held numbers in training, but now holds {text.iloc[0]!r}. "
            "Correct that cell or leave it empty."
        )
    return numbers.to_numpy(np.float64, na_value=np.nan)
