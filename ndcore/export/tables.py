"""Tables as files in which users' text stays text."""

import csv
import io
import math
import re
from datetime import date, datetime, time

import pandas as pd
import pyarrow as pa
import pyarrow.csv

EXCEL_ROWS = 1_048_575
EXCEL_COLUMNS = 16_384
# What a spreadsheet would run as a formula. A sign alone, or in a number such as -1, is harmless.
_FORMULA = re.compile(r"^(?![+-]?(?:\d+(?:[.,]\d+)?)?$)(?=\s*[=+\-@]|[\t\r])")


def _defused(cells: pd.Series) -> pd.Series:
    cells = cells.sparse.to_dense() if isinstance(cells.dtype, pd.SparseDtype) else cells
    if cells.dtype.kind in "fiub":
        return cells
    cells = (cells.map(str, na_action="ignore") if cells.dtype == object else cells).astype("str")
    risky = {text: f"'{text}" for text in cells.dropna().unique() if _FORMULA.match(text)}
    return cells.map(lambda text: risky.get(text, text)) if risky else cells


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which an apostrophe precedes any text that a spreadsheet would take for a formula."""
    head, body = io.StringIO(), io.BytesIO()
    csv.writer(head, lineterminator="\n").writerow(_defused(pd.Series(table.columns, dtype=object)))
    columns = {str(i): pa.array(_defused(cells)) for i, (_, cells) in enumerate(table.items())}
    pyarrow.csv.write_csv(pa.table(columns), body, pyarrow.csv.WriteOptions(include_header=False))
    return head.getvalue() + body.getvalue().decode()


def fits_excel(rows: int, columns: int) -> bool:
    return rows <= EXCEL_ROWS and columns <= EXCEL_COLUMNS


def to_excel(table: pd.DataFrame) -> bytes:
    """A workbook in which text stays text, and numbers and dates keep their types. It is built in memory."""
    from xlsxwriter import Workbook

    if not fits_excel(*table.shape):
        raise ValueError("This table is larger than an Excel sheet. Take it as CSV.")
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "remove_timezone": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        day, moment = (book.add_format({"num_format": f"yyyy-mm-dd{clock}"}) for clock in ("", " hh:mm:ss"))
        for column, (name, cells) in enumerate(table.items()):
            sheet.write_string(0, column, str(name), bold)
            for row, (value, missing) in enumerate(
                zip(cells.tolist(), cells.isna().tolist(), strict=True), 1
            ):
                if missing:
                    continue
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
                elif text := str(value):
                    sheet.write_string(row, column, text)
    return file.getvalue()
