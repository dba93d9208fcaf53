import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from ndcore import RepairedClassifier, UncertaintyRegions, make_learner, make_toy
from ndcore.regions.query import next_queries, query_effect
from ndcore.regions.repaired import pruned_rows
from ndcore.regions.results import Share
from ndcore.regions.uses import measure_certainty, prune_effect, reject_effect, repair_effect


@pytest.fixture(scope="module")
def ring():
    train, test = make_toy("ring", 400), make_toy("ring", 2000, seed=1)
    return UncertaintyRegions().fit(train.X, train.y), (train.X, train.y, test.X, test.y)


@pytest.mark.parametrize(("count", "total"), [(0, 10), (3, 200), (50, 100), (7, 7)])
def test_intervals_are_wilsons(count, total):
    assert Share(count, total).interval == pytest.approx(
        binomtest(count, total).proportion_ci(method="wilson")
    )


def test_certainty_by_hand():
    regions = UncertaintyRegions("halfplane").fit([[0], [2], [1], [3]], ["a", "a", "b", "b"])
    found = measure_certainty(regions, [[0], [0.5], [1.5], [2.5], [9]], ["a", "b", "a", "b", "b"])
    assert (found.certain, found.wrong) == (Share(4, 5), Share(1, 4))
    nothing = measure_certainty(regions, [[1.5]], ["a"]).wrong
    assert np.isnan(nothing.value) and nothing.interval == (0, 1)


@pytest.mark.parametrize("learner", [SVC(), KNeighborsClassifier(15)], ids=["scores", "probabilities"])
def test_rejecting_lowers_the_error(ring, learner):
    regions, arrays = ring
    effect = reject_effect(regions, learner, *arrays)
    assert effect.rejected == Share.of(regions.predict_region(arrays[2]) == 0)
    assert effect.error_after.total == effect.error_by_confidence.total == 2000 - effect.rejected.count
    assert max(effect.error_after.value, effect.error_by_confidence.value) < effect.error_before.value / 2


def test_repair_helps_a_learner_of_the_wrong_shape(ring):
    regions, arrays = ring
    X, y, X_test, y_test = arrays
    effect = repair_effect(regions, make_learner("logistic"), *arrays)
    assert effect.error_before.count - effect.error_after.count == effect.fixed - effect.broken
    assert effect.error_after.value < effect.error_before.value - 0.15

    plain = make_learner("logistic").fit(X, y).predict(X_test)
    repaired = RepairedClassifier(make_learner("logistic")).fit(X, y).predict(X_test)
    region = regions.predict_region(X_test)
    np.testing.assert_array_equal(
        repaired, np.select([region < 0, region > 0], ["A", "B"], plain.astype(str))
    )
    assert (repaired != y_test).sum() == effect.error_after.count


def test_pruning_keeps_the_rows_in_u_and_the_accuracy(ring):
    regions, arrays = ring
    X, y, X_test, y_test = arrays
    effect = prune_effect(regions, SVC(), *arrays)
    np.testing.assert_array_equal(effect.kept, regions.predict_region(X) == 0)
    assert effect.rows_after < effect.rows_before / 2 == 200
    assert effect.error_after.value < effect.error_before.value + 0.03
    model = RepairedClassifier(SVC(), prune=True).fit(X, y)
    assert model.learner_.shape_fit_[0] == effect.rows_after
    assert (model.predict(X_test) != y_test).sum() == effect.error_after.count


def test_the_order_of_rows_changes_no_effect(ring):
    regions, learner = UncertaintyRegions(capacity=2).fit(*ring[1][:2]), KNeighborsClassifier(3)
    both = ring[1], [table[::-1] for table in ring[1]]
    assert len({reject_effect(regions, learner, *arrays) for arrays in both}) == 1
    one, other = (query_effect(regions, learner, *arrays, steps=2, seeds=2) for arrays in both)
    np.testing.assert_array_equal(one.error_in_u, other.error_in_u)
    np.testing.assert_array_equal(one.error_at_random, other.error_at_random)


def test_separable_classes_keep_their_rows_nearest_to_u():
    X, y = np.arange(60.0)[:, None], np.arange(60) >= 30
    kept = pruned_rows(UncertaintyRegions("halfplane").fit(X, y), X, y)
    assert np.flatnonzero(kept).tolist() == list(range(20, 40))


def test_queries_come_from_u_and_then_from_beside_it():
    regions = UncertaintyRegions("halfplane").fit([[0], [6], [4], [10]], [0, 0, 1, 1])
    asked = next_queries(regions, [[0], [3], [4.5], [5], [5.5], [6.5], [10]], 5)
    assert sorted(asked[:3]) == [2, 3, 4]
    assert asked[3:].tolist() == [5, 1]


def test_querying_in_u_closes_in_on_a_threshold():
    # On a line U is the gap between the classes, and each batch divides it, as in a binary search.
    X, X_test = np.random.default_rng(0).random((2, 5000, 1))
    arrays = X, X[:, 0] > 0.4, X_test, X_test[:, 0] > 0.4
    regions, learner, calls = UncertaintyRegions("halfplane"), KNeighborsClassifier(1), []
    effect = query_effect(
        regions, learner, *arrays, budget=60, steps=4, progress=lambda *call: calls.append(call)
    )
    assert effect.labels.tolist() == [20, 30, 40, 50, 60]
    assert calls == [(done, 25) for done in range(1, 26)]
    np.testing.assert_array_equal(effect.error_in_u[:, 0], effect.error_at_random[:, 0])
    assert effect.error_in_u[:, -1].mean() < effect.error_at_random[:, -1].mean() / 5
    assert effect.gain.mean() > 0


@pytest.mark.parametrize("use", [reject_effect, repair_effect, prune_effect, query_effect])
def test_every_use_takes_one_point_in_a_class_and_names_a_strange_label(use):
    X, y = np.random.default_rng(0).standard_normal((12, 2)), np.arange(12) // 11
    regions = UncertaintyRegions(error=None).fit(X, y)
    effect = use(regions, make_learner("logistic"), X, y, X, y)
    error = effect.error_in_u.max() if use is query_effect else effect.error_after.value
    assert 0 <= error <= 0.5
    with pytest.raises(ValueError, match="label 2 is not one of the training classes"):
        use(regions, LogisticRegression(), X, y, X, y + 1)
    with pytest.raises(ValueError, match="one label for each of the 12 rows"):
        use(regions, LogisticRegression(), X, y, X, y[1:])


def test_what_pages_import_loads_neither_scikit_learn_nor_scipy():
    code = (
        "import sys, ndcore.regions.results, ndcore.regions.families, ndcore.data.toys, ndcore.data.views;"
        "print({'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
