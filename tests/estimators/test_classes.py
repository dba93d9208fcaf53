"""Every column belongs to the class that ``classes_`` names, in the order that scikit-learn assumes."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import get_scorer
from sklearn.naive_bayes import GaussianNB

import ndcore as nd

CAR, IRIS = nd.load_dataset("car"), nd.load_dataset("iris")
NUMBERED = nd.Dataset(IRIS.X, pd.Series(np.repeat(["1", "2", "10"], 50)))
every_wrapper = pytest.mark.parametrize(
    "wrapper", [nd.NondeterministicClassifier, nd.CalibratedSetClassifier]
)


@every_wrapper
@pytest.mark.parametrize("data", [CAR, NUMBERED], ids=["ordered", "numbered"])
def test_scorers_see_the_learners_own_probabilities(wrapper, data):
    model, auc = wrapper(nd.make_learner("nb")).fit(data.X, data.y), get_scorer("roc_auc_ovr")
    assert model.classes_.tolist() == sorted(data.names)
    assert model.class_order_.tolist() == data.names
    assert auc(model, data.X, data.y) == auc(model.learner_, data.X, data.y) > 0.95


def test_a_protected_class_has_its_beta_in_its_own_column():
    model = nd.CalibratedSetClassifier(protect=["unacc"], recall=0.99).fit(CAR.X, CAR.y)
    assert model.classes_[model.beta_ > 0].tolist() == ["unacc"]
    np.testing.assert_array_equal(
        model.predict_set(CAR.X), nd.predict_sets(model.predict_proba(CAR.X), model.beta_)
    )


@pytest.mark.parametrize("absent", range(3))
def test_a_frozen_model_keeps_the_classes_that_the_labels_lack(absent):
    trained, kept = GaussianNB().fit(IRIS.X, IRIS.y), np.arange(150) // 50 != absent
    frozen, X, y = FrozenEstimator(trained), IRIS.X[kept], IRIS.y[kept]
    for wrapper in (nd.NondeterministicClassifier, nd.CalibratedSetClassifier):
        model = wrapper(frozen).fit(X, y)
        np.testing.assert_array_equal(model.predict_proba(IRIS.X), trained.predict_proba(IRIS.X))
    post = nd.cross_val_posteriors(frozen, X, y)
    np.testing.assert_allclose(post.proba, trained.predict_proba(X))
    assert post.classes[post.y].tolist() == y.tolist()


@every_wrapper
def test_polars_columns_are_matched_by_name(wrapper):
    frame = pl.from_pandas(IRIS.X)
    model = wrapper().fit(frame, IRIS.y)
    expected = wrapper().fit(IRIS.X, IRIS.y).predict_proba(IRIS.X)
    np.testing.assert_allclose(model.predict_proba(frame.select(frame.columns[::-1])), expected)
