"""A table to learn from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from ndcore.arrays import Ints

if TYPE_CHECKING:
    from ndcore.data.reading.report import Report


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features and labels, row for row.

    ``X`` holds only the columns to learn from: numbers as numbers, words as strings or categoricals, and
    ordered words as ordered categoricals. ``y`` is an ordered categorical when the classes have an order.
    ``groups`` names the patient, speaker or other unit that each row belongs to. A data set read from a
    file also has each row's line there, counted from 1, in ``lines``, and a ``report`` of how it was read.
    """

    X: pd.DataFrame
    y: pd.Series
    groups: pd.Series | None = None
    name: str = "data"
    lines: Ints | None = None
    report: "Report | None" = None

    @property
    def ordered(self) -> bool:
        """Whether the classes have an order, so that intervals make sense."""
        return isinstance(self.y.dtype, pd.CategoricalDtype) and bool(self.y.dtype.ordered)
