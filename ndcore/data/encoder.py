"""The one encoder of tables: complete, standardised features from numbers, categories and missing values."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.data.columns import Columns
from ndcore.data.reading.limits import check_shape


@dataclass(frozen=True, eq=False)
class Encoder:
    """Turns the values that ``columns`` reads into features.

    First come the ``numbers`` as (x − origin) / unit, held within ±``reach``, with ``fill`` for a missing x.
    Then come indicators: one for each ``flagged`` column's missing values, and one for each category that has
    no order. They are centred on their ``shares`` of the rows but not scaled, which would blow up rare ones.
    """

    columns: Columns
    numbers: Ints
    fill: Floats
    origin: Floats
    unit: Floats
    reach: float = np.inf
    flagged: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    shares: Floats = field(default_factory=lambda: np.empty(0))

    def encode(self, values: Floats, sparse: bool = False) -> Any:
        """The features, or a column of zeros if there is none. Sparse ones leave indicators uncentred."""
        numbers = np.asfortranarray(values[:, self.numbers], dtype=np.float64)
        np.copyto(numbers, self.fill, where=np.isnan(numbers))
        with np.errstate(over="ignore"):
            numbers = np.clip((numbers - self.origin) / self.unit, -self.reach, self.reach)
        counts, ones = _ones(values, self.flagged, self.columns.levels)
        shape = len(values), len(self.shares) if len(self.numbers) else max(len(self.shares), 1)
        if sparse:
            from scipy.sparse import csr_array, hstack

            marks = csr_array((np.ones(len(ones)), ones, np.append(0, counts).cumsum(dtype=np.int32)), shape)
            return hstack([csr_array(numbers), marks], format="csr") if len(self.numbers) else marks
        indicators = np.zeros(shape, order="F")
        indicators[np.arange(len(values)).repeat(counts), ones] = 1
        indicators[:, : len(self.shares)] -= self.shares
        return np.hstack([numbers, indicators]) if shape[1] else numbers

    def encode_sparse(self, rows: Any) -> Any:
        """The features of a sparse matrix, which stay sparse unless they must be centred."""
        if (
            self.origin.any()
            or len(self.shares)
            or not len(self.numbers)
            or rows.shape[1] != len(self.columns.levels)
        ):
            check_shape(rows.shape[0], rows.shape[1])
            return self.encode(self.columns.read(rows.toarray()))
        return rows[:, self.columns.positions[self.numbers]].multiply(1 / self.unit).tocsr()


def fit_encoder(
    columns: Columns, values: Floats, reach: float = 1e6, weights: Floats | None = None
) -> Encoder:
    """Medians for missing values, then mean 0 and variance 1. Constant columns are left out."""
    missing, numeric = np.isnan(values), columns.levels == 0
    numbers, low, high = varying_columns(values)
    numbers, size = numbers[numeric[numbers]], np.maximum(high, -low)[numeric[numbers]]
    # Dividing by the largest size first keeps the squares of very large or small units in range.
    scaled = np.asfortranarray(values[:, numbers] / size, dtype=np.float64)
    ranked, each = np.sort(scaled, axis=0), np.arange(len(numbers))
    present = len(values) - missing.sum(axis=0)[numbers]
    median = (ranked[(present - 1) // 2, each] + ranked[present // 2, each]) / 2
    np.copyto(scaled, median, where=np.isnan(scaled))
    mean, spread = scaled.mean(axis=0), scaled.std(axis=0)
    if weights is not None:
        mean = weights @ scaled / weights.sum()
        spread = np.sqrt(weights @ np.square(scaled - mean) / weights.sum())
    origin, unit = size * mean, np.maximum(size * spread, np.finfo(float).tiny)

    flagged = np.flatnonzero(numeric & missing.any(axis=0) & ~missing.all(axis=0))
    counts = np.bincount(_ones(values, flagged, columns.levels)[1], None, len(flagged) + columns.levels.sum())
    return Encoder(columns, numbers, size * median, origin, unit, reach, flagged, counts / len(values))


def fit_sparse_encoder(columns: Columns, rows: Any, weights: Floats | None) -> Encoder:
    """Variance 1 for the columns of a sparse matrix, which are not centred. Constant ones are left out."""
    shares = np.ones(rows.shape[0]) if weights is None else weights
    mean, square = (each.T @ shares / shares.sum() for each in (rows, rows.power(2)))
    numbers = np.flatnonzero(square - mean**2 > 1e-12 * square)
    zeros = np.zeros(len(numbers))
    return Encoder(columns, numbers, zeros, zeros, np.sqrt((square - mean**2)[numbers]))


def varying_columns(values: Floats) -> tuple[Ints, Floats, Floats]:
    """The columns whose values differ by more than rounding, with the lowest and highest value of each."""
    # fmin and fmax skip missing values, and give NaN without a warning where there is nothing else.
    low, high = (extreme.reduce(values).astype(np.float64) for extreme in (np.fmin, np.fmax))
    varying = np.flatnonzero(high / 2 - low / 2 > 4 * np.finfo(values.dtype).eps * np.maximum(high, -low))
    return varying, low[varying], high[varying]


def _ones(values: Floats, flagged: Ints, levels: Ints) -> tuple[Ints, Ints]:
    """How many indicators are 1 in each row, and which they are, row after row."""
    widths = np.append(np.ones(len(flagged), dtype=np.intp), levels[levels > 0])
    codes = np.hstack([np.where(np.isnan(values[:, flagged]), 0, np.nan), values[:, levels > 0]])
    codes += np.cumsum(widths) - widths
    known = ~np.isnan(codes)
    return known.sum(axis=1), codes[known].astype(np.int32)
