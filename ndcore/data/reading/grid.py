"""What every format is read into: named columns of cells, with each row's line in the file."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from ndcore.arrays import Ints
from ndcore.data.reading import limits

Row: TypeAlias = tuple[int, list[str]]
Cells: TypeAlias = pa.Array | pa.ChunkedArray


@dataclass(frozen=True)
class Dialect:
    """How a file is written. What does not apply to its format is None; ``header`` is 0 if there is none."""

    format: str
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells are text as typed, null where empty, or else numbers.

    A name is "" where the file gives none. ``skipped`` has the lines that are not rows, by reason.
    ``categories`` has the positions of the columns that the file declares as such, each with its order or ().
    ``native`` has those in which 1.234 was stored as a number, so that its point is in no doubt.
    ``faults`` says what is wrong with a line. ``stored`` has the columns in the file's own types, if any.
    """

    dialect: Dialect
    names: list[str]
    cells: list[Cells]
    lines: Ints
    skipped: Mapping[str, Ints] = field(default_factory=dict)
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    native: Container[int] = ()
    faults: Mapping[int, str] = field(default_factory=dict)
    stored: Sequence[pd.Series] | None = None


def collect(rows: Iterable[Row], width: int) -> tuple[list[Cells], Ints]:
    """Rows of at most ``width`` cells as columns, a batch at a time, and the rows' lines."""
    rows = iter(rows)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    lines: list[int] = []
    padding = [""] * width
    while batch := list(islice(rows, max(200, 200_000 // width))):
        lines += [line for line, _ in batch]
        limits.check_shape(len(lines), width)
        full = (row if len(row) == width else (row + padding)[:width] for _, row in batch)
        for column, cells in zip(chunks, zip(*full, strict=True), strict=True):
            column.append(pa.array([cell or None for cell in cells], pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in chunks], np.array(lines, dtype=np.intp)


def as_text(cells: Cells) -> Cells:
    """The cells as strings, whatever type they are stored in."""
    return cells if cells.type == pa.string() else cells.cast(pa.string())
