import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import estimator_checks_generator

from ndcore import RepairedClassifier, UncertaintyRegions, load_dataset, make_toy
from ndcore.data.toys import TOYS
from ndcore.data.views import two_classes
from ndcore.regions.families import FAMILIES, MAX_CAPACITY

every_family = pytest.mark.parametrize("family", FAMILIES)
PLANE = np.random.default_rng(0).uniform(-4, 4, (500, 2))


def toy(name="moons", size=200, **knobs):
    data = make_toy(name, size, **knobs)
    return data.X.to_numpy(), (data.y == "B").to_numpy().astype(int)


def intruders(model, X, y):
    """How many points of the other class each side holds."""
    claimed = model.side_scores(X) > 0
    return [int(claimed[y != side, side].sum()) for side in (0, 1)]


@pytest.mark.parametrize(
    "estimator",
    [
        UncertaintyRegions(),
        UncertaintyRegions("halfplane"),
        UncertaintyRegions(tolerance=None, capacity=2),
        UncertaintyRegions("polynomial", tolerance=1, capacity=2),
        UncertaintyRegions("mlp", capacity=2),
        RepairedClassifier(LogisticRegression(), UncertaintyRegions(capacity=2), prune=True),
    ],
    ids=["rbf", "halfplane", "error alone", "polynomial", "mlp", "repaired"],
)
def test_scikit_learn_checks(estimator):
    for instance, check in estimator_checks_generator(estimator):
        # That one check runs only in a process started with SciPy's array API switched on.
        if "check_array_api_input" not in repr(check):
            check(instance)


@every_family
@pytest.mark.parametrize("name", TOYS)
def test_no_training_point_is_in_the_other_region(family, name):
    X, y = toy(name, 120)
    for points, capacity in ((X, 3), (X.round(0), MAX_CAPACITY)):
        model = UncertaintyRegions(family, capacity=capacity).fit(points, y)
        assert intruders(model, points, y) == [0, 0]
        # Alone, a row's score is summed in another order.
        scores = model.side_scores(points)
        for side in (0, 1):
            nearest = np.flatnonzero(y != side)[scores[y != side, side].argmax()]
            assert model.side_scores(points[[nearest]])[0, side] <= 0


@every_family
def test_rows_beyond_the_fitted_sample_are_kept_out_too(family):
    X, y = toy(size=20_000, noise=0.2)
    model = UncertaintyRegions(family, capacity=4).fit(X, y)
    assert intruders(model, X, y) == [0, 0]
    assert (model.predict_region(X) != 0).mean() > 0.2


@every_family
@pytest.mark.parametrize("name", ["breast_cancer", "srbct"])
def test_many_features(family, name):
    data = load_dataset(name)
    data = two_classes(data, data.y.iloc[0])
    model = UncertaintyRegions(family, capacity=1).fit(data.X, data.y)
    assert intruders(model, data.X, np.unique(data.y, return_inverse=True)[1]) == [0, 0]
    assert (model.predict_region(data.X) != 0).mean() > 0.7


@every_family
def test_tolerance_keeps_one_wrong_label_from_erasing_a_region(family):
    X, y = toy("gaussians", noise=0.4)
    X, y = np.vstack([X, [-0.8, -0.6]]), np.append(y, 1)
    strict, tolerant = (UncertaintyRegions(family, m, capacity=1, error=None).fit(X, y) for m in (0, 1))
    assert (strict.predict_region(X[y == 0]) == -1).mean() < 0.7
    assert (tolerant.predict_region(X[y == 0]) == -1).mean() > 0.85
    assert intruders(tolerant, X, y) == [1, 1]


@every_family
def test_a_chosen_capacity_can_be_reused_and_pickled(family):
    X, y = toy()
    model = UncertaintyRegions(family).fit(X, y)
    again = pickle.loads(pickle.dumps(UncertaintyRegions(family, capacity=model.capacity_).fit(X, y)))
    np.testing.assert_array_equal(again.side_scores(PLANE), model.side_scores(PLANE))


def test_capacity_follows_the_shape():
    line, spirals = (UncertaintyRegions().fit(*toy(name, 400)).capacity_ for name in ("gaussians", "spirals"))
    assert line <= 2 and spirals >= 5


def test_the_answers_agree_with_each_other():
    model = UncertaintyRegions().fit(*toy())
    minus, plus = (model.side_scores(PLANE) > 0).T
    region = model.predict_region(PLANE)
    np.testing.assert_array_equal(region, np.select([minus & ~plus, plus & ~minus], [-1, 1]))
    np.testing.assert_array_equal(model.predict(PLANE)[region != 0], region[region != 0] > 0)
    np.testing.assert_array_equal(model.predict_set(PLANE), np.array([[1, 0], [1, 1], [0, 1]])[region + 1])


@every_family
@pytest.mark.parametrize("tolerance", [0, 5])
def test_one_point_in_a_class(family, tolerance):
    X = np.vstack([np.random.default_rng(0).standard_normal((40, 2)), [5, 5]])
    y = np.arange(41) == 40
    region = UncertaintyRegions(family, tolerance, error=None).fit(X, y).predict_region(X)
    assert region[-1] == 1
    assert (region[:-1] == -1).sum() >= 40 - tolerance


@every_family
def test_identical_points_and_total_overlap_are_all_uncertain(family):
    for X in (np.ones((6, 2)), np.repeat(PLANE[:20], 2, axis=0)):
        model = UncertaintyRegions(family).fit(X, np.arange(len(X)) % 2)
        assert not model.predict_region(PLANE).any()
        assert np.isfinite(model.side_scores(PLANE)).all()


@every_family
def test_a_constant_axis_is_ignored(family):
    X = np.column_stack([np.arange(20.0), np.full(20, 0.1)])
    y = np.array([0] * 8 + [1, 0, 1, 0] + [1] * 8)
    model = UncertaintyRegions(family, error=None).fit(X, y)
    for height in (0.1, 50):
        assert model.predict_region([[2, height], [9.5, height], [17, height]]).tolist() == [-1, 0, 1]


@every_family
def test_separable_classes_leave_the_gap_uncertain(family):
    X, y = toy("gaussians", noise=0.15)
    model = UncertaintyRegions(family).fit(X, y)
    np.testing.assert_array_equal(model.predict_region(X), 2 * y - 1)
    assert model.predict_region([[0, 0]]) == 0


@every_family
def test_units_do_not_matter(family):
    X, y = toy()
    unit = np.array([2.0**600, 2.0**-600])
    plain, scaled = (UncertaintyRegions(family, capacity=3).fit(points, y) for points in (X, X * unit))
    np.testing.assert_array_equal(plain.predict_region(PLANE), scaled.predict_region(PLANE * unit))


@every_family
def test_a_far_outlier_keeps_the_promise(family):
    X, y = toy(size=600)
    X = np.vstack([X, [1e6, -1e6]])
    y = np.append(y, 1)
    model = UncertaintyRegions(family, capacity=MAX_CAPACITY).fit(X, y)
    assert intruders(model, X, y) == [0, 0]
    assert (model.predict_region(X) != 0).mean() > 0.2


def test_classes_are_in_numpys_order_as_scorers_assume():
    X = [[0], [1], [2], [3]]
    ordered = pd.Series(pd.Categorical(["low", "low", "high", "high"], ["low", "high"], ordered=True))
    for y in (ordered, ["2", "2", "10", "10"]):
        model = UncertaintyRegions("halfplane").fit(X, y)
        repaired = RepairedClassifier(LogisticRegression(), model).fit(X, y)
        assert model.classes_.tolist() == repaired.classes_.tolist() == np.unique(y).tolist()
        assert model.predict_region(X).tolist() == [1, 1, -1, -1]
        assert [model.classes_[row].item() for row in model.predict_set(X)] == list(y)
        assert get_scorer("roc_auc")(model, X, y) == model.score(X, y) == repaired.score(X, y) == 1


@every_family
@pytest.mark.parametrize("width", [1, 2, 4])
@pytest.mark.parametrize("tolerance", [0, 2])
def test_the_order_of_rows_and_columns_changes_nothing(family, width, tolerance):
    rng = np.random.default_rng(0)
    y, rows = rng.integers(2, size=150), rng.permutation(150)
    X = pd.DataFrame((rng.normal(size=(150, width)) + y[:, None]).round(1), columns=list("abcd")[:width])
    regions = UncertaintyRegions(family, tolerance, capacity=3)
    expected = regions.fit(X, y).side_scores(X)
    np.testing.assert_array_equal(regions.fit(X.iloc[rows, ::-1], y[rows]).side_scores(X), expected)


def test_tied_half_planes_do_not_hang_on_the_order_of_rows():
    rng = np.random.default_rng(0)
    for _ in range(100):
        X, y, rows = rng.integers(4, size=(10, 2)), np.arange(10) % 2, rng.permutation(10)
        one, other = (UncertaintyRegions("halfplane").fit(X[r], y[r]) for r in (slice(None), rows))
        np.testing.assert_array_equal(one.side_scores(PLANE), other.side_scores(PLANE))


def test_one_more_point_far_from_the_boundary_leaves_the_map_nearly_as_it_was():
    X, y = toy(size=400)
    before = UncertaintyRegions(capacity=5).fit(X, y).predict_region(X)
    after = UncertaintyRegions(capacity=5).fit(np.vstack([[-1, 0.5], X]), np.append(0, y)).predict_region(X)
    assert (before != after).mean() <= 0.01


@pytest.mark.parametrize("prune", [False, True])
def test_a_repaired_learner_of_another_library_gets_its_rows_and_columns_in_order(prune):
    data, new = make_toy("moons", 200), pd.DataFrame(PLANE / 2, columns=["x1", "x2"])
    model = RepairedClassifier(RandomForestClassifier(5), UncertaintyRegions(capacity=3), prune)
    expected = model.fit(data.X, data.y).predict(new)
    model.fit(pl.from_pandas(data.X[::-1]), pl.Series(data.y[::-1].to_list()))
    np.testing.assert_array_equal(model.predict(pl.from_pandas(new[["x2", "x1"]])), expected)


def test_in_a_pipeline_and_a_grid_search():
    data = make_toy("ring", 200)
    pipeline = make_pipeline(StandardScaler(), UncertaintyRegions())
    search = GridSearchCV(pipeline, {"uncertaintyregions__family": ["halfplane", "rbf"]}, cv=2)
    assert search.fit(data.X, data.y).best_params_ == {"uncertaintyregions__family": "rbf"}


@pytest.mark.parametrize(
    ("params", "y", "message"),
    [
        ({"family": "tree"}, [0, 1, 1], "Choose from: rbf"),
        ({"tolerance": -1}, [0, 1, 1], "tolerance must be"),
        ({"tolerance": 0.5}, [0, 1, 1], "tolerance must be"),
        ({"error": 5}, [0, 1, 1], "error must be"),
        ({"error": None, "tolerance": None}, [0, 1, 1], "cannot both be None"),
        ({"capacity": 9}, [0, 1, 1], "capacity must be"),
        ({}, ["a", "a", "a"], "one class, 'a'"),
        ({}, [0, 1, 2], "one against the rest"),
    ],
)
def test_bad_input(params, y, message):
    with pytest.raises(ValueError, match=message):
        UncertaintyRegions(**params).fit([[0], [1], [2]], y)


def test_categories_and_missing_values_are_named():
    days = pd.date_range("2020-01-01", periods=3)
    for column, message in (
        (list("abc"), "'size' holds categories"),
        (days, "dates"),
        ([1, np.nan, 2], "NaN"),
    ):
        with pytest.raises(ValueError, match=message):
            UncertaintyRegions().fit(pd.DataFrame({"x": [0, 1, 2], "size": column}), [0, 1, 1])
