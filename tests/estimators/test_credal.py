from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.utils.estimator_checks import check_estimator

import ndcore as nd


def fitted(class_counts, matching):
    """A classifier trained on a table with these counts of the category "yes"."""
    rows = [
        ["yes" if i < count else "no" for count in counts]
        for n, counts in zip(class_counts, matching, strict=True)
        for i in range(n)
    ]
    return nd.NaiveCredalClassifier().fit(rows, np.repeat(list("ABC"), class_counts))


def answer(model, row):
    return "".join(model.classes_[model.predict_set([row])[0]])


@pytest.mark.parametrize(
    ("class_counts", "matching", "expected"),
    [
        ((6, 5, 4), [(4, 3), (3, 3), (1, 1)], "AB"),
        pytest.param((6, 5, 4), [(4, 4), (3, 3), (1, 1)], "AB", id="a ratio of exactly 1"),
        pytest.param((1, 3, 4), [(1, 1, 1, 1), (0, 2, 3, 3), (0, 1, 1, 1)], "AB", id="least inside"),
        ((8, 1, 4), [(6, 6, 6), (1, 1, 1), (1, 1, 2)], "A"),
    ],
)
def test_worked_values(class_counts, matching, expected):
    assert answer(fitted(class_counts, matching), ["yes"] * len(matching[0])) == expected


def test_equals_the_ratio_on_a_grid_in_exact_arithmetic():
    def dominates(na, nb, aj, bj):
        grid = [Fraction(1, 10**12), *(Fraction(i, 40) for i in range(1, 41))]
        return all(
            ((nb + x) / (na + 1 - x)) ** (len(aj) - 1)
            * np.prod([a / (b + x) for a, b in zip(aj, bj, strict=True)])
            > 1 + Fraction(1, 10**9)
            for x in grid
        )

    rng, sizes = np.random.default_rng(0), set()
    for _ in range(150):
        n = rng.integers(1, 12, 3)
        matching = rng.integers(0, n[:, None] + 1, (3, rng.integers(1, 5)))
        matching[0], matching[1] = np.maximum(matching[0], 1), np.minimum(matching[1], n[1] - 1)
        n, matching = n.tolist(), matching.tolist()
        beaten = [any(dominates(n[a], n[b], matching[a], matching[b]) for a in range(3)) for b in range(3)]
        expected = "".join(label for label, lost in zip("ABC", beaten, strict=True) if not lost)
        assert answer(fitted(n, matching), ["yes"] * len(matching[0])) == expected
        sizes.add(len(expected))
    assert sizes == {1, 2, 3}


def test_a_feature_that_the_row_lacks_is_skipped():
    data = nd.load_dataset("glass")
    missing, fewer = data.X.assign(**{data.X.columns[2]: np.nan}), data.X.drop(columns=data.X.columns[2])
    np.testing.assert_array_equal(
        nd.NaiveCredalClassifier().fit(data.X, data.y).predict_set(missing),
        nd.NaiveCredalClassifier().fit(fewer, data.y).predict_set(fewer),
    )


def test_with_no_feature_a_class_must_lead_by_more_than_one_row():
    model = nd.NaiveCredalClassifier().fit(pd.DataFrame({"same": [1] * 12}), list("AAAAABBBBCCC"))
    assert answer(model, [1]) == "AB"


def test_a_polars_frame_in_any_order_gives_the_same_sets():
    data = nd.load_dataset("glass")
    model = nd.NaiveCredalClassifier().fit(pl.from_pandas(data.X[::-1]), data.y[::-1])
    expected = nd.NaiveCredalClassifier().fit(data.X, data.y).predict_set(data.X)
    np.testing.assert_array_equal(model.predict_set(pl.from_pandas(data.X.iloc[:, ::-1])), expected)


def test_passes_the_estimator_checks():
    results = check_estimator(nd.NaiveCredalClassifier(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40
