import csv
import io

import numpy as np
import openpyxl
import pandas as pd

import ndcore as nd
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
    work = nd.analyse(nd.read_posteriors(b"truth,a,b\na,0.9,0.1\nb,0.2,0.8\n"), beta=2)
    table = work.predict(pd.DataFrame({"size": ["XL"], "ndcore_size": "x", "a": 0.4, "b": 0.6}, index=[9]))
    assert table.columns.is_unique
    assert table.loc[9].tolist() == ["XL", "x", 0.4, 0.6, 1, "a or b", 2, "b", "", 0.4, 0.6, 1, 1]
    assert table.columns[0] == "size"
