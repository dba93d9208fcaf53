import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import ndcore as nd


@parametrize_with_checks([nd.CalibratedSetClassifier(LogisticRegression())])
def test_estimator_checks(estimator, check):
    check(estimator)


def blobs(rng, n):
    y = rng.choice(3, n, p=[0.5, 0.3, 0.2])
    return rng.normal(size=(n, 2)) + np.eye(3)[y, :2] * 1.5, y


@pytest.mark.parametrize("protect", [(), (2,)])
def test_the_promise_holds_for_a_learner_that_memorises(protect):
    rng, recalls = np.random.default_rng(0), []
    for seed in range(100):
        learner = KNeighborsClassifier(60, weights="distance")
        model = nd.CalibratedSetClassifier(learner, 0.8, protect=protect, random_state=seed).fit(
            *blobs(rng, 400)
        )
        X, y = blobs(rng, 300)
        assert model.promised_
        assert model.learner_.n_samples_fit_ == 300
        recalls.append(model.predict_set(X)[np.arange(300), y][np.isin(y, protect or y)].mean())
    assert 0.8 - 3 * np.std(recalls) / 10 <= np.mean(recalls) < 0.86


def test_a_small_table_gives_an_estimate_from_cross_validation():
    X, y = blobs(np.random.default_rng(0), 60)
    model = nd.CalibratedSetClassifier(GaussianNB(), 0.95).fit(X, y)
    post = nd.cross_val_posteriors(GaussianNB(), X, y)
    assert not model.promised_
    assert model.beta_ == nd.beta_for_recall(post.proba, post.y, 0.95, post.repeat)
    assert model.learner_.class_count_.sum() == 60


@pytest.mark.parametrize(("size", "promised"), [(10, True), (100, False)])
def test_a_promise_counts_groups_and_not_their_rows(size, promised):
    X, y = blobs(np.random.default_rng(0), 800)
    model = nd.CalibratedSetClassifier(GaussianNB()).fit(X, y, groups=np.arange(800) // size)
    assert model.promised_ == promised
    assert model.n_calibration_ == (200 if promised else 800)
