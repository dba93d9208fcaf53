"""Reading and standardising a table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info, threadpool_limits

import ndcore as nd
from ndcore.learners.columns import MAX_WORDS, Columns
from ndcore.learners.preprocessing import Standardiser, row_space
from ndcore.learners.threads import one_core


def test_numbers_are_filled_and_scaled_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    train, new = np.where(rng.random((2, 50, 4)) < 0.2, np.nan, rng.gamma(2, 30, (2, 50, 4)))
    imputer = SimpleImputer(strategy="median").fit(train)
    expected = StandardScaler().fit(imputer.transform(train)).transform(imputer.transform(new))
    features = Standardiser(train, np.zeros(4, dtype=int))(new)
    np.testing.assert_allclose(features[:, :4], expected, atol=1e-12)
    np.testing.assert_allclose(features[:, 4:], np.isnan(new) - np.isnan(train).mean(axis=0))


def test_ordered_words_are_ranks_however_the_new_table_holds_them():
    columns = Columns.learn(
        pd.DataFrame({"doors": pd.Categorical(["4", "2"], ["2", "4", "many"], ordered=True)})
    )
    np.testing.assert_array_equal(
        columns.read(pd.DataFrame({"doors": ["many", "2", "9"]})), [[2], [0], [np.nan]]
    )
    np.testing.assert_array_equal(columns.read(pd.DataFrame({"doors": [4.0, np.nan]})), [[1], [np.nan]])
    assert columns.levels.tolist() == [0]


def test_a_column_of_many_words_keeps_only_the_commonest():
    words = [f"w{i}" for i in range(500)] * 2 + ["common"] * 9
    columns = Columns.learn(pd.DataFrame({"words": words, "names": [f"n{i}" for i in range(len(words))]}))
    assert columns.levels.tolist() == [MAX_WORDS, 0]
    assert "common" in columns.words[0]


def test_a_list_of_mixed_rows_keeps_its_numbers():
    model = nd.make_learner().fit([[1, "a"], [2.5, "b"], [None, "a"], [np.inf, "b"]], [0, 1, 0, 1])
    assert model.columns_.levels.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("new", "message"),
    [({"a": [1.0]}, r"lacks columns .*\['b'\]"), ({"a": [1.0], "b": ["tall"]}, "'b' held numbers .* 'tall'")],
)
def test_a_new_table_that_does_not_match_is_explained(new, message):
    model = nd.make_learner().fit(pd.DataFrame({"a": [0, 1], "b": [1, 0]}), ["x", "y"])
    with pytest.raises(ValueError, match=message):
        model.predict(pd.DataFrame(new))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (["a", None, "b"], "Row 1 has no label"),
        (["a", "a", "a"], "one class"),
        ([0.1, 0.2, 0.3], "measurements"),
        (["a", "b"], "3 rows, but y has 2"),
    ],
)
def test_bad_labels_are_explained(y, message):
    with pytest.raises(ValueError, match=message):
        nd.make_learner().fit(np.eye(3), y)


@pytest.mark.parametrize("shape", [(30, 5), (5, 30)])
def test_the_row_space_keeps_inner_products(shape):
    features = np.random.default_rng(0).normal(size=shape)
    coordinates, _ = row_space(features)
    assert coordinates.shape == (shape[0], 5)
    np.testing.assert_allclose(coordinates @ coordinates.T, features @ features.T, atol=1e-10)


def test_overlapping_fits_restore_the_thread_count_when_the_last_ends():
    def blas_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before = blas_threads()
        first, second = one_core(), one_core()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        during = blas_threads()
        second.__exit__(None, None, None)
        assert during <= {1}
        assert blas_threads() == before
