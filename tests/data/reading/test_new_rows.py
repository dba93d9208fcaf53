"""New rows are read as the training file was."""

import numpy as np
import pytest

import ndcore as nd
from ndcore.data.reading.errors import Ambiguity

DATA = nd.read_dataset(b"id,size,ward,class\n1,1.5,007,a\n2,2.5,East,b\n3,3.5,West,a\n4,0.5,East,b\n")
UNNAMED = nd.read_dataset(b"a,1.5,red\nb,2.5,green\na,3.5,red\nb,0.5,green\n", target=0)


def test_columns_match_by_name_and_the_others_come_through_as_typed():
    new = nd.read_new_rows(b"Export\nWard;ref;SIZE;class\n007;007;1,5;\neast;1.10;?;b\n12;;oops;NA\n", DATA)
    np.testing.assert_array_equal(new.X["size"], [1.5, np.nan, np.nan])
    assert new.X["ward"].tolist() == ["007", "East", "12"]
    assert new.carried.to_dict("list") == {"ref": ["007", "1.10", ""], "class": ["", "b", "NA"]}
    assert new.lines.tolist() == [3, 4, 5]
    assert new.unseen == {"ward": ("12",)}
    assert new.bad_cells.to_numpy().tolist() == [[5, "SIZE", "oops"]]
    assert new.messages()[3:] == ["1 row with no answer, first on line 5."]


@pytest.mark.parametrize(
    ("row", "size", "ward"),
    [("2,007", 2, "007"), ("2,7", 2, "007"), ("n/a,East", np.nan, "East"), ("big,North", np.nan, "North")],
)
def test_one_row(row, size, ward):
    new = nd.read_new_rows(f"size,ward\n{row}".encode(), DATA)
    np.testing.assert_array_equal(new.X["size"], [size])
    assert new.X["ward"].tolist() == [ward]


def test_rows_with_little_in_them_are_kept():
    new = nd.read_new_rows(b"id,size,ward\nA1,,\nA2,2,East\n\nA3,,\nA4,?,?\n", DATA)
    assert new.carried["id"].tolist() == ["A1", "A2", "A3", "A4"]
    assert new.skipped["empty"].tolist() == [4]


def test_a_missing_column_is_named():
    with pytest.raises(ValueError, match=r"lack 1 column.*'ward'"):
        nd.read_new_rows(b"id,size\n1,2\n", DATA)


def test_a_doubtful_number_is_read_as_in_training_or_asked_about():
    commas = nd.read_dataset(b"size;ward;class\n1,5;x;a\n2,5;y;b\n3;y;b\n")
    assert nd.read_new_rows(b"size;ward\n1,234;x\n", commas).X["size"][0] == 1.234
    assert nd.read_new_rows(b'size,ward\n"1,234",East\n', DATA).X["size"][0] == 1234
    with pytest.raises(Ambiguity, match="1,234"):
        nd.read_new_rows(b"size;ward\n1,234;East\n", DATA)


def test_one_column():
    data = nd.read_dataset(b"the size;class\n1,5;a\n2,5;b\n3;b\n")
    assert nd.read_new_rows(b"the size\n1,25\n3,5\n", data).X["the size"].tolist() == [1.25, 3.5]


def test_another_unit_is_refused():
    data = nd.read_dataset(
        ("weight,class\n" + "".join(f"{i} kg,{'ab'[i % 2]}\n" for i in range(20))).encode()
    )
    assert nd.read_new_rows(b"weight\n3 kg\n", data).X["weight"][0] == 3
    with pytest.raises(ValueError, match=r"'lb'.*'kg'"):
        nd.read_new_rows(b"weight\n3 lb\n", data)


@pytest.mark.parametrize(
    "text", ["4.5,blue", "a,4.5,blue", ",4.5,blue", "?,4.5,blue,", "column_2,column_1\nblue,4.5"]
)
def test_files_without_names_match_by_position(text):
    assert nd.read_new_rows(text.encode(), UNNAMED).X.to_numpy().tolist() == [[4.5, "blue"]]


def test_names_on_one_side_only_are_refused():
    with pytest.raises(ValueError, match="no column names"):
        nd.read_new_rows(b"1.5,East\n2.5,East\n", DATA)
    with pytest.raises(ValueError, match="4 columns and no names"):
        nd.read_new_rows(b"1,2,3,4\n", UNNAMED)


def test_a_model_predicts_the_same_for_its_own_rows_read_again():
    data = nd.load_dataset("car")
    model = nd.make_learner("logistic").fit(data.X, data.y)
    new = nd.read_new_rows(data.X.iloc[::50, ::-1].to_csv(index=False).encode(), data)
    np.testing.assert_allclose(model.predict_proba(new.X), model.predict_proba(data.X.iloc[::50]))
