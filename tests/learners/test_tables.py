"""Reading and standardising a table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_info, threadpool_limits

import ndcore as nd
from ndcore.data.columns import MAX_CATEGORIES, fit_columns
from ndcore.data.encoder import fit_encoder
from ndcore.learners.linear import row_space
from ndcore.learners.threads import one_core


def test_numbers_are_filled_and_scaled_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    train, new = np.where(rng.random((2, 50, 4)) < 0.2, np.nan, rng.gamma(2, 30, (2, 50, 4)))
    imputer = SimpleImputer(strategy="median").fit(train)
    expected = StandardScaler().fit(imputer.transform(train)).transform(imputer.transform(new))
    features = fit_encoder(fit_columns(train), train).encode(new)
    np.testing.assert_allclose(features[:, :4], expected, atol=1e-12)
    np.testing.assert_allclose(features[:, 4:], np.isnan(new) - np.isnan(train).mean(axis=0))


def test_ordered_categories_are_ranks_however_the_new_table_holds_them():
    columns = fit_columns(
        pd.DataFrame({"doors": pd.Categorical(["4", "2"], ["2", "4", "many"], ordered=True)})
    )
    np.testing.assert_array_equal(
        columns.read(pd.DataFrame({"doors": ["many", "2", "9"]})), [[2], [0], [np.nan]]
    )
    np.testing.assert_array_equal(columns.read(pd.DataFrame({"doors": [4.0, np.nan]})), [[1], [np.nan]])
    assert columns.levels.tolist() == [0]


def test_a_column_of_many_categories_keeps_only_the_commonest():
    words = [f"w{i}" for i in range(500)] * 2 + ["common"] * 9
    columns = fit_columns(pd.DataFrame({"words": words, "names": [f"n{i}" for i in range(len(words))]}))
    assert columns.levels.tolist() == [0, MAX_CATEGORIES]
    assert "common" in columns.categories[1]


@pytest.mark.parametrize("names", [["size", "colour", "shape"], ["colour"], ["size"], ["same"]])
def test_sparse_features_are_the_dense_ones_but_for_centring(names):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"size": rng.normal(size=200), "colour": rng.choice(list("rgb"), 200), "same": 1})
    X = X.assign(shape=rng.integers(30, size=200).astype(str))[names]
    X = X.mask((rng.random(X.shape) < 0.1) & (X.columns != "same"))
    columns = fit_columns(X[:100])
    encoder, values = fit_encoder(columns, columns.read(X[:100])), columns.read(X)
    dense, sparse = encoder.encode(values), encoder.encode(values, sparse=True)
    np.testing.assert_allclose(sparse.toarray() - sparse[:100].mean(axis=0), dense, atol=1e-12)
    assert sparse.nnz <= 200 * (len(names) + 1)


def test_indicators_are_scikit_learns():
    X = nd.load_dataset("car").X.astype(str)
    columns = fit_columns(X)
    features = fit_encoder(columns, columns.read(X)).encode(columns.read(X), sparse=True)
    np.testing.assert_array_equal(features.toarray(), OneHotEncoder().fit_transform(X[sorted(X)]).toarray())


def test_an_array_is_matched_by_its_position_in_the_training_frame():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 12)))
    named = X.set_axis(list("lkjihgfedcba"), axis=1)
    np.testing.assert_array_equal(fit_columns(named).read(X.to_numpy()), X.iloc[:, ::-1])
    np.testing.assert_array_equal(fit_columns(X).read(X.iloc[:, ::-1]), X)
    np.testing.assert_array_equal(fit_columns(X.to_numpy()).read(named), X)


def test_columns_that_share_a_name_must_stay_where_they_were():
    X = pd.DataFrame([[1, 2, 3]], columns=["b", "a", "b"])
    assert fit_columns(X).read(X).tolist() == [[2, 1, 3]]
    for trained, new in [(X, X.iloc[:, [1, 0, 2]]), (X.iloc[:, :2], X)]:
        with pytest.raises(ValueError, match="share a name"):
            fit_columns(trained).read(new)


def test_a_list_of_mixed_rows_keeps_its_numbers():
    model = nd.make_learner().fit([[1, "a"], [2.5, "b"], [None, "a"], [np.inf, "b"]], [0, 1, 0, 1])
    assert model.encoder_.columns.levels.tolist() == [0, 2]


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
