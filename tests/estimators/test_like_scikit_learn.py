"""Frozen models, names, weights, sparse matrices, Polars frames and scoring."""

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_matrix
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import ndcore as nd

VEHICLE = nd.load_dataset("vehicle")
X, Y = VEHICLE.X.to_numpy(float), VEHICLE.y.to_numpy(str)
SET_CLASSIFIERS = [nd.NondeterministicClassifier, nd.CalibratedSetClassifier]


def test_a_frozen_model_is_calibrated_on_all_the_rows():
    forest = RandomForestClassifier(100).fit(X[:400], Y[:400])
    before = forest.predict_proba(X[400:])
    model = nd.CalibratedSetClassifier(FrozenEstimator(forest), recall=0.9).fit(X[400:], Y[400:])
    assert (model.n_calibration_, model.promised_) == (446, True)
    np.testing.assert_array_equal(model.predict_proba(X[400:]), before)
    truth = np.searchsorted(forest.classes_, Y[400:])
    assert model.beta_ == pytest.approx(nd.beta_for_recall(before, truth, 0.9))


@pytest.mark.parametrize("kind", SET_CLASSIFIERS)
def test_a_frozen_model_without_probabilities_is_told_what_to_do(kind):
    with pytest.raises(ValueError, match="CalibratedClassifierCV"):
        kind(FrozenEstimator(LinearSVC().fit(X / 100, Y))).fit(X, Y)


@pytest.mark.parametrize("kind", SET_CLASSIFIERS)
@pytest.mark.parametrize("name", ["logistic", "nb"])
def test_names_sparse_matrices_and_polars_frames_give_the_same_model(kind, name):
    small = X[:30]  # Too few to keep aside, so that every form trains on the same rows.
    expected = kind(nd.make_learner(name)).fit(small, Y[:30]).predict_proba(X)
    for form in (csr_matrix, pl.DataFrame):
        model = kind(name).fit(form(small), pl.Series(Y[:30]))
        np.testing.assert_allclose(model.predict_proba(form(X)), expected, atol=0.02)


@pytest.mark.parametrize("form", [np.asarray, csr_matrix])
def test_weights_are_those_of_scikit_learn(form):
    weights = np.random.default_rng(0).exponential(size=len(Y))
    Z = StandardScaler().fit(X, sample_weight=weights).transform(X)
    theirs = LogisticRegression(max_iter=5000, tol=1e-8).fit(Z, Y, sample_weight=weights)
    ours = nd.NondeterministicClassifier().fit(form(X), Y, sample_weight=weights)
    np.testing.assert_allclose(ours.predict_proba(form(X)), theirs.predict_proba(Z), atol=3e-3)


@pytest.mark.parametrize("kind", SET_CLASSIFIERS)
@pytest.mark.parametrize(
    "learner", ["nb", "lr", make_pipeline(StandardScaler(), LogisticRegression(max_iter=999))]
)
def test_a_class_that_weighs_more_is_likelier(kind, learner):
    plain, heavy = (kind(learner).fit(X, Y, sample_weight=w) for w in (None, np.where(Y == "opel", 4.5, 0.5)))
    assert heavy.predict_proba(X)[:, 1].mean() > plain.predict_proba(X)[:, 1].mean() + 0.03


def test_a_learner_that_takes_no_weights_says_so():
    with pytest.raises(ValueError, match="takes no sample_weight"):
        nd.NondeterministicClassifier(KNeighborsClassifier()).fit(X, Y, sample_weight=np.ones(len(Y)))


def test_the_default_score_is_the_f1_of_the_sets():
    for model in (
        nd.NondeterministicClassifier(beta=2),
        nd.CalibratedSetClassifier(),
        nd.NaiveCredalClassifier(),
    ):
        sets = model.fit(X, Y).predict_set(X)
        by_hand = [
            2 * (truth in model.classes_[row]) / (1 + row.sum()) for row, truth in zip(sets, Y, strict=True)
        ]
        assert model.score(X, Y) == pytest.approx(np.mean(by_hand))
    assert model.score(X[:2], ["tram", "tram"]) == 0


def test_a_search_through_a_pipeline_tells_betas_apart():
    pipeline = make_pipeline(StandardScaler(), nd.NondeterministicClassifier())
    grid = {"nondeterministicclassifier__beta": [0, 1, 30]}
    best = {
        name: next(iter(GridSearchCV(pipeline, grid, scoring=scoring, cv=3).fit(X, Y).best_params_.values()))
        for name, scoring in {
            "default": None,
            "recall": nd.set_scorer("recall"),
            "u65": nd.set_scorer("u65"),
        }.items()
    }
    assert best == {"default": 1, "recall": 30, "u65": 1}
    nested = cross_val_score(
        GridSearchCV(pipeline, grid, cv=2), X, Y, cv=2, scoring=nd.set_scorer(), n_jobs=2
    )
    assert nested.min() > 0.7
    with pytest.raises(ValueError, match="Choose from"):
        nd.set_scorer("accuracy")
