import csv
import io
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

import ndcore as nd
from ndcore.export.tables import table_file, to_csv, to_excel

TEXTS = ["=1+1", "{=1+1}", "@SUM(A1)", "-2+3", " =1", "+1", "-1", "http://localhost/x", "007", 'é, "x"']


def test_excel_holds_every_text_as_typed():
    table = pd.DataFrame({"=name": TEXTS, "n": [np.inf, np.nan, *range(8)]})
    sheet = openpyxl.load_workbook(io.BytesIO(to_excel(table))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [
        (t, "s", None) for t in ["=name", *TEXTS]
    ]
    assert [cell.value for cell in sheet["B"]][:4] == ["n", "inf", None, 0]


def test_csv_defuses_formulas_and_leaves_numbers_alone():
    lines = list(csv.reader(io.StringIO(to_csv(pd.DataFrame({"=name": TEXTS, "n": -1.5})))))
    assert [line[0] for line in lines] == [
        "'=name",
        "'=1+1",
        "{=1+1}",
        "'@SUM(A1)",
        "'-2+3",
        "' =1",
        *TEXTS[5:],
    ]
    assert lines[1][1] == "-1.5"


def test_the_users_columns_keep_their_names():
    work = nd.analyse(nd.read_posteriors(b"truth,a,b\na,0.9,0.1\nb,0.2,0.8\n"), beta=2)
    table = work.predict(pd.DataFrame({"size": ["XL"], "ndcore_size": "x", "a": 0.4, "b": 0.6}, index=[9]))
    assert table.columns.is_unique
    assert table.loc[9].tolist() == ["XL", "x", 0.4, 0.6, 1, "a or b", 2, "b", "", 0.4, 0.6, 1, 1]
    assert table.columns[0] == "size"


@pytest.mark.parametrize("padding", [0, 70_000], ids=["in memory", "streamed"])
def test_no_text_is_cut_in_silence_or_taken_for_markup(padding):
    texts = ["x" * 32_767, "y" * 40_000, "😀" * 20_000, "<r>a & b</r>", " =1 ", *[None] * padding]
    table = pd.DataFrame({"text": texts, "n": range(len(texts)), "day": pd.Timestamp("2026-03-01")})
    sheet = openpyxl.load_workbook(io.BytesIO(to_excel(table)), read_only=True).active
    whole, long, emoji, markup, formula = (line[0] for line in sheet.iter_rows(2, 6, values_only=True))
    assert (whole, markup, formula) == (texts[0], *texts[3:5])
    assert len(long) == 32_767 and long.startswith("[Cut short to fit a cell. The CSV file has all 40,000 ")
    assert len(emoji.encode("utf-16-le")) <= 2 * 32_767 and "20,000 characters.] 😀" in emoji
    assert list(sheet.values)[-1][1:] == (len(texts) - 1, datetime(2026, 3, 1))


def test_single_precision_is_written_with_its_own_digits():
    table = pd.DataFrame({"p": np.float32([0.1, np.nan]), "name": ["a", "b"]})
    assert list(openpyxl.load_workbook(io.BytesIO(to_excel(table))).active.values)[1:] == [
        (0.1, "a"),
        (None, "b"),
    ]


def test_a_workbook_past_the_limit_is_refused():
    with pytest.raises(ValueError, match=r"10,001,000 cells\. Excel files are limited to 10,000,000"):
        to_excel(pd.DataFrame(np.zeros((10_001, 1000), dtype=np.int8)))


def test_a_long_csv_file_has_every_row_once():
    table = pd.DataFrame(np.arange(4_500_000).reshape(-1, 9)).add_prefix("c")
    assert pd.read_csv(io.BytesIO(table_file("csv", table.copy, ()))).equals(table)
