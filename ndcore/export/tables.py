"""Tables as files in which users' text stays text."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

EXCEL_ROWS = 1_048_575
EXCEL_COLUMNS = 16_384
# What a spreadsheet would run as a formula. A signed number, such as the label -1, is harmless.
_FORMULA = re.compile(r"^(?![+-]?\d+(?:[.,]\d+)?$)(?=\s*[=+\-@]|[\t\r])")


def _defused(cells: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    risky = {text: f"'{text}" for text in cells.dropna().unique() if _FORMULA.match(str(text))}
    return cells.map(lambda text: risky.get(text, text)) if risky else cells


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which an apostrophe precedes any text that a spreadsheet would take for a formula."""
    head, body = io.StringIO(), io.BytesIO()
    csv.writer(head, lineterminator="\n").writerow(_defused(pd.Series(table.columns, dtype=object)))
    columns = {str(i): pa.array(_defused(cells)) for i, (_, cells) in enumerate(table.items())}
    pyarrow.csv.write_csv(pa.table(columns), body, pyarrow.csv.WriteOptions(include_header=False))
    return head.getvalue() + body.getvalue().decode()


def to_excel(table: pd.DataFrame) -> bytes:
    """A workbook in which every text is a text cell. It is built in memory."""
    from xlsxwriter import Workbook

    if len(table) > EXCEL_ROWS or table.shape[1] > EXCEL_COLUMNS:
        raise ValueError("This table is larger than an Excel sheet. Take it as CSV.")
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for column, (name, cells) in enumerate(table.items()):
            sheet.write_string(0, column, str(name), bold)
            for row, value in enumerate(cells.tolist(), start=1):
                if isinstance(value, str) or value == np.inf:
                    sheet.write_string(row, column, str(value))
                elif not pd.isna(value):
                    sheet.write_number(row, column, value)
    return file.getvalue()
