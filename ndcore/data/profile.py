"""What a table's columns are like, without its rows: enough to tell whether new rows resemble them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Floats, Ints
from ndcore.data.order import numeric_columns

CUTS = 9
_MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Profile:
    """``numeric`` marks the columns of numbers. Each has a ``low``, a ``high``, and deciles as ``cuts``.

    ``categories`` has those of each other column, or None for free text and dates. ``counts`` has each
    column's rows in each decile or category, then in any other category, and last the missing ones.
    """

    numeric: Bools
    low: Floats
    high: Floats
    cuts: Floats
    categories: list[list[str] | None]
    counts: list[Ints]

    def count(self, X: pd.DataFrame) -> list[Ints]:
        """The ``counts`` of another table with the same columns."""
        values = numbers_of(X.iloc[:, self.numeric])
        bins = np.zeros(values.shape, dtype=np.intp)
        for cut in self.cuts.T:
            bins += values > cut
        bins[np.isnan(values)] = CUTS + 1
        width, spots = CUTS + 2, bins + (CUTS + 2) * np.arange(values.shape[1])
        of_numbers = iter(np.bincount(spots.ravel(), minlength=width * values.shape[1]).reshape(-1, width))
        return [
            next(of_numbers) if self.numeric[j] else _count_categories(X.iloc[:, j], known or [])
            for j, known in enumerate(self.categories)
        ]


def numbers_of(table: pd.DataFrame) -> Floats:
    """The cells as floats, with NaN for whatever is no finite number."""
    if not numeric_columns(table).all():
        table = table.apply(pd.to_numeric, errors="coerce")
    values = table.to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isinf(values), np.nan, values)


def positions_in(column: pd.Series, categories: list[str]) -> Ints:
    """Each cell's category. After the last come one for any other value, and one for a missing value."""
    codes, found = pd.factorize(column)
    position = {category: j for j, category in enumerate(categories)}
    known = [position.get(str(value), len(categories)) for value in found]
    return np.array([*known, len(categories) + 1], dtype=np.intp)[codes]


def _count_categories(column: pd.Series, categories: list[str]) -> Ints:
    return np.bincount(positions_in(column, categories), minlength=len(categories) + 2)


def _categories(column: pd.Series) -> list[str] | None:
    seen = column.dropna().unique()
    # A learner of the user's own may read free text or dates, in which every value is new.
    repeats = column.dtype.kind == "O" and len(seen) < len(column) / 2
    return sorted(set(map(str, seen))) if repeats or column.dtype == "category" else None


def profile_of(X: pd.DataFrame) -> Profile:
    """The profile of a table. The deciles and counts of a long one come from evenly spaced rows."""
    numeric, some = numeric_columns(X), X.iloc[:: len(X) // _MOST_ROWS + 1]
    values = numbers_of(X.iloc[:, numeric])
    ranked = np.sort(numbers_of(some.iloc[:, numeric]), axis=0)
    places = np.outer(np.count_nonzero(~np.isnan(ranked), axis=0) - 1, np.arange(1, CUTS + 1)) // (CUTS + 1)
    cuts = np.take_along_axis(ranked.T, np.maximum(places, 0), axis=1)
    categories = [None if numeric[j] else _categories(X.iloc[:, j]) for j in range(X.shape[1])]
    profile = Profile(numeric, np.fmin.reduce(values), np.fmax.reduce(values), cuts, categories, [])
    profile.counts.extend(profile.count(some))
    return profile
