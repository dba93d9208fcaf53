import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from ndcore import Dataset, load_dataset
from ndcore.data.catalog import CATALOG
from ndcore.data.labels import encode_labels
from ndcore.data.plane import discriminant_plane, fit_plane
from ndcore.data.points import table_points
from ndcore.data.samples import first_of_each, held_out_rows, shuffled_rows
from ndcore.data.views import closest_classes, encoded_view, plane_view, two_classes


def messy():
    return pd.DataFrame(
        {
            "weight": [1.5, np.nan, 2.5, 4.0, np.inf, 3.1],
            "colour": ["red", "blue", None, "red", "green", "red"],
            "size": pd.Categorical(["low", "high", "mid", "low", None, "high"], ["low", "mid", "high"], True),
            "count": pd.array([1, None, 3, 4, 5, 6], dtype="Int64"),
            "flag": [True, False, True, True, False, False],
            "same": 0.1,
            "empty": np.nan,
            "no words": pd.array([None] * 6, dtype="str"),
        },
        index=[5, 5, 3, 2, 9, 0],
    )


def test_two_classes_come_in_the_order_asked():
    wine = load_dataset("wine_quality")
    pair = two_classes(wine, positive="5", negative=7)
    assert encode_labels(pair.y)[0].tolist() == [7, 5]
    assert pair.X.equals(wine.X[wine.y.isin([5, 7])])
    assert pair.y.tolist() == wine.y[wine.y.isin([5, 7])].tolist()


def test_one_against_the_rest():
    wine = load_dataset("wine_quality")
    classes, codes = encode_labels(two_classes(wine, 6).y)
    assert classes.tolist() == ["not 6", "6"]
    np.testing.assert_array_equal(codes, wine.y == 6)


def test_the_rest_of_two_classes_keeps_its_name():
    data = Dataset(messy(), pd.Series(list("abbaab"), messy().index))
    assert encode_labels(two_classes(data, "a").y)[0].tolist() == ["b", "a"]
    with pytest.raises(ValueError, match="Choose from: a, b"):
        two_classes(data, "c")
    with pytest.raises(ValueError, match="two different"):
        two_classes(data, "a", "a")


@pytest.mark.parametrize("shape", [(200, 6), (30, 20_000), (1100, 1050)])
def test_components_equal_scikit_learns(shape):
    rng = np.random.default_rng(0)
    values = rng.standard_normal((shape[0], 2)) * [3, 1] @ rng.standard_normal((2, shape[1]))
    X = pd.DataFrame(values + rng.standard_normal(shape))
    plane, peer = fit_plane(X), PCA(2, svd_solver="arpack", random_state=0)
    np.testing.assert_allclose(
        plane.transform(X), peer.fit_transform(StandardScaler().fit_transform(X)), atol=1e-6
    )
    np.testing.assert_allclose(plane.explained, peer.explained_variance_ratio_)


def test_a_long_table_is_fitted_on_a_sample_and_mapped_whole():
    rng = np.random.default_rng(0)
    hidden = np.sort(rng.standard_normal(500_000))
    X = pd.DataFrame({"a": hidden + 0.1 * rng.standard_normal(len(hidden)), "b": hidden})
    X["word"] = pd.Categorical.from_codes((hidden > 0).astype(int), ["no", "yes"])
    assert abs(np.corrcoef(fit_plane(X).transform(X)[:, 0], hidden)[0, 1]) > 0.95


def test_two_features_keep_their_values_and_fill_missing_values():
    plane = fit_plane(messy(), ["weight", "size"])
    assert plane.transform(messy()).tolist() == [[1.5, 0], [2.5, 2], [2.5, 1], [4, 0], [2.5, 1], [3.1, 2]]
    assert (plane.axes, plane.ticks) == (("weight", "size"), (None, ("low", "mid", "high")))
    words = fit_plane(messy(), ["colour", "flag"])
    assert words.transform(messy().assign(colour="pink"))[0].tolist() == [2, 1]


def test_constant_and_empty_columns_leave_the_components_alone():
    X = messy()
    useful = X.drop(columns=["same", "empty", "no words"])
    np.testing.assert_allclose(fit_plane(X).transform(X), fit_plane(useful).transform(useful), atol=1e-12)
    assert fit_plane(X[["weight", "same"]]).explained == pytest.approx((1, 0))
    assert fit_plane(X[["weight"]]).explained == pytest.approx((1, 0))


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (["weight"], "two different"),
        (["weight", "age"], "no feature named 'age'"),
        (["weight", "empty"], "no values"),
    ],
)
def test_bad_features(features, message):
    with pytest.raises(ValueError, match=message):
        fit_plane(messy(), features)


def test_a_column_of_names_leaves_the_components_alone():
    X = load_dataset("iris").X
    named = X.assign(name=[f"flower {row}" for row in range(150)])
    np.testing.assert_allclose(fit_plane(named).transform(named), fit_plane(X).transform(X))


def test_nothing_to_map():
    with pytest.raises(ValueError, match="constant"):
        fit_plane(messy()[["same", "empty"]])


@pytest.mark.parametrize("columns", [None, [0, 1]])
def test_held_out_rows_do_not_shape_the_plane(columns):
    iris = load_dataset("iris")
    X = iris.X.mask(np.random.default_rng(0).random(iris.X.shape) < 0.1)
    features = columns and list(X.columns[columns])
    data = Dataset(X, iris.y)
    view, training = plane_view(data, features), X[~held_out_rows(data)]
    np.testing.assert_allclose(view.plane.transform(X), fit_plane(training, features).transform(X))
    assert np.bincount(view.y_test).tolist() == [15, 15, 15]


@pytest.mark.parametrize("name", CATALOG)
def test_every_bundled_set_has_a_plane(name):
    data = load_dataset(name)
    view = plane_view(data)
    assert np.isfinite(view.X_test).all() and view.X_train.std(axis=0).min() > 0
    assert len(np.unique(view.y_train)) == data.y.nunique()
    assert 0.2 < len(view.y_test) / len(data.y) < 0.4


def test_groups_stay_together_and_every_class_trains():
    groups = pd.Series(np.arange(100) // 10)
    data = Dataset(pd.DataFrame({"x": range(100)}), pd.Series([0] * 90 + [1] * 10), groups)
    for seed in range(5):
        held = held_out_rows(data, seed=seed)
        assert not set(groups[held]) & set(groups[~held])
        assert held.sum() == 30 and not held[90:].any()
    with pytest.raises(ValueError, match="No group can be held out"):
        held_out_rows(Dataset(data.X, data.y, data.y))


@pytest.mark.parametrize("name", ["zoo", "contraceptive", "wine_quality", "srbct"])
def test_the_order_of_rows_and_columns_changes_no_map(name):
    data = load_dataset(name)
    rows = np.random.default_rng(0).permutation(len(data.y))
    shuffled = Dataset(data.X.iloc[rows, ::-1], data.y.iloc[rows])
    for features in (None, list(data.X.columns[[2, 0]])):
        one, other = (table_points(table, features, seed=0) for table in (data, shuffled))
        for part in ("X_train", "y_train", "X_test", "y_test"):
            np.testing.assert_array_equal(getattr(one, part), getattr(other, part))
    one, other = (closest_classes(table.X, encode_labels(table.y)[1]) for table in (data, shuffled))
    assert one == other


def test_a_shuffle_scatters_equal_rows_and_one_more_row_moves_no_other():
    X = np.repeat(np.arange(20.0).reshape(10, 2), 100, axis=0)
    order = shuffled_rows(X)
    assert len(np.unique(X[order[:100]], axis=0)) == 10
    assert not np.array_equal(order, shuffled_rows(X, seed=1))
    longer = shuffled_rows(np.vstack([X, [7.5, 3.5]]))
    np.testing.assert_array_equal(longer[longer < 1000], order)


def test_a_sample_keeps_a_rare_class_whole():
    codes = np.repeat([0, 1], [990, 10])
    rows = first_of_each(codes, 100)
    assert len(set(rows)) == 100 and codes[rows].sum() == 10


@pytest.mark.parametrize("name", ["vehicle", "breast_cancer"])
def test_the_discriminant_plane_holds_fishers_first_axis(name):
    data = load_dataset(name)
    view, rows = plane_view(data, discriminant=True), encoded_view(data)
    peer = LinearDiscriminantAnalysis(solver="eigen", shrinkage="auto").fit(rows.X_train, rows.y_train)
    axis, ours = peer.transform(rows.X_test)[:, 0], view.X_test[:, : len(view.classes) - 1]
    assert LinearRegression().fit(ours, axis).score(ours, axis) > 0.95


def test_discriminant_axes_see_no_held_out_row():
    data = load_dataset("iris")
    held, plane = held_out_rows(data), plane_view(data, discriminant=True).plane
    alone = discriminant_plane(data.X[~held], np.unique(data.y[~held], return_inverse=True)[1])
    np.testing.assert_allclose(plane.transform(data.X), alone.transform(data.X), atol=1e-8)


@pytest.mark.parametrize("width", [1, 2, 500])
@pytest.mark.parametrize("labels", ["aaab", "aabbc", "ab" * 20])
def test_any_small_table_has_discriminant_axes(width, labels):
    X = pd.DataFrame(np.random.default_rng(0).integers(9, size=(len(labels), width)))
    view = plane_view(Dataset(X, pd.Series(list(labels))), discriminant=True)
    assert view.X_train.shape[1] == 2
    assert np.isfinite(view.X_train).all() and np.isfinite(view.X_test).all()
