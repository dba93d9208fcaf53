import math
from fractions import Fraction

import numpy as np
import pytest

import ndcore as nd
from ndcore.sets.fbeta import expected_losses
from tests.exact import best_set, tied_counts

SQUARES = [Fraction(n, 6) for n in (0, 1, 2, 3, 4, 6, 9, 12, 18, 24, 30, 60, 600)]


def letters(row, beta, **options):
    return "".join("ABCDE"[j] for j in np.flatnonzero(nd.predict_sets([row], beta, **options)[0]))


@pytest.mark.parametrize("ordinal", [False, True])
@pytest.mark.parametrize("k", [1, 2, 3, 4, 6])
def test_sets_equal_brute_force_ties_included(k, ordinal):
    counts = np.vstack([tied_counts(k, 40, k), tied_counts(k, 20, k, total=1000)])
    proba = counts / counts.sum(axis=1, keepdims=True)
    for square in SQUARES:
        expected = [best_set(row, square, ordinal) for row in counts]
        np.testing.assert_array_equal(nd.predict_sets(proba, math.sqrt(square), ordinal), expected)
        if not ordinal:
            np.testing.assert_array_equal(nd.predict_sets(proba, [math.sqrt(square)] * k), expected)


@pytest.mark.parametrize(
    ("row", "beta", "expected"),
    [
        ((0.5, 0.3, 0.2), math.sqrt(2 / 3), "A"),
        ((0.5, 0.3, 0.2), math.sqrt(2 / 3) + 1e-6, "AB"),
        ((0.5, 0.3, 0.2), math.sqrt(2), "AB"),
        ((0.5, 0.3, 0.2), math.sqrt(2) + 1e-6, "ABC"),
        ((0.8, 0.2), math.sqrt(3), "A"),
        ((0.8, 0.2), math.sqrt(3) + 1e-6, "AB"),
        ((2 / 3, 1 / 3), 1, "A"),
        ((1 / 3, 2 / 3), 1, "B"),
        ((0.5, 0.5), 0, "A"),
        ((0.5, 0.5), 1, "AB"),
        ((1 / 3, 1 / 3, 1 / 3), 0, "A"),
        ((1 / 3, 1 / 3, 1 / 3), 1, "ABC"),
        ((1, 0, 0), 1e200, "A"),
        ((1, -0.0, 0), 5, "A"),
        ((1, 0, 0), math.inf, "ABC"),
        ((1 - 2e-17, 1e-17, 1e-17), 10_000, "A"),
    ],
)
def test_worked_values(row, beta, expected):
    assert letters(row, beta) == letters(row, [beta] * len(row)) == expected


def test_an_interval_keeps_the_class_between():
    assert letters((0.45, 0.10, 0.45), 1) == "AC"
    assert letters((0.45, 0.10, 0.45), 1, ordinal=True) == "ABC"
    assert letters((1, 0, 0), math.inf, ordinal=True) == "ABC"


def test_each_class_can_have_its_own_beta():
    assert letters((0.5, 0.3, 0.2), [0, 0, 2]) == "AC"
    assert letters((1, 0, 0), [0, math.inf, 100]) == "AB"


def test_expected_losses():
    np.testing.assert_allclose(expected_losses(np.array([0.5, 0.8, 1]), 1), [0.5, 1 - 0.8 * 2 / 3, 0.5])
    np.testing.assert_allclose(expected_losses(np.array([0.5, 0.8, 1]), math.inf), [0.5, 0.2, 0], atol=1e-12)


def test_rounded_and_single_precision_rows_are_renormalised():
    exact = np.random.default_rng(0).dirichlet(np.ones(26), 2000)
    for rough in (exact.round(2), exact.astype(np.float32), np.full((1, 3), 0.333)):
        clean = rough.astype(float) / rough.astype(float).sum(axis=1, keepdims=True)
        np.testing.assert_array_equal(nd.predict_sets(rough, 1.5), nd.predict_sets(clean, 1.5))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ((0.5, 0.2, 0.1), "sums to 0.8"),
        ((1.1, -0.1, 0), "negative"),
        ((np.nan, 0.5, 0.5), "missing"),
        ((np.inf, -np.inf, 0), "infinite"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    proba = np.full((100_000, 3), 1 / 3)
    proba[87_654] = row
    with pytest.raises(ValueError, match=f"Row 87654 .*{cause}"):
        nd.predict_sets(proba)
    with pytest.raises(ValueError, match=f"Row 87654 .*{cause}"):
        nd.sweep(proba, np.zeros(len(proba), dtype=int))


@pytest.mark.parametrize("beta", [-1, np.nan, "high", [1, 2, 3], None])
def test_a_bad_beta_is_refused(beta):
    with pytest.raises(ValueError, match="β must be"):
        nd.predict_sets([[0.5, 0.5]], beta)


def test_no_rows_give_no_sets():
    assert nd.predict_sets(np.empty((0, 3))).shape == (0, 3)


@pytest.mark.parametrize("total", [30, 300])
def test_flat_rows_of_many_classes_get_the_best_top_run(total):
    counts = np.random.default_rng(0).multinomial(total, np.full(20, 0.05), 100)
    mass = np.sort(counts)[:, ::-1].cumsum(axis=1).tolist()
    for square in SQUARES:
        best = [max(range(1, 21), key=lambda r: row[r - 1] / (square + r)) for row in mass]
        assert nd.predict_sets(counts / total, math.sqrt(square)).sum(axis=1).tolist() == best
