"""One sheet of an Excel or OpenDocument workbook as a grid of cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from ndcore.data.reading import limits
from ndcore.data.reading.errors import Ambiguity, OptionError
from ndcore.data.reading.files import SAVE_AS, damaged
from ndcore.data.reading.grid import Dialect, Grid, Row, collect
from ndcore.data.reading.layout import find_layout, take_head
from ndcore.data.reading.options import ReadOptions

_BYTES_A_CELL = 32  # What calamine takes for each cell of a sheet's rectangle, filled or not.


def read_workbook(raw: bytes, options: ReadOptions, expected: Collection[str] | None) -> Grid:
    """The chosen sheet, or the only one that holds a table."""
    with damaged("spreadsheet", CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError):
        if raw.startswith(b"PK"):
            _check_archive(raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheet = _choose_sheet(book, options.sheet)
        native: set[int] = set()
        rows = _rows(sheet, native)
        head = take_head(rows, options.header)
        layout = find_layout(head, options.header, expected)
        width = len(head[0][1])
        cells, lines = collect(chain(head[layout.start :], rows), width)
    dialect = Dialect("spreadsheet", header=layout.header, sheet=sheet.name, sheets=tuple(book.sheet_names))
    return Grid(dialect, layout.names or [""] * width, cells, lines, layout.skipped, native=native)


def _check_archive(raw: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        members = archive.namelist()
        if {"xl/workbook.xml", "content.xml"}.isdisjoint(members):
            raise ValueError(f"The file is a zip archive or a document, not a table. Unpack it. {SAVE_AS}")
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for name in members:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as file:
                    limits.check_unpacked(_BYTES_A_CELL * _rectangle(file))
        if "content.xml" in members:
            limits.check_unpacked(_BYTES_A_CELL * _repeated_rectangle(archive.read("content.xml")))


def _repeated_rectangle(content: bytes) -> int:
    """The cells of all OpenDocument sheets, in which one written row or cell can stand for a million."""
    total = row = column = rows = columns = 0
    for tag in re.finditer(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^>]*)?>", content):
        repeated = re.search(rb"-repeated=.(\d{1,18})", tag[2] or b"")
        count = int(repeated[1]) if repeated else 1
        if tag[1] == b"table":
            total, row, rows, columns = total + rows * columns, 0, 0, 0
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in (tag[2] or b""):
                rows, columns = row, max(columns, column)
    return total + rows * columns


def _rectangle(sheet: Any) -> int:
    """The cells up to the farthest filled row and column: two far corners make a tiny file enormous."""
    rows = columns = 0
    tail = b""
    while block := sheet.read(2**22):
        found = re.findall(rb'r="([A-Z]{1,3})(\d+)"[^>/]*>', tail + block)
        for letters in {letters for letters, _ in found}:
            columns = max(columns, sum((code - 64) * 26**i for i, code in enumerate(reversed(letters))))
        rows = max(rows, max((int(row) for _, row in found), default=0))
        tail = block[-200:]
    return rows * columns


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
            best, tables[name] = sheet, f"{sheet.height:,} rows, {sheet.width:,} columns"
        elif not tables and (best is None or sheet.height > best.height):
            best = sheet
    if len(tables) > 1:
        raise Ambiguity("Several sheets of the workbook hold a table.", "sheet", tables)
    if best is None:
        raise ValueError(f"The workbook has no sheets. {SAVE_AS}")
    return best


def _load(book: CalamineWorkbook, name: str) -> Any:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _rows(sheet: Any, native: set[int]) -> Iterator[Row]:
    """Each row as text. The columns that hold a stored fraction go in ``native``."""
    if sheet.start is None:
        return
    values = sheet.to_python(skip_empty_area=True)
    top, left = sheet.start
    # A cell merged downwards, often a class beside its rows, belongs to each of those rows.
    for (first, column), (last, _) in _merged(sheet):
        if 0 <= first - top < len(values) and 0 <= column - left < sheet.width:
            for row in values[first - top + 1 : last - top + 1]:
                row[column - left] = values[first - top][column - left]
    for j in range(sheet.width):
        if any(type(row[j]) is float and row[j] % 1 for row in values):
            native.add(j)
    for line, row in enumerate(values, start=top + 1):
        yield line, [str(value).removesuffix(".0") if type(value) is float else str(value) for value in row]


def _merged(sheet: Any) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    try:
        return sheet.merged_cell_ranges or []
    except CalamineError:  # OpenDocument files do not tell.
        return []
