"""The first stage of reading: a file as columns of cells, before any column has a role."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral

import pandas as pd

from ndcore.arrays import Ints
from ndcore.data.reading.columns import Column, read_columns
from ndcore.data.reading.delimited import read_delimited
from ndcore.data.reading.errors import Ambiguity, OptionError, listing
from ndcore.data.reading.files import Source, as_utf8, binary_format, load_bytes
from ndcore.data.reading.grid import Dialect, Grid, as_text
from ndcore.data.reading.layout import EMPTY_FILE
from ndcore.data.reading.options import ColumnKey, ReadOptions
from ndcore.data.reading.spelling import likeness, tidy
from ndcore.data.reading.stray_rows import drop_stray_rows, refuse_second_table
from ndcore.data.reading.typed_formats import read_arff, read_libsvm, read_parquet, text_format


@dataclass(frozen=True, eq=False)
class Table:
    """``lines`` has each row's line in the file, from 1, and ``skipped`` the other lines by reason."""

    name: str
    dialect: Dialect
    columns: tuple[Column, ...]
    lines: Ints
    skipped: Mapping[str, Ints]
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def stem(self) -> str:
        """The file's name without its extension."""
        return re.sub(r"(?i)(?<=.)(\.[a-z]\w{1,6})?(\.gz)?$", "", self.name, count=1)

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

    def numbers_checked(self, column: Column) -> Column:
        """The column, provided that none of its numbers depends on an unknown decimal mark."""
        numerals = column.numerals
        if column.decimal or not len(numerals.doubtful):
            return column
        row = numerals.doubtful[0]
        raise Ambiguity(
            f"{column.cell(row).strip()!r} in the column {column.name!r}, on line {self.lines[row]}, "
            "can be read as two different numbers.",
            "decimal",
            {".": f"it is {numerals.values[row]:.10g}", ",": f"it is {numerals.with_comma[0]:.10g}"},
        )

    def text(self, columns: Collection[Column], rows: int | None = None) -> pd.DataFrame:
        """These columns as typed, with "" for an empty cell."""
        cells = {column.name: as_text(column.cells[:rows]).fill_null("").to_pandas() for column in columns}
        return pd.DataFrame(cells, index=pd.RangeIndex(len(self.lines[:rows])), dtype="str")

    def preview(self, rows: int = 20, columns: int = 100) -> pd.DataFrame:
        """The first rows as typed, indexed by line. A wide table shows its first columns and its last."""
        shown = (
            self.columns if len(self.columns) <= columns else (*self.columns[: columns - 1], self.columns[-1])
        )
        return self.text(shown, rows).set_axis(pd.Index(self.lines[:rows], name="line"))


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
    raw, name = load_bytes(source, name)
    grid = _read_grid(raw, options, expected)
    del raw  # The columns can now reuse its memory.
    if grid.dialect.header is not None:
        grid = drop_stray_rows(grid, keep_bare=expected is not None)
    if not len(grid.lines):
        raise ValueError("The file has column names but no rows. Export it again with one row a case.")
    columns, decimal = read_columns(grid, options.decimal, keep_blank=expected is not None and not expected)
    if not columns:
        raise ValueError(EMPTY_FILE)
    refuse_second_table(columns, grid.lines)
    return Table(
        name, replace(grid.dialect, decimal=decimal), tuple(columns), grid.lines, grid.skipped, grid.notes
    )


def _read_grid(raw: memoryview, options: ReadOptions, expected: Collection[str] | None) -> Grid:
    if not raw:
        raise ValueError(EMPTY_FILE)
    match binary_format(bytes(raw[:1000])):
        case "Parquet":
            return read_parquet(bytes(raw))
        case "spreadsheet":
            from ndcore.data.reading.workbook import read_workbook

            return read_workbook(bytes(raw), options, expected)
    text, encoding = as_utf8(raw, options.encoding)
    match text_format(text):
        case "ARFF":
            return read_arff(bytes(text), encoding)
        case "libsvm" if options.separator is None:
            return read_libsvm(bytes(text), encoding)
    return read_delimited(text, encoding, options, expected)
