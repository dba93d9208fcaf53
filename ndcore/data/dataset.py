"""A table to learn from."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ndcore.arrays import Ints
from ndcore.data.columns import fit_columns
from ndcore.data.labels import encode_labels, is_ordered
from ndcore.data.order import as_frame, is_frame, is_sparse
from ndcore.data.profile import Profile, profile_of
from ndcore.data.reading.errors import counted, listing
from ndcore.data.text import TOPICS, is_only_text, text_columns

if TYPE_CHECKING:
    from ndcore.data.reading.report import Report


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Features and labels, row for row.

    Parameters
    ----------
    X : DataFrame
        The columns to learn from: numbers, and categories as strings or (ordered) categoricals. It may also
        be an array, a sparse matrix or a list of texts.
    y : Series
        Each row's class. It is an ordered categorical when the classes have an order.
    groups : Series, optional
        The patient, speaker or other group that each row belongs to.
    name : str
        What reports call the table.
    lines, report : optional
        For a file, each row's line there, counted from 1, and how it was read.
    carried : DataFrame, optional
        The file's other columns, such as IDs, and those that ``X`` spells otherwise.

    Examples
    --------
    >>> Dataset(pd.DataFrame({"size": [1.5, 2.5]}), pd.Series(["10", "9"])).names
    ['9', '10']
    """

    X: pd.DataFrame
    y: pd.Series
    groups: pd.Series | None = None
    name: str = "data"
    lines: Ints | None = None
    report: "Report | None" = None
    carried: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        """Arrays and other libraries' frames become pandas ones, and a list of texts a Series."""
        if is_frame(self.X) or (not is_sparse(self.X) and np.ndim(self.X) == 2):
            vars(self).update(X=as_frame(self.X))
        elif not is_sparse(self.X) and not isinstance(self.X, pd.Series) and np.ndim(self.X) == 1:
            vars(self).update(X=pd.Series(list(self.X), name=getattr(self.X, "name", None) or "text"))
        for name in ("y", "groups"):
            if not isinstance(column := getattr(self, name), pd.Series | None) and np.ndim(column) == 1:
                vars(self)[name] = pd.Series(
                    column if isinstance(column, pd.Categorical) else np.asarray(column)
                )

    def __repr__(self) -> str:
        columns = counted(self.X.shape[1] if self.X.ndim > 1 else 1, "column")
        columns += "" if is_sparse(self.X) else f" ({listing(as_frame(self.X).columns, 5)})"
        names = self.names
        classes = f"{len(names):,} classes ({listing(names, 5)})"
        return f"Dataset {self.name!r}: {counted(len(self.y), 'row')}, {columns} and {classes}."

    @property
    def names(self) -> list[str]:
        """The classes as text, in the order that tables and charts show them."""
        return [str(label) for label in encode_labels(self.y)[0]]

    @property
    def ordered(self) -> bool:
        """Whether the classes have an order, so that intervals make sense."""
        return is_ordered(self.y)

    @cached_property
    def only_text(self) -> bool:
        """Whether every column is free text."""
        return is_only_text(self.X)

    @cached_property
    def widths(self) -> tuple[int, int]:
        """About how many features a row has that are not 0, and how many in all, once it is encoded."""
        if is_sparse(self.X):
            return max(self.X.nnz // max(len(self.y), 1), 1), self.X.shape[1]
        table = as_frame(self.X)
        columns = fit_columns(table)
        texts = (
            text_columns(columns.select(table))
            if any(known is not None for known in columns.categories)
            else ()
        )
        width = columns.ignoring(np.array(texts, dtype=np.intp)).width + TOPICS * len(texts)
        return (width if len(texts) else table.shape[1]), width

    @cached_property
    def profile(self) -> Profile:
        """What the columns are like, to compare new rows with."""
        return profile_of(as_frame(self.X))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Outline(Dataset):
    """A table without its rows: the columns, their types and how they were read, and the profile ``kept``."""

    kept: Profile

    @property
    def profile(self) -> Profile:
        return self.kept
