"""Free text: how a column is marked as such, and the terms that it is made of."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ndcore.arrays import Ints
from ndcore.data.order import as_frame

# The reader gives this type to the columns of free text that are to be learned from.
TEXT = pd.ArrowDtype(pa.large_string())
# Chinese and Japanese are written without spaces, so each of their characters counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_BREAK = re.compile(rf"\S\s+\S|[{_UNSPACED}]{{5}}")
_STEM = 4
# How many columns of numbers a free text amounts to.
TOPICS = 150


def terms_of(text: str) -> list[str]:
    """A text's words, and the first letters of the longer ones, which the forms of a word share.

    Saved models depend on this, so it must not change.

    >>> terms_of("My card's BLOCKED")
    ['my', 'card', 's', 'blocked', 'card*', 'bloc*']
    """
    words = _WORD.findall(text.casefold())
    return words + [f"{word[:_STEM]}*" for word in words if len(word) >= _STEM]


def is_prose(cells: Iterable[object]) -> bool:
    """Whether most of these cells have several words."""
    several = [bool(_BREAK.search(str(cell))) for cell in cells if cell]
    return 2 * sum(several) > len(several)


def as_texts(column: pd.Series) -> list[str]:
    """The cells as strings, with "" for a missing one."""
    return column.astype("str").fillna("").tolist()


def text_columns(table: pd.DataFrame) -> Ints:
    """The columns to learn from by their words: those marked as text, or all if there is nothing else."""
    kinds = table.dtypes.tolist()
    marked = [j for j, kind in enumerate(kinds) if kind == TEXT]
    if not marked and all(kind.kind == "O" and kind != "category" for kind in kinds):
        cells = [column.dropna() for _, column in table.astype("str").items()]
        if all(is_prose(each.iloc[:1000]) and 2 * each.nunique() > len(each) for each in cells):
            marked = list(range(len(kinds)))
    worded = [j for j in marked if any(map(_WORD.search, as_texts(table.iloc[:, j])))]
    return np.array(worded, dtype=np.intp)


def is_only_text(X: Any) -> bool:
    """Whether every column of a table is free text."""
    table = as_frame(X)
    marked = all(kind == TEXT for kind in table.dtypes.tolist())
    return table.shape[1] > 0 and (marked or len(text_columns(table)) == table.shape[1])
