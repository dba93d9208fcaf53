"""Column kinds, the target, and what is left out."""

import inspect
import pickle
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.data.catalog import CATALOG
from ndcore.data.reading.dataset import build_dataset
from ndcore.data.reading.errors import Ambiguity, OptionError
from ndcore.data.reading.options import ReadOptions
from ndcore.data.reading.table import read_table

N = 60
SIZES = np.random.default_rng(0).normal(size=N).round(2)
SHUFFLED = np.random.default_rng(1).permutation(N)


def file_with(name=None, values=None, labels=("a", "b"), header=True):
    """A file sorted by class, with one more column in front."""
    columns = {} if name is None else {name: np.resize(values, N)}
    table = pd.DataFrame({**columns, "size": SIZES, "class": np.repeat(labels, N // len(labels))})
    return table.to_csv(index=False, header=header).encode()


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("Nr", np.arange(N) + 1, "a row number"),
        ("messung", np.arange(N) + 1, "a row number"),
        ("Unnamed: 0", np.arange(N) * 3, "an ID"),
        ("", SHUFFLED * 7, "a row number"),
        ("PatientID", SHUFFLED * 977, "an ID"),
        ("Sample code number", SHUFFLED * 977, "an ID"),
        ("specimen", [f"S-{i}" for i in range(N)], "an ID, or too many different values"),
        ("remarks", [f"seen on day {i}" for i in range(N)], "free text"),
        ("seen", pd.date_range("2024-01-01", periods=5).strftime("%d/%m/%Y"), "dates or times"),
        ("visit date", 45_000 + SHUFFLED, "dates or times"),
        ("site", ["north"], "the same in every row"),
        ("spare", [""], "empty"),
    ],
)
def test_columns_left_out_by_default(name, values, reason):
    data = nd.read_dataset(file_with(name, values))
    assert list(data.X) == ["size"]
    assert data.report.columns_left_out == {name or "column_0": reason}
    assert reason in data.report.messages()[0]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("area", SHUFFLED * 977),
        ("income", np.sort(SHUFFLED // 2) ** 2),
        ("age", np.arange(N) + 18),
        ("year", np.arange(N) + 1950),
        ("refractive index", 1.5 + SHUFFLED / 1e4),
        ("platelet number", SHUFFLED * 977),
        ("number of visits", SHUFFLED * 3),
        ("ward_id", [1, 2, 3]),
        ("acid", SHUFFLED * 3),
        ("flag", ["1", ""]),
    ],
)
def test_features_that_are_merely_distinct_or_sorted_stay(name, values):
    assert list(nd.read_dataset(file_with(name, values)).X) == [name, "size"]


def test_a_row_number_is_found_without_a_header_and_can_be_asked_for():
    raw = file_with("n", np.arange(N) + 1, header=False)
    assert list(nd.read_dataset(raw).X) == ["column_1"]
    assert list(nd.read_dataset(raw, features=[0, 1]).X) == ["column_0", "column_1"]


def test_gaps_and_bad_cells_leave_a_column_numeric():
    cells = ["1.5", "?", "NA", "", "14.6 9", "#DIV/0!", "inf", *map(str, SIZES[7:])]
    data = nd.read_dataset(file_with("dose", cells))
    np.testing.assert_array_equal(data.X["dose"], [1.5, *[np.nan] * 6, *SIZES[7:]])
    assert data.report.bad_cells.to_numpy().tolist() == [
        [6, "dose", "14.6 9"],
        [7, "dose", "#DIV/0!"],
        [8, "dose", "inf"],
    ]
    assert data.report.columns[0].missing == 6


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0", "1", "2", "0", "1", "3+"], ["0", "1", "2", "0", "1", "3+"]),
        (["None", "mild", "NA"], ["None", "mild", None]),
        (["NA", "EU"], ["NA", "EU"]),
        (["green", "green", "Green", "red"], ["green", "green", "green", "red"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["12%", "7.5%"], [0.12, 0.075]),
        ([f"{i}.5 kg" for i in range(20)], [i + 0.5 for i in range(20)]),
        (["1a", "2a"], ["1a", "2a"]),
    ],
)
def test_what_cells_are_read_as(cells, expected):
    read = nd.read_dataset(file_with("value", cells)).X["value"][: len(cells)]
    assert [None if pd.isna(value) else value for value in read] == expected


def test_a_kind_can_be_set():
    raw = file_with("zip", ["01234", "98000"])
    assert nd.read_dataset(raw, kinds={"zip": "words"}).X["zip"][:2].tolist() == ["01234", "98000"]
    assert nd.read_dataset(raw, kinds={"zip": "text"}).report.columns_left_out.keys() == {"zip"}


def test_repeated_names_stay_apart():
    data = nd.read_dataset(b"a,a,a (2),class\n1,5,7,x\n3,6,9,y\n4,8,2,y\n")
    assert data.X.to_dict("list") == {"a": [1, 3, 4], "a (3)": [5, 6, 8], "a (2)": [7, 9, 2]}


@pytest.mark.parametrize(
    "labels", [("None", "mild"), ("=1+1", "<b>x</b>"), ("007", "7"), ("true", "false"), ("+", "-")]
)
def test_labels_stay_as_typed(labels):
    assert nd.read_dataset(file_with(labels=labels)).report.class_counts == dict.fromkeys(labels, 30)


def test_numbered_classes_sort_as_numbers_and_na_is_no_number():
    data = nd.read_dataset(file_with(labels=("10", "2.0", "2", "1", "NA", "")))
    assert list(data.report.class_counts.items()) == [("1", 10), ("2", 20), ("10", 10)]
    assert data.report.rows_left_out["no label"].tolist() == list(range(42, 62))


@pytest.mark.parametrize(
    ("labels", "option", "counts"),
    [
        (("hid", "hId", "had"), "merge_case", {True: [20, 40], False: [20, 20, 20]}),
        (("NA", "mild", "severe"), "na_is_class", {True: [20, 20, 20], False: [20, 20]}),
    ],
)
def test_doubtful_labels_are_a_question(labels, option, counts):
    raw = file_with(labels=labels)
    with pytest.raises(Ambiguity, match=f"'{labels[0]}'.*{option}=True") as caught:
        nd.read_dataset(raw)
    error = pickle.loads(pickle.dumps(caught.value))
    reports = {value: nd.read_dataset(raw, **{error.option: value}).report for value in error.choices}
    assert {value: sorted(report.class_counts.values()) for value, report in reports.items()} == counts


def test_order_and_group():
    raw = file_with("patient", ["p1", "p2", "p3", ""], labels=("high", "low", "medium"))
    data = nd.read_dataset(raw, group="patient", order=["low", "medium", "high"])
    assert data.ordered and list(data.y.cat.categories) == ["low", "medium", "high"]
    assert data.groups[:4].tolist() == ["p1", "p2", "p3", "(line 5)"]
    assert list(data.X) == ["size"]
    with pytest.raises(OptionError, match="does not for 'medium'"):
        nd.read_dataset(raw, order=["low", "high"])


@pytest.mark.parametrize(
    ("raw", "target", "message"),
    [
        (file_with(), "size", "'size' holds measurements.*target='class'"),
        (file_with("price", SHUFFLED * 50), "price", "holds measurements"),
        (file_with("name", [f"n{i}" for i in range(N)]), "name", "too many for classes"),
        (file_with(labels=("a",)), None, "only one class, 'a'"),
        (file_with(), "klass", "no column 'klass'.*'size', 'class'"),
        (file_with(), 5, "no column 5"),
        (b"class,size,sex\na,1,m\nb,2,f\nb,4,f\n", None, "may be in the column 'class'"),
        (b"id,class\n1,a\n2,b\n3,a\n", None, "No column is left"),
        (b"class\na\nb\n", None, "only one column"),
        (b"size,class\n", None, "no rows"),
        (b"", None, "empty"),
        (b"\n ,\n", None, "empty"),
        (b"%PDF-1.7\n1 0 obj", None, "a PDF document, not a table"),
        (pickle.dumps([1, 2]), None, "pickle, not a table"),
        (b'[{"a": 1}]', None, "JSON, not a table"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_one_message_names_the_cause(raw, target, message):
    with pytest.raises(ValueError, match=message):
        nd.read_dataset(raw, target)


def test_one_table_serves_a_failed_and_then_a_good_target():
    table = read_table(file_with("ward", ["007", "B"]), name="wards.csv.gz")
    with pytest.raises(OptionError) as caught:
        build_dataset(table, ReadOptions(target="size"))
    assert list(caught.value.choices) == ["class", "ward"]
    assert table.preview(2).loc[2].tolist() == ["007", str(SIZES[0]), "a"]
    data = build_dataset(table, ReadOptions(target="ward"))
    assert (data.name, list(data.X)) == ("wards", ["size", "class"])


def test_options_are_the_keywords_and_can_be_hashed_and_written_out():
    keywords = {
        *inspect.signature(nd.read_dataset).parameters,
        *inspect.signature(nd.read_posteriors).parameters,
    }
    assert keywords - {"source", "name"} | {"probabilities"} == {field.name for field in fields(ReadOptions)}
    options = ReadOptions(features=["a"], order=[1, 2], kinds={"a": "words"}, header=0)
    assert {options} == {eval(repr(options)), ReadOptions(**options.keywords())}
    assert options.for_table() == ReadOptions(header=0)


@pytest.mark.parametrize("name", CATALOG)
def test_bundled_files_read_as_pandas_reads_them(name, pytestconfig):
    path = pytestconfig.rootpath / "ndcore" / "data" / "bundle" / f"{name}.csv.gz"
    expected = pd.read_csv(path, keep_default_na=False)
    data = nd.read_dataset(path, merge_case=False)
    assert data.y.tolist() == expected.pop("class").astype(str).tolist()
    if group := CATALOG[name].group:
        assert data.groups.tolist() == expected.pop(group).astype(str).tolist()
    expected = expected.loc[:, (expected != expected.iloc[0]).any()]
    assert list(data.X) == list(expected)
    numbers = expected.select_dtypes("number")
    np.testing.assert_allclose(data.X[numbers.columns].to_numpy(), numbers.to_numpy(), rtol=1e-14)
