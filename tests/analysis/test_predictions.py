"""Predictions that join back to the file that they were made for."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

import ndcore as nd
from ndcore.data.reading.errors import Ambiguity
from ndcore.data.reading.options import ReadOptions
from ndcore.export.report import write_report
from ndcore.export.tables import to_csv, to_excel

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "Resection": RNG.choice(["none", "partial", "total"], 90),
        "ref": [f"R{i:03}" for i in range(90)],
        "Age": RNG.permutation(np.resize(np.arange(40, 81), 90)),
        "Marker": [f"{value}%" for value in RNG.integers(1, 90, 90)],
        "Diagnosis": np.resize(["Benign", "Cyst", "Malignant"], 90),
    }
)
WORK = nd.analyse(nd.read_dataset(TABLE.to_csv(index=False).encode()))
NEW = b"Resection,id,Age,code,Marker,card\npartial,17,50,007,25%,1234567890123456789\ntotal,18,,1.10,30%,2\n"


def sheet(table):
    return list(openpyxl.load_workbook(io.BytesIO(to_excel(table))).active.values)


def test_every_column_comes_back_in_its_place_and_type_with_its_line():
    head, first, last = sheet(WORK.predict(NEW))
    assert head[:11] == (
        *NEW.decode().split("\n")[0].split(","),
        "line",
        "answer",
        "size",
        "likeliest",
        "note",
    )
    assert first[:7] == ("partial", 17, 50, "007", "25%", "1234567890123456789", 2)
    assert last[:7] == ("total", 18, None, "1.10", "30%", "2", 3)


def test_a_workbooks_cells_keep_their_types():
    book, day = openpyxl.Workbook(), datetime.datetime(2024, 5, 1)
    rows = [("none", 50, 0.25, 17, "17", day, True, 1), ("total", 60, 0.5, 18, "18", day, False, "x")]
    for row in [("Resection", "Age", "Marker", "id", "text", "seen", "paid", "mixed"), *rows]:
        book.active.append(row)
    book.save(out := io.BytesIO())
    answers = WORK.predict(out.getvalue())
    assert [row[:8] for row in sheet(answers)[1:]] == rows
    assert to_csv(answers).splitlines()[1].startswith('"none",50,0.25,17,"17","2024-05-01",true,"1",2,')


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame])
def test_a_frame_is_read_as_its_file_is(library):
    data = nd.read_dataset(library(TABLE.to_dict("list")))
    pd.testing.assert_frame_equal(data.X, WORK.source.X)
    assert data.y.equals(WORK.source.y) and data.report.columns_left_out.keys() == {"ref"}
    new = {"age": [50, None], "Resection": ["Partial ", "total"], "Marker": [0.25, 0.3]}
    assert WORK.predict(library(new)).filter(like="p(").equals(WORK.predict(NEW).filter(like="p("))


def test_words_among_numbers_come_back_as_typed():
    answers = WORK.predict(b"Age,Resection,Marker,phone\n50,none,5%,n/a\n<40,none,5%,17\n?,none,5%,\n")
    assert [(row[0], row[3]) for row in sheet(answers)[1:]] == [(50, "n/a"), ("<40", 17), ("?", None)]


def test_columns_of_unusual_types_come_through():
    base = {"Age": [50, 60], "Resection": ["none"] * 2, "Marker": [0.5] * 2}
    ids = [1234567890123456789, None]
    answers = WORK.predict(
        pl.LazyFrame({**base, "order": ids, "vector": [[1, 2], [3]], "raw": [b"\xff"] * 2})
    )
    assert sheet(answers)[1][3] == "1234567890123456789" and "1234567890123456789" in to_csv(answers)
    sparse = WORK.predict(pd.DataFrame(base).astype({"Age": "Sparse[int]"}))
    assert to_csv(sparse.filter(like="p(")) == to_csv(answers.filter(like="p(")) and "50" in to_csv(sparse)


def test_the_training_unit_is_taken_off_however_few_cells_have_it():
    data = nd.read_dataset(
        ("weight,class\n" + "".join(f"{i} kg,{'ab'[i % 2]}\n" for i in range(20))).encode()
    )
    assert nd.read_new_rows(b"weight\n3 kg\n4\n5\n", data).X["weight"].tolist() == [3, 4, 5]


def test_no_new_row_is_dropped():
    rows = ["years,(type),%", "50,total,20%", "Total,,", "55,none,1%,9", "oops,East,20%", "500,total,20%"]
    answers = WORK.predict("\n".join(["Age,Resection,Marker", *rows]).encode())
    assert answers["line"].tolist() == [2, 3, 4, 5, 6, 7]
    assert answers["answer"].notna().tolist() == [False, True, False, False, True, True]
    assert answers["note"][1] == ""
    for row, said in [
        (2, "No answer. It has no value"),
        (3, "No answer. It has 4 cells"),
        (4, "Missing: 'Age'. 'East' in 'Resection' was not seen in training. 'oops' in 'Age' is not a"),
        (5, "In 'Age', 500 is far outside the training range, 40 to 80."),
    ]:
        assert answers["note"][row].startswith(said)
    assert sheet(answers)[3][4:7] == (None, None, None)


def test_only_a_value_beyond_half_the_ranges_width_is_far():
    answers = WORK.predict(pd.DataFrame({"Age": [19, 20, 100, 101], "Resection": "none", "Marker": 0.5}))
    assert (answers["note"] != "").tolist() == [True, False, False, True]


def test_a_faulty_row_of_probabilities_comes_back_with_the_reason():
    work = nd.analyse(nd.read_posteriors(b"truth,a,b\na,0.9,0.1\nb,0.2,0.8\n"))
    answers = work.predict(b"a,b\n0.5,0.2\n0.9,0.1\n,1\n")
    assert answers["answer"].fillna("").tolist() == ["", "a", ""]
    assert answers["note"][0] == "No answer. It has values that sum to 0.7, not 1."


def test_a_percent_sign_on_one_side_only_is_a_question():
    raw = b"Age,Resection,Marker\n50,none,25%\n50,none,25\n"
    with pytest.raises(Ambiguity, match=r"'25'.*'Marker'.*line 3"):
        WORK.predict(raw)
    assert nd.read_new_rows(raw, WORK.source, ReadOptions(percent=True)).X["Marker"].tolist() == [0.25, 0.25]
    with pytest.raises(Ambiguity, match="'50%'"):
        WORK.predict(raw := b"Age,Resection,Marker\n50%,none,25%\n")
    assert nd.read_new_rows(raw, WORK.source, percent=True).X["Age"][0] == 50
    assert WORK.predict(raw, percent=True)["note"][0] == ""


@pytest.mark.parametrize("changes", [{}, {"sample": 45, "repeats": 2}])
def test_the_held_out_answers_carry_the_rows_other_columns(changes):
    answers = WORK.revised(**changes).answers()
    assert list(answers)[:5] == ["Resection", "ref", "Age", "Marker", "row"]
    rows = TABLE.iloc[answers["row"] - 2]
    assert (
        answers[["ref", "Marker", "true_class"]].to_numpy().tolist()
        == rows[["ref", "Marker", "Diagnosis"]].to_numpy().tolist()
    )


def test_the_report_says_what_was_read():
    report = write_report(WORK).replace("&#39;", "'")
    for said in (
        "90 rows (delimited text): a table",
        "'Diagnosis', which has 3",
        "'Resection', 'Age'",
        "'ref'",
    ):
        assert said in report
