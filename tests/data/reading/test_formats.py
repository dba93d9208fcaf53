"""Spreadsheets, Parquet, ARFF and libsvm, the limits, and the kinds of source."""

import datetime
import gzip
import io
import subprocess
import sys
import tarfile
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import ndcore as nd
from ndcore.data.reading import limits
from ndcore.data.reading.errors import Ambiguity

ROWS = [["size", "colour", "class"], [1.234, "red", 1], [2.0, "green", 2], [None, "red", 1]]
ARFF = """% A comment
@RELATION demo
@attribute 'the size'\tINTEGER
@attribute seen date "yyyy-MM-dd"
@attribute doors {2, 4}
@attribute class {'a b', NA, unused}
@data
1.5,2024-01-01,2,'a b'
% Another

?,2024-01-02,4,NA
{0 3, 1 2024-01-03, 2 4}
"""


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def test_the_only_sheet_with_a_table_is_read():
    data = nd.read_dataset(saved(workbook(About=[["Notes"], ["More"]], Data=[[], ["Title"], *ROWS])))
    np.testing.assert_array_equal(data.X["size"], [1.234, 2, np.nan])
    assert data.y.tolist() == ["1", "2", "1"]
    assert data.lines.tolist() == [4, 5, 6]
    assert (data.report.dialect.sheet, data.report.dialect.sheets) == ("Data", ("About", "Data"))


def test_several_tables_are_a_question():
    raw = saved(workbook(May=ROWS, June=[*ROWS, ROWS[2]]))
    with pytest.raises(Ambiguity) as caught:
        nd.read_dataset(raw)
    assert (caught.value.option, list(caught.value.choices)) == ("sheet", ["May", "June"])
    assert [len(nd.read_dataset(raw, sheet=sheet).y) for sheet in ("May", "June", 1)] == [3, 4, 4]


def test_merged_labels_dates_and_numbers_stored_as_text():
    day = datetime.datetime(2024, 1, 1, 9)
    rows = [
        [1.234, "1.234", "2,5", day, "a"],
        [2.345, "12", "1.000,5", day, None],
        [3.456, "7", "3", day, "b"],
    ]
    book = workbook(Data=[["stored", "whole", "typed", "seen", "class"], *rows])
    book["Data"].merge_cells("E2:E3")
    data = nd.read_dataset(saved(book))
    assert data.X.to_dict("list") == {
        "stored": [1.234, 2.345, 3.456],
        "whole": [1234, 12, 7],
        "typed": [2.5, 1000.5, 3],
    }
    assert data.y.tolist() == ["a", "a", "b"]
    assert data.report.columns_left_out == {"seen": "dates or times"}


def opendocument(attributes="", times=1):
    rows = "".join(
        f"<table:table-row{attributes}>"
        + "".join(
            f'<table:table-cell office:value-type="string"><text:p>{c}</text:p></table:table-cell>'
            for c in row * times
        )
        + "</table:table-row>"
        for row in [*ROWS[:3], ROWS[1]]
    )
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:body><table:table table:name="S">{rows}</table:table></office:body>'
        )
    return out.getvalue()


def test_opendocument():
    assert nd.read_dataset(opendocument()).X.to_dict("list") == {
        "size": [1.234, 2, 1.234],
        "colour": ["red", "green", "red"],
    }
    with pytest.raises(ValueError, match="limit of 1 GB"):
        nd.read_dataset(opendocument(' table:number-rows-repeated="5000000"', 40))


def test_parquet_keeps_types_and_order_and_drops_the_index():
    grade = pd.Categorical(["low", "high", "low"], ["low", "high"], ordered=True)
    columns = {"size": [1.234, None, 3], "ok": [True, False, True], "grade": grade, "class": grade}
    frame = pd.DataFrame({"seen": pd.date_range("2024", periods=3), **columns}, index=[70, 3, 9])
    data = nd.read_dataset(frame.to_parquet())
    np.testing.assert_array_equal(data.X["size"], [1.234, np.nan, 3])
    assert list(data.X) == ["size", "ok", "grade"]
    assert data.ordered and data.X["grade"].dtype == data.y.dtype == grade.dtype


def test_arff():
    data = nd.read_dataset(ARFF.encode())
    np.testing.assert_array_equal(data.X["the size"], [1.5, np.nan, 3])
    assert data.X["doors"].tolist() == ["2", "4", "4"]
    assert data.report.class_counts == {"NA": 1, "a b": 2}
    assert data.lines.tolist() == [8, 11, 12]
    with pytest.raises(ValueError, match="ARFF file has a fault on line 8"):
        nd.read_dataset(ARFF.replace("01,2,", "01,5,").encode())


def test_libsvm():
    data = nd.read_dataset(b"# A comment\n+1 1:0.5 3:2\n-1 2:1e-1 # why\n\n-1\n")
    assert data.X.to_numpy().tolist() == [[0.5, 0, 2], [0, 0.1, 0], [0, 0, 0]]
    assert (data.y.tolist(), data.lines.tolist()) == (["+1", "-1", "-1"], [2, 3, 5])
    assert nd.read_new_rows(b"0 2:4\n", data).X.to_numpy().tolist() == [[0, 4, 0]]


@pytest.mark.parametrize(
    "raw",
    [saved(workbook(Data=ROWS)), pd.DataFrame({"a": [1]}).to_parquet(), gzip.compress(ARFF.encode())],
    ids=["xlsx", "parquet", "gzip"],
)
def test_a_cut_file_gives_a_message(raw):
    with pytest.raises(ValueError, match=r"cannot be read.*again"):
        nd.read_dataset(raw[: len(raw) // 2])


def test_paths_bytes_and_open_files(tmp_path):
    path = tmp_path / "my table.CSV"
    path.write_bytes(b"size,class\n1,a\n3,b\n4,b\n")
    with path.open("rb") as file:
        read = [nd.read_dataset(source) for source in (path, str(path), file, file)]
    read.append(nd.read_dataset(path.read_bytes(), name=path.name))
    assert [(data.name, data.y.tolist()) for data in read] == [("my table", ["a", "b", "b"])] * 5
    for absent in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(ValueError, match="Cannot open"):
            nd.read_dataset(absent)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(2**30 + 1)
    with pytest.raises(ValueError, match="limit of 1 GB"):
        nd.read_dataset(tmp_path / "large.csv")


def test_an_upload_has_one_exact_limit_and_a_path_may_hold_more():
    limits.check_upload(200_000_000)
    with pytest.raises(ValueError, match=r"200,000,000 bytes .* ndcore app FILE"):
        limits.check_upload(200_000_001)
    limits.check_file(298_000_000)


def test_small_files_that_unpack_to_a_lot(monkeypatch):
    corners = workbook(Data=ROWS)
    corners["Data"]["XFD1000000"] = 1
    for raw in (saved(corners), b"1 1:1 40000:1\n" * 4000):
        with pytest.raises(ValueError, match="limit of 1 GB"):
            nd.read_dataset(raw)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10**6)
    for raw in (
        gzip.compress(b"1,a\n" * 300_000),
        pd.DataFrame({"a": np.zeros(200_000)}).to_parquet(),
        pd.DataFrame({"a": ["x" * 1000] * 2000}).to_parquet(),
    ):
        with pytest.raises(ValueError, match="Unpacked"):
            nd.read_dataset(raw)


def test_too_many_columns_or_classes():
    for raw in (b"1," * 50_000 + b"a\n", b"1 1:1 2000000000:1\n"):
        with pytest.raises(ValueError, match="limit is 50,000"):
            nd.read_dataset(raw)
    rows = [f"{i / 7},c{i // 3}\n" for i in range(3003)]
    assert len(nd.read_dataset("".join(rows[:3000]).encode()).report.class_counts) == 1000
    with pytest.raises(ValueError, match="limit is 1,000 classes"):
        nd.read_dataset("".join(rows).encode())


def test_reading_text_imports_no_heavy_library():
    code = (
        "import sys, ndcore; ndcore.read_posteriors; ndcore.read_dataset(b'a,b\\n1,x\\n3,y\\n4,y');"
        "print({'sklearn', 'scipy', 'python_calamine', 'streamlit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "raw",
    [
        ARFF.replace("'a b'\n% Another", "'a b', {2.5}\n% Another").replace("2 4}", "2 4}, {3}"),
        ARFF.replace("1.5,2024-01-01,2,", "1.5\t2024-01-01\t2\t").replace("@attribute ", "@attribute\t"),
        ARFF.replace(",NA\n", ",NA % a comment\n").replace("{2, 4}", "{2, 4} % doors"),
        ARFF.replace("{2, 4}", "{" + ",".join(map(str, range(2, 1500))) + "} % many"),
        ARFF.replace("\n", "\r\n").replace("doors {", "doors{"),
    ],
    ids=["weights", "tabs", "comments", "many values", "no space"],
)
def test_arff_as_weka_allows_it(raw):
    data, clean = nd.read_dataset(raw.encode()), nd.read_dataset(ARFF.encode())
    assert data.X.equals(clean.X) and data.y.equals(clean.y)


def test_an_arff_name_stays_whole_and_a_faulty_row_is_named():
    assert "a real (cm)" in nd.read_dataset(ARFF.replace("the size", "a real (cm)").encode()).X
    for row in ("5%,2024-01-01,2,NA", "1,'open,2,NA", "{9 1}", "1,2"):
        with pytest.raises(ValueError, match="fault on line 13"):
            nd.read_dataset((ARFF + row).encode())


def test_parquet_with_ordered_whole_numbers():
    grade = pd.Categorical([10, 2, 1, 2], [1, 2, 10], ordered=True)
    data = nd.read_dataset(pd.DataFrame({"stars": grade[::-1], "class": grade}).to_parquet())
    for column in (data.y, data.X["stars"]):
        assert column.cat.ordered and list(column.cat.categories) == ["1", "2", "10"]


def test_libsvm_labels_with_and_without_a_plus_are_one_class():
    assert nd.read_dataset(b"+1 1:0.5\n1 1:0.7\n-1 1:0.1\n").report.class_counts == {"-1": 1, "+1": 2}


def zipped(**members):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def test_a_zip_of_one_table_is_read_and_other_archives_are_refused():
    text = b"size,class\n1.5,1\n2.5,2\n3.5,1\n"
    for content in (text, saved(workbook(Data=ROWS))):
        raw = zipped(**{"data/": "", "data/table": content, "__MACOSX/data/._table": "x"})
        assert nd.read_dataset(raw).y.tolist() == ["1", "2", "1"]
    with pytest.raises(ValueError, match="holds 'train', 'test'"):
        nd.read_dataset(zipped(train=text, test=text))
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w:gz") as archive:
        (member := tarfile.TarInfo("table.csv")).size = len(text)
        archive.addfile(member, io.BytesIO(text))
    with pytest.raises(ValueError, match="Unpack it"):
        nd.read_dataset(out.getvalue())


def test_a_frame_keeps_its_order_its_booleans_and_a_named_index():
    grade = pd.Categorical(["low", "high", "low"], ["low", "high"], ordered=True)
    frame = pd.DataFrame(
        {0: [1.234, None, 3], "mixed": [1, "2", None], "grade": grade, "ill": [True, False, True]}
    )
    data = nd.read_dataset(frame.set_axis(pd.Index([7, 7, 9], name="patient")), group="patient")
    np.testing.assert_array_equal(data.X[["0", "mixed"]], [[1.234, 1], [np.nan, 2], [3, np.nan]])
    assert (data.names, data.groups.tolist()) == (["False", "True"], ["7", "7", "9"])
    assert data.X["grade"].dtype == grade.dtype
