"""The kernel machine, the trees and their blend."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.metrics import log_loss
from sklearn.svm import SVC

import ndcore as nd
from ndcore.learners.boosting import BoostedModel
from ndcore.learners.forest import ForestModel
from ndcore.learners.log_loss import pool_weights
from ndcore.learners.rbf import KernelModel


@pytest.mark.parametrize(
    ("name", "peer"),
    [
        ("forest", ExtraTreesClassifier(random_state=0)),
        ("boosting", HistGradientBoostingClassifier(max_iter=20)),
    ],
)
def test_trees_are_about_as_accurate_as_scikit_learns(name, peer):
    data = nd.load_dataset("vehicle")
    train, test = (data.X[::2], data.y[::2]), (data.X[1::2], data.y[1::2])
    assert nd.make_learner(name).fit(*train).score(*test) > peer.fit(*train).score(*test) - 0.03


@pytest.mark.parametrize("name", ["forest", "boosting"])
def test_trees_tell_apart_more_classes_than_they_have_targets(name):
    rng = np.random.default_rng(0)
    y = np.arange(800) % 40
    X = rng.normal(0, 5, (40, 6))[y] + rng.normal(size=(800, 6))
    assert nd.make_learner(name).fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.9


def test_held_out_scores_know_nothing_of_random_labels():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 5)), np.arange(400) % 2
    forest = ForestModel(X, y, 2, rng)
    assert (forest.proba(X).argmax(axis=1) == y).mean() > 0.95
    for scores in (
        forest.held_out,
        BoostedModel(X, y, 2, rng).held_out,
        KernelModel(X, y, 2, rng).held_out(),
    ):
        assert abs((scores.argmax(axis=1) == y).mean() - 0.5) < 0.1


def test_on_a_wide_table_the_kernel_machine_is_the_one_on_all_features():
    rng = np.random.default_rng(0)
    y = np.arange(40) % 3
    X = rng.normal(size=(40, 200)) + 0.3 * rng.normal(size=(3, 200))[y]
    model = KernelModel(X[:30], y[:30], 3, rng)
    new = model.points(X[30:])
    np.testing.assert_allclose(cdist(new, model.points(X[:30])), cdist(X[30:], X[:30]), rtol=1e-6)
    peer = SVC(C=model.C, gamma=model.gamma, decision_function_shape="ovo").fit(X[:30], y[:30])
    np.testing.assert_allclose(model.coupling.decide(new), peer.decision_function(X[30:]), atol=1e-3)


def test_pooling_recovers_known_weights():
    rng = np.random.default_rng(0)
    members = rng.normal(size=(3, 20_000, 4))
    truth = softmax(1.5 * members[0] + 0.5 * members[1], axis=1)
    y = (rng.random((20_000, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    np.testing.assert_allclose(pool_weights(members, y)[0], [1.5, 0.5, 0], atol=0.05)


def test_blend_comes_near_the_true_probabilities_of_a_curved_problem():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3400, 3))
    truth = softmax(np.column_stack([3 * X[:, 0] * X[:, 1], 2 * X[:, 2], np.zeros(3400)]), axis=1)
    y = (rng.random((3400, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    blend, linear = (nd.make_learner(name).fit(X[:400], y[:400]) for name in ("blend", "logistic"))
    least = log_loss(y[400:], truth[400:])
    excess = [log_loss(y[400:], model.predict_proba(X[400:])) - least for model in (blend, linear)]
    assert excess[0] < excess[1] / 3
    assert len(blend.weights_) == 6
