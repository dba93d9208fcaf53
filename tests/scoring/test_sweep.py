import math
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import ndcore as nd
from ndcore.scoring.scores import brier_rows
from ndcore.scoring.sweep import tally
from ndcore.sets.fbeta import beta_rule
from tests.exact import tied_counts

BETAS = [2, 0, 1, math.inf, 1, *np.sqrt(np.arange(1, 30) / 6), 1e3, 1e200]


def one_at_a_time(sets_at, values, y):
    return pd.DataFrame([nd.score_sets(sets_at(value), y) for value in values])


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        (1, {"f1": 1, "f2": 1, "precision": 1, "u65": 1, "u80": 1}),
        (2, {"f1": 0.667, "f2": 0.833, "precision": 0.5, "u65": 0.65, "u80": 0.8}),
        (3, {"f1": 0.5, "f2": 0.714, "precision": 0.333, "u65": 0.467, "u80": 0.6}),
    ],
)
def test_worked_scores(size, expected):
    sets = [np.arange(4) < size]
    right, wrong = nd.score_sets(sets, [0]), nd.score_sets(sets, [3])
    assert {name: right[name] for name in expected} == pytest.approx(expected, abs=5e-4)
    assert (right["recall"], right["size"], wrong["size"]) == (1, size, size)
    assert all(wrong[name] == 0 for name in [*expected, "recall"])


def test_a_tables_score_is_the_mean_of_its_rows_and_an_empty_set_is_a_miss():
    scores = nd.score_sets([[1, 0, 0], [1, 1, 1], [0, 0, 0]], [0, 0, 0])
    assert scores["f1"] == pytest.approx((1 + 0.5 + 0) / 3)
    assert scores["empty"] == scores["single"] == pytest.approx(1 / 3)


def test_the_brier_score_is_half_the_usual_one():
    np.testing.assert_allclose(brier_rows([[0.5, 0.3, 0.2], [0, 0, 1]], [0, 0]), [0.19, 1])


@pytest.mark.parametrize("ordinal", [False, True])
@pytest.mark.parametrize(("n", "k"), [(300, 1), (300, 2), (300, 5), (6000, 30)])
@pytest.mark.parametrize("betas", [BETAS, [0.5, 1], [0], [math.inf]])
def test_the_sweep_equals_the_sets_ties_included(n, k, ordinal, betas):
    n = min(n, 300) if ordinal else n
    proba = tied_counts(k, n, k) / 12
    y = np.random.default_rng(1).integers(k, size=n)
    swept = nd.sweep(proba, y, betas, ordinal=ordinal)
    assert swept.pop("beta").tolist() == betas
    pd.testing.assert_frame_equal(
        swept, one_at_a_time(lambda b: nd.predict_sets(proba, b, ordinal), betas, y)
    )
    for beta, hits in zip(betas, tally(proba, y, beta_rule(ordinal), betas).class_hits, strict=True):
        right = nd.predict_sets(proba, beta, ordinal)[np.arange(n), y]
        np.testing.assert_array_equal(hits, np.bincount(y[right], minlength=k))


def test_floors_raise_a_classs_own_beta():
    proba, y = tied_counts(0, 300, 4) / 12, np.arange(300) % 4
    floors = [0, 2, math.inf, 0.5]
    expected = one_at_a_time(lambda beta: nd.predict_sets(proba, np.maximum(beta, floors)), BETAS, y)
    pd.testing.assert_frame_equal(nd.sweep(proba, y, BETAS, floors=floors).drop(columns="beta"), expected)


def test_at_zero_every_score_is_the_accuracy():
    proba, y = np.random.default_rng(0).dirichlet(np.ones(5), 500), np.arange(500) % 5
    at_zero = nd.sweep(proba, y, [0]).iloc[0]
    np.testing.assert_allclose(at_zero["f1":"u80"], (proba.argmax(axis=1) == y).mean())


def test_a_neglected_class_is_plain_to_see():
    counts = tally(np.tile([0.95, 0.05], (100, 1)), np.repeat([0, 1], [95, 5]), beta_rule(), [1])
    assert counts.scores()["recall"][0] == 0.95
    assert counts.class_hits.tolist() == [[95, 0]]


def test_a_tall_sweep_needs_less_than_twice_its_input():
    proba = np.random.default_rng(0).dirichlet(np.ones(10), 1_000_000)
    y = np.arange(len(proba)) % 10
    tracemalloc.start()
    nd.sweep(proba, y, np.linspace(0, 4, 101))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * proba.nbytes


@pytest.mark.parametrize("y", [["a", "b"], [0, 2], [0, -1], [0.5, 1], [0]])
def test_labels_must_be_column_numbers(y):
    with pytest.raises(ValueError, match=r"^y "):
        nd.sweep([[0.5, 0.5]] * 2, y)
