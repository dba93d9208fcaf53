"""The columns that rows can be told apart by, each as a few values."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from ndcore.analysis.checking.batch import days_of
from ndcore.analysis.source import Source, rows_of
from ndcore.arrays import Ints
from ndcore.data.dataset import Dataset
from ndcore.data.labels import encode_labels, is_ordered
from ndcore.data.order import as_frame, is_sparse
from ndcore.data.reading.table import read_table

MISSING = "(missing)"
# A column with more numbers than this is cut into quarters, and dates into at most this many periods.
MOST_NUMBERS, MOST_PERIODS = 20, 12


@dataclass(frozen=True, eq=False)
class Values:
    """Each row's position in ``labels``, or −1 if its value is missing. Quarters have their ``edges``."""

    name: Hashable
    kind: Literal["categories", "levels", "quarters", "periods"]
    codes: Ints
    labels: list[Any]
    edges: tuple[str, ...] = ()


def columns_beside(data: Source) -> pd.DataFrame:
    """Every column of the rows but their class and probabilities, as it was read."""
    data = rows_of(data) or data
    parts = (
        [None if is_sparse(data.X) else as_frame(data.X), data.groups] if isinstance(data, Dataset) else []
    )
    parts = [
        pd.DataFrame(part).reset_index(drop=True)
        for part in [*parts, getattr(data, "carried", None)]
        if part is not None
    ]
    table = pd.concat([pd.DataFrame(), *parts], axis=1)
    return table.loc[:, ~table.columns.duplicated()]


def _dates(column: pd.Series) -> pd.Series | None:
    if column.dtype.kind == "M":
        return column.dt.tz_localize(None)
    if (
        column.dtype.kind != "O"
        or not column.dropna().iloc[:20].astype(str).str.match(r"\d+[-/.]\d+[-/.]\d").any()
    ):
        return None
    codes, found = pd.factorize(column)
    spelled = read_table(pd.DataFrame({"day": np.asarray(found, dtype=str), "": 0})).get("day")
    if spelled is None or spelled.kind != "date" or len(days := days_of(spelled)) != len(found):
        return None
    return pd.to_datetime(pd.Series(days.array.take(codes, allow_fill=True)))


def _quarters(column: pd.Series) -> Values:
    numbers = column.to_numpy(np.float64, na_value=np.nan)
    known = numbers[np.isfinite(numbers)]
    edges = np.quantile(known, [0.25, 0.5, 0.75], method="lower")
    # Three digits of the middle half's width keep the edges short, and as they are written.
    edges = np.unique(edges.round(2 - int(np.floor(np.log10(np.ptp(edges) or np.ptp(known))))))
    edges = (
        edges[edges < known.max()] if edges[0] < known.max() else np.array([known[known < known.max()].max()])
    )
    said = tuple(f"{edge:.12g}" for edge in edges)
    labels = [f"up to {said[0]}", *map("over {}, up to {}".format, said, said[1:]), f"over {said[-1]}"]
    codes = np.where(np.isfinite(numbers), np.searchsorted(edges, numbers), -1)
    return Values(column.name, "quarters", codes, labels, said)


def values_of(column: pd.Series, as_categories: bool = False) -> Values:
    """A column's own values, or its quarters or periods where it has too many numbers or dates."""
    numeric = column.dtype.kind in "fiu" and not as_categories
    if numeric and column[np.isfinite(column.astype(float))].nunique() > MOST_NUMBERS:
        return _quarters(column)
    if (dates := None if as_categories else _dates(column)) is not None:
        spans = (dates.dt.to_period(unit) for unit in "DMQ")
        periods = next((each for each in spans if each.nunique() <= MOST_PERIODS), dates.dt.to_period("Y"))
        codes, found = pd.factorize(periods, sort=True)
        return Values(column.name, "periods", codes, list(map(str, found)))
    known, codes = column.notna().to_numpy(), np.full(len(column), -1)
    labels, codes[known] = encode_labels(column[known]) if known.any() else (np.empty(0), 0)
    return Values(
        column.name, "levels" if numeric or is_ordered(column) else "categories", codes, labels.tolist()
    )
