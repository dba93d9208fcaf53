"""The kernel machine, the trees and their blend."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.metrics import log_loss
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeRegressor

import ndcore as nd
from ndcore.learners.boosting import Pace, fit_boosting
from ndcore.learners.forest import fit_forest
from ndcore.learners.log_loss import pool_weights
from ndcore.learners.rbf import fit_kernel_machine, fit_machine
from ndcore.learners.search import inner_splits
from ndcore.learners.trees import TreeGrower, join_trees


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
    forest, held_out = fit_forest(X, y, 2, rng, 200)
    assert (forest.proba(X).argmax(axis=1) == y).mean() > 0.95
    splits = inner_splits(y, 5, rng)
    others = fit_boosting(X, y, 2, rng, splits, Pace())[1], fit_kernel_machine(X, y, 2, rng, splits)[1]()
    in_order = np.argsort(np.concatenate([test for _, test in splits]))
    for scores in (held_out, *(each[in_order] for each in others)):
        assert abs((scores.argmax(axis=1) == y).mean() - 0.5) < 0.1


def test_on_a_wide_table_the_kernel_machine_is_the_one_on_all_features():
    rng = np.random.default_rng(0)
    y = np.arange(40) % 3
    X = rng.normal(size=(40, 200)) + 0.3 * rng.normal(size=(3, 200))[y]
    machine = fit_kernel_machine(X[:30], y[:30], 3, rng, inner_splits(y[:30], 5, rng))[0].decide
    peers = [SVC(C=C, gamma=machine.gamma, decision_function_shape="ovo") for C in (1, 10, 100, 1000)]
    expected = [peer.fit(X[:30], y[:30]).decision_function(X[30:]) for peer in peers]
    assert np.abs(machine(X[30:]) - expected).max(axis=(1, 2)).min() < 1e-3


@pytest.mark.parametrize("classes", [[0, 1, 2, 3, 4], [0, 2, 3], [1, 4]])
def test_a_machine_of_plain_arrays_gives_libsvms_values_and_an_absent_class_loses(classes):
    rng = np.random.default_rng(0)
    y = rng.choice(classes, 150)
    X, new = rng.normal(size=(150, 3)) + y[:, None] / 2, rng.normal(1, 2, (300, 3))
    values = fit_machine(X, y, 5, 10, 0.3)[0](new)
    expected = SVC(C=10, gamma=0.3, decision_function_shape="ovo").fit(X, y).decision_function(new)
    a, b = np.isin(np.triu_indices(5, 1), classes)
    np.testing.assert_allclose(values[:, a & b], expected if len(classes) > 2 else -expected[:, None])
    assert (values[:, a & ~b] > 0).all() and (values[:, b & ~a] < 0).all()


@pytest.mark.parametrize("limits", [{}, {"max_leaf_nodes": 20}, {"min_samples_leaf": 500}])
def test_trees_of_plain_arrays_reach_scikit_learns_leaves(limits):
    rng = np.random.default_rng(0)
    X, targets, new = rng.normal(size=(500, 4)), rng.normal(size=(500, 2)), rng.normal(size=(4500, 4))
    grower, state = TreeGrower(X, rng), np.random.RandomState(1)
    grower.state = np.random.RandomState(1)
    trees = join_trees([grower.grow(targets, np.arange(500), **limits)[0] for _ in range(12)])
    peers = [ExtraTreeRegressor(random_state=state, **limits).fit(X, targets) for _ in range(12)]
    leaves = np.column_stack([peer.apply(new) for peer in peers])
    np.testing.assert_array_equal(trees.leaves(new) - trees.roots, leaves)
    means = np.vstack([peer.tree_.value[..., 0] for peer in peers])
    np.testing.assert_allclose(trees.total(new, means), sum(peer.predict(new) for peer in peers))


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
