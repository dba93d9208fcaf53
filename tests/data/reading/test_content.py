"""Roles that a column's or a row's content decides, whatever it is called."""

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.analysis.account import say_reading
from ndcore.data.reading.errors import Ambiguity

N = 60
RNG = np.random.default_rng(0)
KIND = np.repeat(["ash", "elm", "oak"], N // 3)
TREES = pd.DataFrame({"age": RNG.integers(20, 80, N), "girth": RNG.normal(12, 3, N).round(1), "kind": KIND})


def csv(table=TREES, **front):
    return pd.DataFrame({**front, **table}).to_csv(index=False).encode()


@pytest.mark.parametrize(
    "values",
    [
        100_000 + RNG.integers(1, 900, N).cumsum(),
        (100_000 + RNG.integers(1, 900, N).cumsum())[::-1],
        (100_000 + RNG.integers(1, 900, N).cumsum())[[1, 0, *range(2, N - 1), N - 2]],
        np.concatenate([np.arange(100, 140, 2), np.arange(3, 43, 2), np.arange(51, 91, 2)]),
    ],
    ids=["a lab number", "newest first", "a swap and a repeat", "row names sorted by class"],
)
def test_numbers_in_the_files_order_are_learned_from_only_after_a_yes(values):
    raw = csv(Auftrag=values)
    assert list(nd.read_dataset(raw).X) == ["age", "girth"]
    assert list(nd.read_dataset(raw, roles={"Auftrag": "feature"}).X) == ["Auftrag", "age", "girth"]
    new = b"girth,age,Auftrag\n12,50,900001\n"
    for roles in (None, {"Auftrag": "feature"}):
        assert nd.analyse(nd.read_dataset(raw, roles=roles)).predict(new)["Auftrag"].tolist() == [900001]


def test_row_names_of_a_short_file_with_its_classes_swapped_need_no_question():
    numbers = np.concatenate([np.arange(60, 90, 2), np.arange(3, 33, 2)])
    assert list(nd.read_dataset(csv(TREES[5:35].reset_index(drop=True), Zeile=numbers)).X) == ["age", "girth"]


def test_a_measurement_that_the_file_is_sorted_by_is_a_question():
    raw = csv(income=np.sort(RNG.lognormal(10, 1, N).astype(int)))
    with pytest.raises(Ambiguity, match="'income'") as caught:
        nd.read_dataset(raw)
    assert ["income" in nd.read_dataset(raw, roles=way).X for way in caught.value.choices] == [True, False]


@pytest.mark.parametrize(
    "copy",
    [
        {"latin": pd.Series(KIND).map({"ash": "Fraxinus", "elm": "Ulmus", "oak": "Quercus"})},
        {"typo": np.where(np.arange(N) == 7, "ELM", np.char.upper(KIND))},
        {"sort": np.repeat([7, 2, 5], N // 3)},
        {"partly": pd.Series(np.char.upper(KIND)).where(np.arange(N) % 5 > 0)},
        {f"is_{name}": (name == KIND).astype(int) for name in ("ash", "elm", "oak")},
    ],
    ids=lambda copy: next(iter(copy)),
)
def test_a_copy_of_the_label_is_learned_from_only_after_a_yes(copy):
    assert nd.read_dataset(csv(**copy)).report.columns_left_out == dict.fromkeys(
        copy, "a copy of the true class"
    )
    assert list(nd.read_dataset(csv(**copy), features=list(copy)).X) == list(copy)


def test_a_feature_that_marks_one_class_or_is_merely_strong_stays():
    strong = np.where(np.arange(N) % 10, KIND, "elm")
    assert list(nd.read_dataset(csv(acorns=KIND == "oak", looks=strong)).X) == [
        "acorns",
        "looks",
        "age",
        "girth",
    ]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("patient_id", np.arange(N) // 3),
        ("Subject", RNG.permutation(np.arange(N) // 4)),
        ("individual", np.arange(N) * 2 // 5 + 1),
        ("Parzelle", [f"P-{i // 3:03}" for i in range(N)]),
        ("Lab no", np.tile(100_003 + 977 * np.arange(20), 3)),
    ],
)
def test_an_id_that_repeats_is_the_group(name, values):
    raw = csv(**{name: values})
    data = nd.read_dataset(raw)
    assert data.groups.tolist() == list(map(str, values)) and list(data.X) == ["age", "girth"]
    post = nd.analyse(data).post
    assert pd.Series(post.fold).groupby(np.asarray(values)[post.row]).nunique().eq(1).all()
    assert nd.read_dataset(raw, roles={name: "left out"}).groups is None
    assert nd.read_dataset(raw, features=["age"]).groups is not None


def test_scattered_codes_are_a_question_and_a_few_categories_with_digits_are_not():
    raw = csv(Parzelle=[f"P-{i % 20:03}" for i in range(N)])
    with pytest.raises(Ambiguity) as caught:
        nd.read_dataset(raw)
    assert [nd.read_dataset(raw, roles=way).groups is None for way in caught.value.choices] == [False, True]
    assert "aircraft" in nd.read_dataset(csv(aircraft=[f"A3{i % 10}0" for i in range(N)])).X


def test_finer_classes_and_a_models_guess_are_not_learned_from():
    finer, guess = np.char.add(KIND, np.resize(["x", "y"], N)), np.where(np.arange(N) % 4, KIND, "elm")
    assert list(nd.read_dataset(csv(variety=finer, predicted=guess)).X) == ["age", "girth"]


def test_subtotals_are_no_classes():
    parts = [
        pd.concat([rows, rows.sum().to_frame().T.assign(kind=f"{kind} Total")])
        for kind, rows in TREES.groupby("kind")
    ]
    total = TREES.sum().to_frame().T.assign(kind="Grand Total")
    assert nd.read_dataset(csv(pd.concat([*parts, total], ignore_index=True))).y.tolist() == list(KIND)


def test_of_two_ids_that_repeat_the_coarser_is_the_group_and_a_category_is_none():
    assert (
        nd.read_dataset(csv(sample_id=np.arange(N) // 2, patient_id=np.arange(N) // 6)).groups.nunique() == 10
    )
    assert (
        nd.read_dataset(
            csv(student=np.resize(["yes", "no"], N), salary=np.arange(N) % 15 * 1000 + 70_000)
        ).groups
        is None
    )


@pytest.mark.parametrize(
    "above",
    [
        ["d\td\td", "\t\tclass"],
        ["\tResponse\tResponse"],
        ["Shade?\tWhich shape?\tIs it ripe?", "{q1}\t{q2}\t{q3}"],
    ],
)
def test_further_header_lines_are_no_cases(above):
    rows = [
        f"{('pale', 'dark')[i % 3 % 2]}\t{('round', 'long')[i % 5 % 2]}\t{('no', 'yes')[i % 2]}"
        for i in range(24)
    ]
    data = nd.read_dataset("\n".join(["shade\tshape\tripe", *above, *rows]).encode())
    assert data.report.class_counts == {"no": 12, "yes": 12}
    assert list(data.X["shape"].cat.categories) == ["long", "round"]


@pytest.mark.parametrize(
    "below",
    [
        {"Average": TREES[["age", "girth"]].mean().round(1)},
        {"Yhteensä": TREES[["age", "girth"]].sum().round(1)},
        {name: TREES[["age", "girth"]].agg(name).round(2) for name in ("mean", "std", "min", "max")},
    ],
    ids=lambda below: next(iter(below)),
)
def test_closing_summaries_are_no_cases(below):
    lines = [f"{name},{row.age},{row.girth}\n" for name, row in below.items()]
    data = nd.read_dataset(csv(TREES[["kind", "age", "girth"]]) + "".join(lines).encode(), "kind")
    assert data.names == ["ash", "elm", "oak"]
    assert data.report.rows_left_out["a header or summary"].tolist() == list(range(N + 2, N + 2 + len(below)))


def test_a_rare_class_at_either_end_is_a_class():
    head, *rows = csv().splitlines(keepends=True)
    assert nd.read_dataset(b"".join([head, b"33,9.1,alder\n", *rows, b"71,,yew\n"])).names[::4] == [
        "alder",
        "yew",
    ]


def test_a_codebook_is_refused():
    with pytest.raises(ValueError, match="no class has two rows"):
        nd.read_dataset(b"Variable,Type,Meaning\nAge,number,Years\nSize,number,In mm\nSite,category,Clinic\n")


def test_the_default_target_is_named_with_its_classes():
    said = say_reading(nd.read_dataset(csv(plot=np.resize(["N", "S"], N)).replace(b"kind", b"plant")))
    assert (
        said[1]
        == "The true class is the column 'plant', which has 3 classes: 'ash' (20), 'elm' (20), 'oak' (20)."
    )


@pytest.mark.parametrize(
    "last", [{"checks": np.arange(N) % 7}, {"comment": np.resize(["NA", "NA", "odd"], N)}]
)
def test_a_last_column_that_is_a_count_or_mostly_empty_is_a_question(last):
    with pytest.raises(Ambiguity) as caught:
        nd.read_dataset(csv({**TREES[["kind", "girth"]], **last}))
    assert list(caught.value.choices) == ["kind", *last]


def test_spreadsheet_errors_are_no_label_and_single_quotes_no_part_of_one():
    data = nd.read_dataset(b"size,class\n1.5,'a'\n2.5,#VALUE!\n3.5,'b c'\n4.5,#REF!\n0.5,a\n")
    assert data.y.tolist() == ["a", "b c", "a"]
    assert data.report.rows_left_out["no label"].tolist() == [3, 5]


def test_day_numbers_under_any_name_are_shown_as_possible_dates():
    report = nd.read_dataset(csv(Aufnahme=45_000 + RNG.integers(0, 700, N))).report
    assert "possibly dates" in report.messages()[0] and "'Aufnahme'" in report.messages()[0]


def test_a_column_with_and_without_percent_signs_is_a_question():
    raw = b"share,class\n46%,a\n25,b\n0,a\n"
    with pytest.raises(Ambiguity, match=r"'25'.*line 3.*percent=True \(it is 25%\)"):
        nd.read_dataset(raw)
    assert nd.read_dataset(raw, percent=True).X["share"].tolist() == [0.46, 0.25, 0]
