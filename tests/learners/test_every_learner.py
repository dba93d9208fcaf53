"""What holds for every entry of the registry."""

import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

import ndcore as nd
from ndcore.learners.registry import LEARNERS, estimate_seconds

pytestmark = pytest.mark.filterwarnings("error")
every_learner = pytest.mark.parametrize("name", LEARNERS)


def awkward_table(rows, seed):
    """The class shows in a number, a category and an ordered one. Other columns are there to trip on."""
    rng = np.random.default_rng(seed)
    codes = np.arange(rows) % 3
    sizes = ["small", "medium", "large"]
    X = pd.DataFrame(
        {
            "number": codes + rng.normal(0, 0.2, rows),
            "word": np.array(["red", "green", "blue"])[codes],
            "size": pd.Categorical.from_codes(codes, sizes, ordered=True),
            0: rng.random(rows) < 0.5,
            ("a", "tuple"): pd.array(rng.integers(0, 3, rows), dtype="Int64"),
            "empty": np.nan,
            "no words": None,
            "constant": 0.1,
            "name": [f"row {seed}-{i}" for i in range(rows)],
            "huge": rng.normal(0, 1e200, rows),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 99, rows), unit="D"),
        }
    )
    for column in ["number", "word", "size", ("a", "tuple"), "day"]:
        X[column] = X[column].mask(rng.random(rows) < 0.1)
    X.index = rng.permutation(rows)
    return X, pd.Series(np.array(["10", "2", "NA"])[codes], index=X.index)


def rebuilt(state):
    """A copy made from nothing but the fields of frozen dataclasses, plain arrays and plain values."""
    if dataclasses.is_dataclass(state):
        assert type(state).__module__.startswith("ndcore.") and state.__dataclass_params__.frozen
        return type(state)(**rebuilt(vars(state)))
    if type(state) is dict:
        assert all(type(key) is str for key in state)
        return {key: rebuilt(value) for key, value in state.items()}
    if type(state) is list:
        return [rebuilt(value) for value in state]
    if type(state) is np.ndarray:
        assert state.dtype.kind in "fiub"
        return state.copy(order="K")
    assert type(state) in (int, float, str, type(None))
    return state


def assert_probabilities(proba, shape):
    assert proba.shape == shape
    assert (proba >= 0).all()
    np.testing.assert_allclose(proba.sum(axis=1), 1)


@every_learner
def test_learns_from_an_awkward_table_and_repeats_itself(name):
    X, y = awkward_table(90, seed=0)
    new, truth = awkward_table(60, seed=1)
    new.iloc[0, 1] = "never seen"
    model = nd.make_learner(name).fit(X, y)
    proba = model.predict_proba(new)
    assert_probabilities(proba, (60, 3))
    assert model.score(new, truth) > 0.9

    shuffled = np.random.default_rng(0).permutation(90)
    again = clone(model).fit(X.iloc[shuffled, ::-1].reset_index(drop=True), y.iloc[shuffled].to_list())
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(again)).predict_proba(new), proba)
    np.testing.assert_array_equal(model.predict_proba(new.iloc[:, ::-1]), proba)

    copy = clone(model)
    copy.encoder_, copy.model_ = rebuilt(model.encoder_), rebuilt(model.model_)
    np.testing.assert_array_equal(copy.predict_proba(new), proba)
    labels = {"classes_", "feature_names_in_"}
    rebuilt({key: value for key, value in vars(model).items() if key not in labels})


@every_learner
def test_equal_rows_with_different_labels_may_come_in_any_order(name):
    rng = np.random.default_rng(0)
    X, y, shuffled = rng.integers(3, size=(60, 2)), rng.integers(2, size=60), rng.permutation(60)
    one, other = (nd.make_learner(name).fit(X[rows], y[rows]) for rows in (slice(None), shuffled))
    np.testing.assert_array_equal(one.predict_proba(X), other.predict_proba(X))


@every_learner
def test_frames_of_polars_and_arrow_are_matched_by_name(name):
    X, y = awkward_table(60, seed=0)
    X = X[["number", "word", "size", "day"]]
    frame = pl.from_pandas(X).with_columns(pl.col("size").cast(pl.Enum(X["size"].cat.categories)))
    model = nd.make_learner(name).fit(frame, pl.Series(y.to_list()))
    expected = nd.make_learner(name).fit(X, y).predict_proba(X)
    for new in (frame.select(frame.columns[::-1]), pa.table(X.iloc[:, ::-1]), X):
        np.testing.assert_array_equal(model.predict_proba(new), expected)
    assert model.feature_names_in_.tolist() == frame.columns
    with pytest.raises(ValueError, match=r"lacks columns .*'word'"):
        model.predict(frame.drop("word"))


def test_the_seed_reaches_a_learner_unless_it_has_its_own():
    iris = nd.load_dataset("iris")

    def held_out(seed, **params):
        # With as many groups as folds, every seed gives the same folds.
        learner, groups = nd.make_learner("forest", trees=10, **params), np.arange(150) % 3
        return nd.cross_val_posteriors(learner, iris.X, iris.y, folds=3, groups=groups, seed=seed).proba

    assert not np.array_equal(held_out(0), held_out(1))
    np.testing.assert_array_equal(held_out(0, random_state=1), held_out(1))


@every_learner
def test_no_learner_has_a_seed_of_its_own_by_default(name):
    assert nd.make_learner(name).get_params().get("random_state") is None


@every_learner
@pytest.mark.parametrize("counts", [(1, 1), (1, 2, 12), (1, 2) * 8], ids=["two rows", "rare", "many"])
def test_classes_of_one_or_two_rows(name, counts):
    y = np.repeat(np.arange(len(counts)), counts)
    X = 10 * np.eye(len(counts))[y] + np.random.default_rng(0).normal(0, 0.1, (len(y), len(counts)))
    assert_probabilities(nd.make_learner(name).fit(X, y).predict_proba(X), (len(y), len(counts)))


@every_learner
def test_without_a_useful_column_the_answer_is_near_the_class_shares(name):
    X, y = pd.DataFrame({"constant": np.ones(60), "empty": np.nan}), np.repeat(["a", "b"], [45, 15])
    np.testing.assert_allclose(
        nd.make_learner(name).fit(X, y).predict_proba(X[:1]), [[0.75, 0.25]], atol=0.03
    )


@every_learner
def test_a_wide_table(name):
    rng = np.random.default_rng(0)
    y = np.arange(60) % 3
    X = rng.normal(size=(60, 1500)) + rng.normal(size=(3, 1500))[y]
    assert nd.make_learner(name).fit(X[:30], y[:30]).score(X[30:], y[30:]) > 0.9


@pytest.mark.parametrize("name", [name for name in LEARNERS if name != "blend"])
def test_threads_do_not_change_the_result(name):
    data = nd.load_dataset("glass")
    one, two = (
        nd.cross_val_posteriors(nd.make_learner(name), data.X, data.y, folds=2, repeats=1, n_jobs=jobs)
        for jobs in (1, 2)
    )
    np.testing.assert_array_equal(one.proba, two.proba)


@pytest.mark.parametrize("name", ["logistic", "svm", "lr", "rbf", "boosting"])
def test_two_class_probability_rises_with_the_decision_value(name):
    data = nd.load_dataset("sonar")
    model = nd.make_learner(name).fit(data.X[::2], data.y[::2])
    proba = model.predict_proba(data.X[1::2])[np.argsort(model.decision_function(data.X[1::2])), 1]
    assert (np.diff(proba) > -1e-9).all()
    assert proba[0] < 0.3 < 0.7 < proba[-1]
    np.testing.assert_array_equal(
        model.decision_function(data.X) > 0, model.predict(data.X) == model.classes_[1]
    )


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize("name", ["logistic", "svm", "lr", "nb", "rbf"])
def test_passes_the_estimator_checks(name):
    results = check_estimator(nd.make_learner(name), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_works_in_a_pipeline_and_a_grid_search():
    data = nd.load_dataset("iris")
    pipeline = make_pipeline(FunctionTransformer(), nd.make_learner("lr"))
    search = GridSearchCV(pipeline, {"onevsrestlogistic__C": [1e-4, 100]}, scoring="neg_log_loss")
    assert search.fit(data.X, data.y).best_params_ == {"onevsrestlogistic__C": 100}


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("tree", {}, "Choose from: logistic"),
        ("logistic", {"C": 0}, "C must be a positive"),
        ("svm", {"search": "fast"}, "'quick' or 'full'"),
        ("forest", {"trees": 0}, "at least 1"),
        ("boosting", {"rounds": 0}, "at least 1"),
    ],
)
def test_bad_settings_are_named(name, params, message):
    with pytest.raises(ValueError, match=message):
        nd.make_learner(name, **params).fit(np.eye(4), [0, 0, 1, 1])


@every_learner
def test_the_estimated_time_grows_with_the_table(name):
    small = estimate_seconds(name, 200, 10, 3)
    assert 0 < small < 5
    for larger in [(200_000, 10, 3), (200, 20_000, 3), (200, 10, 100)]:
        assert estimate_seconds(name, *larger) > small


def test_listing_learners_does_not_load_scikit_learn():
    code = (
        "import sys, ndcore.learners.registry as r; r.estimate_seconds('svm', 9, 9, 2); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sklearn", "scipy"} & set(loaded.split())
