"""Any table as a matrix of floats: numbers as they are, words as codes, and NaN where a value is missing."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints

MAX_WORDS = 50
_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean"}


@dataclass(frozen=True, eq=False)
class Columns:
    """How the training table's columns are read, by position.

    ``words`` lists the known values of each column that does not hold numbers. ``levels`` is their count
    for columns of unordered words, and 0 for numbers and ordered words, whose codes are ranks.
    """

    words: dict[int, pd.Index]
    levels: Ints

    @classmethod
    def learn(cls, table: pd.DataFrame) -> "Columns":
        words, levels = {}, np.zeros(table.shape[1], dtype=np.intp)
        for j in _not_numeric(table):
            column = table.iloc[:, j]
            if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
                words[j] = _spell(column.dtype.categories).unique()
            elif column.dtype.kind not in "mM" and pd.api.types.infer_dtype(column) not in _NUMBERS:
                words[j] = _commonest(column)
                levels[j] = len(words[j])
        return cls(words, levels)

    def read(self, table: pd.DataFrame) -> Floats:
        """The table as floats. Infinite numbers and words outside ``words`` count as missing."""
        special = sorted({*self.words, *_not_numeric(table)})
        if not special:
            values = table.to_numpy(np.float64, na_value=np.nan)
        else:
            plain = np.delete(np.arange(table.shape[1]), special)
            values = np.empty(table.shape)
            values[:, plain] = table.iloc[:, plain].to_numpy(np.float64, na_value=np.nan)
            for j in special:
                column = table.iloc[:, j]
                values[:, j] = _codes(column, self.words[j]) if j in self.words else _numbers(column)
        return np.where(np.isinf(values), np.nan, values)


def _not_numeric(table: pd.DataFrame) -> list[int]:
    return [j for j, dtype in enumerate(table.dtypes.to_numpy()) if dtype.kind not in "fiub"]


def _spell(values: Any) -> pd.Index:
    """Values as text, so that 2, 2.0 and "2" are one word in whichever type a later table holds them."""
    return pd.Index(
        [str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in values], dtype=object
    )


def _factorize(column: pd.Series) -> tuple[Ints, pd.Index]:
    try:
        codes, found = pd.factorize(column)
    except TypeError:  # Cells that cannot be hashed, such as lists.
        codes, found = pd.factorize(column.astype(str))
    return codes, _spell(found.tolist())


def _commonest(column: pd.Series) -> pd.Index:
    """All the words, or of too many the commonest that occur twice: a column of names then has none."""
    codes, found = _factorize(column)
    counts = pd.Series(np.bincount(codes[codes >= 0]), index=found).groupby(level=0).sum()
    if len(counts) > MAX_WORDS:
        counts = counts[counts > 1].nlargest(MAX_WORDS)
    return counts.index


def _codes(column: pd.Series, known: pd.Index) -> Floats:
    codes, found = _factorize(column)
    position = np.append(known.get_indexer(found), -1)[codes]
    return np.where(position < 0, np.nan, position)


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
