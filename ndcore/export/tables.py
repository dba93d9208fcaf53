"""Tables as files in which users' text stays text."""

import codecs
import csv
import io
import math
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, time
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ndcore.posteriors.cross_validation import Progress

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_TEXT, EXCEL_CELLS = 1_048_575, 16_384, 32_767, 10_000_000
# Each kind of file is written in about a second up to here.
QUICK_CELLS = {"csv": 5_000_000, "xlsx": 200_000}
# What a cell takes while its table and its file are both in memory.
CELL_BYTES = 25
_CSV_BLOCK, _EXCEL_BLOCK = 4_000_000, 50_000
# What a spreadsheet would run as a formula. A sign alone, or in a number such as -1, is harmless.
_FORMULA = re.compile(r"^(?![+-]?(?:\d+(?:[.,]\d+)?)?$)(?=\s*[=+\-@]|[\t\r])")


def _defused(cells: pd.Series) -> pd.Series:
    cells = cells.sparse.to_dense() if isinstance(cells.dtype, pd.SparseDtype) else cells
    if cells.dtype.kind in "fiub":
        return cells
    cells = (cells.map(str, na_action="ignore") if cells.dtype == object else cells).astype("str")
    risky = {text: f"'{text}" for text in cells.dropna().unique() if _FORMULA.match(text)}
    return cells.map(lambda text: risky.get(text, text)) if risky else cells


def _blocks(table: pd.DataFrame, cells: int, progress: Progress | None) -> Iterator[pd.DataFrame]:
    step = max(cells // max(table.shape[1], 1), 1)
    for start in range(0, len(table), step):
        yield table.iloc[start : start + step]
        if progress:
            progress(min(start + step, len(table)), len(table))


def csv_parts(table: pd.DataFrame, progress: Progress | None = None) -> Iterator[str]:
    """CSV in which an apostrophe precedes any text that a spreadsheet would take for a formula."""
    csv.writer(head := io.StringIO(), lineterminator="\n").writerow(
        _defused(pd.Series(table.columns, dtype=object))
    )
    yield head.getvalue()
    for block in _blocks(table, _CSV_BLOCK, progress):
        columns = {str(i): pa.array(_defused(cells)) for i, (_, cells) in enumerate(block.items())}
        pyarrow.csv.write_csv(
            pa.table(columns), body := io.BytesIO(), pyarrow.csv.WriteOptions(include_header=False)
        )
        yield body.getvalue().decode()


def to_csv(table: pd.DataFrame) -> str:
    return "".join(csv_parts(table))


def excel_obstacle(rows: int, columns: int) -> str | None:
    """Why a table of this shape cannot be a workbook, if so."""
    if rows > EXCEL_ROWS or columns > EXCEL_COLUMNS:
        return (
            f"An Excel sheet holds {EXCEL_ROWS:,} rows and {EXCEL_COLUMNS:,} columns. Take this table as CSV."
        )
    if rows * columns > EXCEL_CELLS:
        return (
            f"This table has {rows * columns:,} cells. Excel files are limited to {EXCEL_CELLS:,}: take CSV."
        )
    return None


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    # Excel counts an emoji as two characters.
    if len(text) > EXCEL_TEXT // 2 and len(units := text.encode("utf-16-le", "replace")) > 2 * EXCEL_TEXT:
        mark = f"[Cut short to fit a cell. The CSV file has all {len(text):,} characters.] "
        text = mark + units[: 2 * (EXCEL_TEXT - len(mark))].decode("utf-16-le", "ignore")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    elif text:
        sheet.write_string(row, column, text, *style)


def _cells(block: pd.DataFrame) -> list[list[Any]]:
    """Each row's values, with None in a gap. A single-precision 0.1 is 0.1, as it is in CSV."""
    cells, single = block.to_numpy(object, copy=True), np.flatnonzero(block.dtypes == np.float32)
    cells[:, single] = block.iloc[:, single].to_numpy(np.float32).astype(str).astype(np.float64)
    return list(np.where(pd.isna(cells), np.array(None), cells).tolist())


def to_excel(table: pd.DataFrame, progress: Progress | None = None) -> bytes:
    """A workbook in which text stays text, and numbers and dates keep their types.

    A large one is streamed through a temporary file.
    """
    from xlsxwriter import Workbook

    if obstacle := excel_obstacle(*table.shape):
        raise ValueError(obstacle)
    file, way = io.BytesIO(), "in_memory" if table.size <= QUICK_CELLS["xlsx"] else "constant_memory"
    with Workbook(file, {way: True, "remove_timezone": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        day, moment = (book.add_format({"num_format": f"yyyy-mm-dd{clock}"}) for clock in ("", " hh:mm:ss"))
        for column, name in enumerate(table.columns):
            _write_text(sheet, 0, column, str(name), bold)
        blocks = (_cells(block) for block in _blocks(table, _EXCEL_BLOCK, progress))
        for row, line in enumerate(chain.from_iterable(blocks), 1):
            for column, value in enumerate(line):
                if isinstance(value, bool):
                    sheet.write_boolean(row, column, value)
                # A spreadsheet keeps 15 digits, so a longer ID stays whole only as text.
                elif isinstance(value, int | float) and abs(value) < (
                    1e15 if isinstance(value, int) else math.inf
                ):
                    sheet.write_number(row, column, value)
                elif isinstance(value, date) and value.year > 1900:
                    timed = isinstance(value, datetime) and value.time() != time()
                    sheet.write_datetime(row, column, value, moment if timed else day)
                    sheet.set_column(column, column, 19)
                elif value is not None:
                    _write_text(sheet, row, column, str(value))
    return file.getvalue()


def table_file(
    kind: str,
    build: Callable[..., pd.DataFrame],
    arguments: tuple[Any, ...],
    progress: Progress | None = None,
) -> bytes:
    """The table that ``build`` gives, as a file of this ``kind``: "csv" or "xlsx"."""
    table = build(*arguments)
    if kind == "xlsx":
        return to_excel(table, progress)
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)  # It tells Excel that the text is UTF-8.
    file.writelines(part.encode() for part in csv_parts(table, progress))
    return file.getvalue()
