"""What a correction changes, and what it leaves."""

import io

import numpy as np
import pandas as pd

import ndcore as nd
from ndcore.analysis.upload import File, Upload
from ndcore.posteriors.reading import sample_probabilities

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "patient_id": np.arange(60) // 3,
        "zip": RNG.choice([1234, 9800], 60),
        "height": RNG.normal(size=60).round(2),
        "site": RNG.choice(["N", "S"], 60),
        "grade": np.resize(["low", "mid", "high"], 60),
    }
)


def upload(raw):
    return Upload(File("mine", raw, "")).read()


def test_corrections_survive_a_change_of_target():
    first = (
        upload(TABLE.to_csv(index=False).encode()).with_role("height", "left out").with_kind("zip", "words")
    )
    first = first.with_role("patient_id", "left out").read(order=["low", "mid", "high"])
    other = first.with_role("site", "target")
    assert (list(other.result.X), other.result.groups, other.result.ordered) == (
        ["zip", "grade"],
        None,
        False,
    )
    assert other.result.X["zip"].dtype == "category"
    back = other.with_role("grade", "target")
    assert back.result.names == ["low", "mid", "high"] and list(back.result.X) == ["zip", "site"]
    assert list(nd.read_dataset(back.file.raw, **back.keywords).X) == ["zip", "site"]


def test_a_group_that_was_the_target_for_a_while_is_the_group_again():
    first = upload(TABLE.to_csv(index=False).encode()).with_role("site", "group")
    assert first.with_role("site", "target").with_role("grade", "target").result.groups.name == "site"


def test_nothing_carries_over_to_another_sheet():
    probabilities = pd.read_csv(io.BytesIO(sample_probabilities()))
    with pd.ExcelWriter(out := io.BytesIO()) as book:
        probabilities[:200].to_excel(book, sheet_name="test", startrow=2, index=False)
        probabilities[200:].to_excel(book, sheet_name="train", index=False)
        TABLE.to_excel(book, sheet_name="table", index=False)
    test = Upload(File("mine", out.getvalue(), ""), held_out="unseen").read(sheet="test").read(header=3)
    train = test.read(sheet="train")
    assert (test.held_out, train.held_out) == ("unseen", None)
    assert (train.table.dialect.header, len(train.result.y)) == (1, len(probabilities) - 200)
    assert (train.read(sheet="test").held_out, train.read(sheet="test").options.header) == ("unseen", 3)
    assert isinstance(test.read(sheet="table").result, nd.Dataset)


def test_columns_of_probabilities_swap_their_classes():
    first = upload(sample_probabilities())
    swapped = first.with_role("prob_bus", "probability", "van")
    np.testing.assert_allclose(swapped.result.proba, first.result.proba[:, [3, 1, 2, 0]])
    again = nd.read_posteriors(swapped.file.raw, **swapped.read(probabilities=True).keywords)
    np.testing.assert_allclose(again.proba, swapped.result.proba)


def test_a_score_can_be_given_to_the_guess_or_to_one_class():
    first = upload(b"actual,predicted,probability\na,a,0.9\nb,b,0.8\na,b,0.6\n")
    assert first.result.proba[:, 0].round(6).tolist() == [0.9, 0.2, 0.4]
    plain = first.with_role("probability", "probability", "a")
    assert plain.result.proba[:, 0].tolist() == [0.9, 0.8, 0.6]
    assert plain.with_role("predicted", "guess").result.proba[:, 0].round(6).tolist() == [0.9, 0.2, 0.4]
