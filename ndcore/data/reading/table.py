"""The first stage of reading: a file as columns of cells, before any column has a role."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ndcore.arrays import Floats, Ints
from ndcore.data.order import is_frame
from ndcore.data.reading.columns import Column, mark_more_than_numbers, read_columns
from ndcore.data.reading.delimited import read_delimited
from ndcore.data.reading.errors import Ambiguity, OptionError, listing
from ndcore.data.reading.files import File, as_utf8, binary_format, load_bytes
from ndcore.data.reading.frames import read_frame, read_parquet
from ndcore.data.reading.grid import Dialect, Grid, as_text
from ndcore.data.reading.layout import EMPTY_FILE
from ndcore.data.reading.numpy_files import read_numpy
from ndcore.data.reading.options import ColumnKey, ReadOptions
from ndcore.data.reading.spelling import likeness, tidy
from ndcore.data.reading.stray_rows import drop_stray_rows, refuse_second_table
from ndcore.data.reading.text_formats import read_arff, read_libsvm, text_format

Source: TypeAlias = File | pd.DataFrame


@dataclass(frozen=True, eq=False)
class Table:
    """``lines`` has each row's line in the file, from 1, and ``skipped`` the other lines by reason.

    ``faults`` is as in ``Grid``, and ``percent`` is the option of that name.
    """

    name: str
    dialect: Dialect
    columns: tuple[Column, ...]
    lines: Ints
    skipped: Mapping[str, Ints]
    notes: tuple[str, ...] = ()
    faults: Mapping[int, str] = field(default_factory=dict)
    percent: bool | None = None

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def stem(self) -> str:
        """The file's name without its extension."""
        return re.sub(r"(?i)(?<=.)(\.[a-z]\w{1,6})?(\.gz|\.zip)?$", "", self.name, count=1)

    @cached_property
    def _exact(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _alike(self) -> dict[str, Column | None]:
        alike: dict[str, Column | None] = {}
        for column in self.columns:
            alike[likeness(column.name)] = None if likeness(column.name) in alike else column
        return alike

    def get(self, name: str) -> Column | None:
        """The column of this name, or the only one that has it in another letter case."""
        return self._exact.get(tidy(name)) or self._alike.get(likeness(tidy(name)))

    def find(self, key: ColumnKey, option: str) -> Column:
        """The column that ``option`` names, by its name or by its position from 0."""
        if isinstance(key, str) and (column := self.get(key)):
            return column
        whole = isinstance(key, Integral) or str(key).removeprefix("-").isdecimal()
        if whole and -len(self.columns) <= int(key) < len(self.columns):
            return self.columns[int(key)]
        raise OptionError(f"There is no column {key!r}. The columns are {listing(self.names, 20)}.", option)

    def numbers(self, column: Column, in_percent: bool | None = None) -> Floats:
        """The column's numbers, provided that none can be read in two ways.

        For new rows, ``in_percent`` says whether the training file wrote this column with percent signs.
        """
        numerals, values = column.numerals, column.numbers.astype(np.float64, copy=False)
        if len(numerals.doubtful) and not column.decimal:
            choices = {".": numerals.values[numerals.doubtful[0]], ",": numerals.with_comma[0]}
            raise self._two_numbers(column, numerals.doubtful[0], "decimal", choices)
        if not len(numerals.percent) and not in_percent:
            return values
        # Zero is the same either way, and a spreadsheet stores 46% as 0.46.
        plain = np.setdiff1d(np.flatnonzero(np.abs(values) > (column.stored is not None)), numerals.percent)
        doubtful, factor = (numerals.percent, 100) if in_percent is False else (plain, 0.01)
        if not len(doubtful) or self.percent is False:
            return values
        if self.percent is None:
            readings = {True: factor * values[doubtful[0]], False: values[doubtful[0]]}
            raise self._two_numbers(column, doubtful[0], "percent", readings, "%" * (factor < 1))
        return np.where(np.isin(np.arange(len(values)), doubtful), factor * values, values)

    def _two_numbers(
        self, column: Column, row: int, option: str, choices: Mapping[Any, float], unit: str = ""
    ) -> Ambiguity:
        cell = f"{column.cell(row).strip()!r} in the column {column.name!r}, on line {self.lines[row]},"
        why = {
            "decimal": "",
            "percent": f" Other values, here or in training, have {'a' if unit else 'no'} percent sign.",
        }
        labels = {key: f"it is {value * (100 if unit else 1):.10g}{unit}" for key, value in choices.items()}
        return Ambiguity(f"{cell} can be read as two different numbers.{why[option]}", option, labels)

    def as_given(self, columns: Collection[Column], measured: Collection[Column] = ()) -> pd.DataFrame:
        """These columns to hand back, each in its type."""
        numeric = [c for c in columns if c.stored is None and (c in measured or c.kind == "number")]
        marks = mark_more_than_numbers(numeric)
        given = {column.name: column.as_given(marks.get(column), column in measured) for column in columns}
        return pd.DataFrame(given, index=pd.RangeIndex(len(self.lines)))

    def preview(self, rows: int = 20, columns: int = 100) -> pd.DataFrame:
        """The first rows as typed, indexed by line. A wide table shows its first columns and its last."""
        shown = (
            self.columns if len(self.columns) <= columns else (*self.columns[: columns - 1], self.columns[-1])
        )
        cells = {column.name: as_text(column.cells[:rows]).fill_null("").to_pandas() for column in shown}
        return pd.DataFrame(cells, dtype="str").set_axis(pd.Index(self.lines[:rows], name="line"))


def read_table(
    source: Source,
    options: ReadOptions | None = None,
    *,
    name: str | None = None,
    expected: Collection[str] | None = None,
) -> Table:
    """Split a file into columns, using only ``options.for_table()``.

    ``expected`` has the names of the training file's columns when the file holds new rows.

    >>> table = read_table(b"Fruit survey\\nweight;kind\\n1,5;apple\\n2,25;pear\\n")
    >>> table.dialect.separator, table.dialect.decimal, table.dialect.header, table.names
    (';', ',', 2, ['weight', 'kind'])
    """
    options = options or ReadOptions()
    if is_frame(source):
        grid, name = read_frame(source), name or "data"
    else:
        raw, name = load_bytes(source, name)
        grid = _read_grid(raw, options, expected)
        del raw  # The columns can now reuse its memory.
    if grid.dialect.header is not None:
        grid = drop_stray_rows(grid, new=expected is not None)
    if not len(grid.lines):
        raise ValueError("The file has column names but no rows. Export it again with one row a case.")
    columns, decimal = read_columns(grid, options.decimal, keep_blank=expected is not None and not expected)
    if not columns:
        raise ValueError(EMPTY_FILE)
    refuse_second_table(columns, grid.lines)
    return Table(
        name,
        replace(grid.dialect, decimal=decimal),
        tuple(columns),
        grid.lines,
        grid.skipped,
        grid.notes,
        grid.faults,
        options.percent,
    )


def _read_grid(raw: bytes, options: ReadOptions, expected: Collection[str] | None) -> Grid:
    if not raw:
        raise ValueError(EMPTY_FILE)
    match binary_format(raw):
        case "Parquet":
            return read_parquet(raw)
        case "NumPy":
            return read_numpy(raw)
        case "spreadsheet":
            from ndcore.data.reading.workbook import read_workbook

            return read_workbook(raw, options, expected)
    text, encoding = as_utf8(raw, options.encoding)
    match text_format(text):
        case "ARFF":
            return read_arff(text, encoding)
        case "libsvm" if options.separator is None:
            return read_libsvm(text, encoding)
    return read_delimited(text, encoding, options, expected)
