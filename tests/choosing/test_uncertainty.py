"""The intervals of a choice's recall and size."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import ndcore as nd
from ndcore.choosing.uncertainty import Estimate, expected_recall_and_size, jackknife, model_variance


def honest(rows=1000, seed=0, held_out="unseen"):
    """A table of four classes, with true classes drawn from its own probabilities."""
    rng = np.random.default_rng(seed)
    proba, row = rng.dirichlet(np.full(4, 0.5), rows), np.arange(rows)
    y = rng.multinomial(1, proba).argmax(axis=1)
    return nd.Posteriors(proba, y, np.arange(4), row, row % 10, np.zeros(rows, dtype=int), held_out=held_out)


def expected(post, beta=1.5, searched=False):
    return expected_recall_and_size(post, nd.predict_sets(post.proba, beta), searched)


def width(estimate):
    return estimate.high - estimate.low


def test_one_model_has_wilsons_interval_for_recall_and_students_for_size():
    post = honest()
    sets = nd.predict_sets(post.proba, 1.5)
    hits, sizes = sets[post.row, post.y], sets.sum(axis=1)
    recall, size = expected(post)
    assert (recall.value, size.value) == (hits.mean(), sizes.mean())
    wilson = stats.binomtest(int(hits.sum()), 1000).proportion_ci(method="wilson")
    assert (recall.low, recall.high) == pytest.approx(wilson, abs=1e-4)
    assert (size.low, size.high) == pytest.approx(stats.ttest_1samp(sizes, 0).confidence_interval(), abs=1e-3)


def test_the_jackknife_leaves_out_each_unit_whole():
    values, units = np.random.default_rng(0).normal(size=15), np.repeat(np.arange(5), [1, 2, 3, 4, 5])
    means = [values[units != unit].mean() for unit in range(5)]
    assert np.square(jackknife(values, units)).sum() == pytest.approx(4 * np.var(means))


@pytest.mark.parametrize("held_out", ["folds", "unseen"])
@pytest.mark.parametrize("groups", [None, np.arange(1000) % 30])
def test_neither_the_order_of_the_rows_nor_equal_repeats_change_an_interval(held_out, groups):
    post = replace(honest(held_out=held_out), groups=groups)
    shuffled = replace(post.take(np.random.default_rng(1).permutation(1000)), row=post.row)
    thrice = replace(post.take(np.tile(post.row, 3)), repeat=np.repeat(np.arange(3), 1000))
    assert expected(shuffled) == expected(post) == expected(thrice)


def test_copies_of_a_row_in_one_group_count_once():
    post = honest()
    copied = replace(post.take(np.tile(post.row, 5)), row=np.arange(5000), groups=np.tile(post.row, 5))
    for once, five_times in zip(expected(post), expected(copied), strict=True):
        assert vars(five_times) == pytest.approx(vars(once), abs=1e-3)


def test_intervals_hold_the_recall_of_new_groups_that_differ_in_size_and_difficulty():
    rng, held = np.random.default_rng(0), 0
    post = replace(honest(600), y=np.zeros(600, dtype=int))
    for _ in range(300):
        groups = rng.choice(12, 600, p=rng.dirichlet(np.ones(12)))
        hits = rng.random(600) < rng.beta(8, 2, 12)[groups]
        sets = np.eye(4, dtype=bool)[np.where(hits, 0, 1)]
        recall, _ = expected_recall_and_size(replace(post, groups=groups), sets, False)
        held += recall.low <= 0.8 <= recall.high
    assert 0.92 < held / 300 < 1


def test_cross_validation_leaves_more_room_for_a_better_model_than_for_a_worse():
    (_, one_model), (recall, size) = expected(honest()), expected(honest(held_out="folds"))
    assert size.value - size.low > size.high - size.value > 1.3 * (one_model.high - one_model.value)
    searched, _ = expected(honest(held_out="folds"), searched=True)
    assert searched.low < recall.low
    assert searched.high == recall.high


def test_the_variance_between_models_is_what_the_rows_do_not_explain():
    post, rng = honest(50_000, held_out="folds"), np.random.default_rng(0)
    noise, shifts = rng.normal(size=50_000), np.linspace(-0.5, 0.5, 10)
    assert model_variance(noise, post, post.units) < 1e-3
    found = model_variance(noise + shifts[post.fold], post, post.units)
    assert found == pytest.approx(shifts.var(ddof=1), rel=0.1)


def test_no_miss_and_no_long_answer_still_leave_room_for_some():
    post = honest(100)
    post = replace(post, y=post.proba.argmax(axis=1))
    recall, size = expected(post, beta=0)
    assert vars(recall) == pytest.approx({"value": 1, "low": 0.963, "high": 1}, abs=1e-3)
    assert vars(size) == pytest.approx({"value": 1, "low": 1, "high": 1.038}, abs=2e-3)
    assert width(expected(replace(post, groups=post.row // 10), beta=0)[0]) > 5 * width(recall)


def test_a_size_stays_between_the_shortest_answer_and_every_class():
    post = honest(20, held_out="folds")
    assert expected(post, beta=np.inf)[1].high == 4
    recall, size = expected_recall_and_size(post, np.zeros((20, 4), dtype=bool), True)
    assert recall.low == size.low == 0 < min(recall.high, size.high)


def test_one_group_says_nothing_about_others():
    recall, size = expected(replace(honest(50), groups=np.zeros(50)))
    assert (recall, size) == (Estimate(recall.value, 0, 1), Estimate(size.value, 1, 4))
