import math

import numpy as np
import pytest
from scipy import stats

import ndcore as nd
from ndcore.choosing.recall import conformal_rank
from ndcore.sets.fbeta import FBeta
from tests.exact import tied_counts

DISTORTIONS = {
    "true": lambda p: p,
    "over-confident": lambda p: p**3,
    "rounded": lambda p: np.maximum(p.round(1), 0.01),
}


def population(distortion, n=30_000):
    rng = np.random.default_rng(0)
    truth = rng.dirichlet([1.5, 1, 0.7, 0.5], n)
    y = (truth.cumsum(axis=1) < rng.random((n, 1))).sum(axis=1)
    proba = DISTORTIONS[distortion](truth)
    return proba / proba.sum(axis=1, keepdims=True), y


def draws(proba, y, n):
    """1,000 calibration samples, each with new rows to judge it on."""
    rng = np.random.default_rng(1)
    for _ in range(1000):
        seen, new = rng.integers(len(y), size=n), rng.integers(len(y), size=300)
        yield proba[seen], y[seen], proba[new], y[new]


def assert_meets(recalls, target):
    error = np.std(recalls, axis=0) / math.sqrt(len(recalls))
    assert np.all(np.mean(recalls, axis=0) >= target - 3 * error)
    assert np.all(np.mean(recalls, axis=0) <= target + 0.05)


@pytest.mark.parametrize("distortion", DISTORTIONS)
def test_the_promise_holds_on_average(distortion):
    recalls = [
        nd.score_sets(nd.predict_sets(new, nd.beta_for_recall(proba, y, 0.9)), new_y)["recall"]
        for proba, y, new, new_y in draws(*population(distortion), 99)
    ]
    assert_meets(recalls, 0.9)


@pytest.mark.parametrize("distortion", DISTORTIONS)
def test_the_promise_holds_for_each_class(distortion):
    recalls = []
    for proba, y, new, new_y in draws(*population(distortion), 400):
        sets = nd.predict_sets(new, nd.class_betas_for_recall(proba, y, 0.9))
        recalls.append([sets[new_y == c, c].mean() for c in range(4)])
    assert_meets(recalls, 0.9)


def test_a_stated_confidence_holds():
    everything = np.sort(FBeta().covering(*population("true")))
    recalls = [
        np.searchsorted(everything, nd.beta_for_recall(proba, y, 0.9, confidence=0.9), "right")
        / len(everything)
        for proba, y, _, _ in draws(*population("true"), 150)
    ]
    assert np.mean(np.array(recalls) >= 0.9) >= 0.9 - 3 * math.sqrt(0.09 / 1000)


@pytest.mark.parametrize("n", [10, 45, 84, 1000])
def test_the_rank_with_confidence_is_the_least_whose_percentile_is_enough(n):
    enough = [m for m in range(1, n + 1) if stats.beta.ppf(0.1, m, n + 1 - m) >= 0.95]
    assert conformal_rank(n, 0.95, 0.9) == min(enough, default=n + 1)


def test_a_covering_beta_is_just_enough_ties_included():
    proba, y = tied_counts(0, 200, 4) / 12, np.arange(200) % 4
    for row, true, beta in zip(proba, y, FBeta().covering(proba, y), strict=True):
        assert nd.predict_sets([row], beta)[0, true]
        assert beta == 0 or not nd.predict_sets([row], min(max(beta - 1e-3, 0), 1e9))[0, true]


def test_repeats_do_not_count_as_more_rows():
    proba, y = population("true", 5)
    assert nd.beta_for_recall(proba, y, 0.9) == math.inf
    assert nd.beta_for_recall(np.vstack([proba] * 4), np.tile(y, 4), 0.9, np.repeat(range(4), 5)) == math.inf


def test_a_class_with_no_calibration_rows_joins_every_answer():
    proba, y = population("true", 200)
    assert nd.class_betas_for_recall(proba[y < 3], y[y < 3], 0.8, protect=[3]).tolist() == [0, 0, 0, math.inf]


@pytest.mark.parametrize("options", [{"recall": 95}, {"recall": 0}, {"confidence": 1}, {"repeat": [0]}])
def test_bad_targets_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        nd.beta_for_recall(*population("true", 20), **options)
