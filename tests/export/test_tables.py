import csv
import io

import numpy as np
import openpyxl
import pandas as pd

from ndcore.analysis.answers import answer_table
from ndcore.export.tables import to_csv, to_excel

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
    carried = pd.DataFrame({"size": ["XL"], "ndcore_size": ["x"]}, index=[9])
    table = answer_table(np.array([[0.4, 0.6]]), np.array([[True, True]]), ["a", "b"], carried)
    assert table.columns.is_unique
    assert table.iloc[0].tolist() == ["XL", "x", "a or b", 2, "b", 0.4, 0.6, 1, 1]
    assert table.columns[0] == "size"
