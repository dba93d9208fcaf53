"""One sheet of an Excel or OpenDocument workbook as a grid of cells."""

import io
from collections.abc import Collection
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from ndcore.data.reading import limits
from ndcore.data.reading.errors import Ambiguity, OptionError
from ndcore.data.reading.files import SAVE_AS, damaged
from ndcore.data.reading.grid import Dialect, Grid, collect
from ndcore.data.reading.layout import find_layout, take_head
from ndcore.data.reading.options import ReadOptions

_BYTES_A_CELL = 32  # What calamine takes for each cell of a sheet's rectangle, filled or not.


def read_workbook(raw: bytes, options: ReadOptions, expected: Collection[str] | None) -> Grid:
    """The chosen sheet, or the only one that holds a table."""
    with damaged(
        "spreadsheet", CalamineError, RuntimeError, also="It is damaged, or past the limit of 1 GB."
    ):
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheet = _choose_sheet(book, options.sheet)
        values = _values(sheet)
        top = sheet.start[0] if values else 0
        rows = ((line, list(map(str, row))) for line, row in enumerate(values, start=top + 1))
        head = take_head(rows, options.header)
        layout = find_layout(head, options.header, expected)
        width = len(head[0][1])
        cells, lines = collect(chain(head[layout.start :], rows), width)
    dialect = Dialect("spreadsheet", header=layout.header, sheet=sheet.name, sheets=tuple(book.sheet_names))
    body = np.array(values[layout.start :], dtype=object).reshape(-1, width).T
    native = {j for j, column in enumerate(body) if float in map(type, column)}
    stored = [pd.Series(np.where(column == "", None, column)).convert_dtypes() for column in body]
    names = layout.names or [""] * width
    return Grid(dialect, names, cells, lines, layout.skipped, native=native, stored=stored)


def _choose_sheet(book: CalamineWorkbook, wanted: str | int | None) -> Any:
    names = book.sheet_names
    if wanted is not None:
        if wanted in names:
            return _load(book, str(wanted))
        if str(wanted).isdecimal() and int(wanted) < len(names):
            return _load(book, names[int(wanted)])
        raise OptionError(f"There is no sheet {wanted!r}.", "sheet", dict.fromkeys(names, "a sheet"))
    shown = [entry.name for entry in book.sheets_metadata if entry.visible == SheetVisibleEnum.Visible]
    best, tables = None, {}
    for name in shown or names:
        sheet = _load(book, name)
        if sheet.height > 1 and sheet.width > 1:
            best, tables[name] = sheet, f"{sheet.height:,} lines, {sheet.width:,} columns"
        elif not tables and (best is None or sheet.height > best.height):
            best = sheet
    if len(tables) > 1:
        raise Ambiguity("Several sheets of the workbook hold a table.", "sheet", tables)
    if best is None:
        raise ValueError(f"The workbook has no sheets. {SAVE_AS}")
    return best


def _load(book: CalamineWorkbook, name: str) -> Any:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    limits.check_unpacked(_BYTES_A_CELL * sheet.height * sheet.width)
    return sheet


def _values(sheet: Any) -> list[list[Any]]:
    if sheet.start is None:
        return []
    values = [list(map(_plain, row)) for row in sheet.to_python(skip_empty_area=True)]
    top, left = sheet.start
    # A cell merged downwards, often a class beside its rows, belongs to each of those rows.
    for (first, column), (last, _) in _merged(sheet):
        if 0 <= first - top < len(values) and 0 <= column - left < sheet.width:
            for row in values[first - top + 1 : last - top + 1]:
                row[column - left] = values[first - top][column - left]
    return values


def _plain(value: object) -> object:
    """A spreadsheet stores 2 as 2.0."""
    return int(value) if type(value) is float and value.is_integer() and abs(value) < 1e15 else value


def _merged(sheet: Any) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    try:
        return sheet.merged_cell_ranges or []
    except CalamineError:  # OpenDocument files do not tell.
        return []
