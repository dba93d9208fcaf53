import numpy as np
import pytest
from scipy.stats import ks_2samp, multivariate_normal
from sklearn.datasets import make_moons

from ndcore.data.toys import TOYS, make_toy, true_proba, true_regions

every_toy = pytest.mark.parametrize("name", TOYS)


@every_toy
def test_a_seed_repeats_and_another_differs(name):
    first, again, other = (make_toy(name, 50, seed=seed) for seed in (1, 1, 2))
    assert first.X.equals(again.X) and first.y.equals(again.y)
    assert first.X.shape == (50, 2) and not first.X.equals(other.X)


@every_toy
@pytest.mark.parametrize("balance", [0.5, 0.15])
def test_true_probabilities_are_calibrated_on_the_toys_own_points(name, balance):
    data = make_toy(name, 20_000, balance=balance)
    for label, proba in zip(TOYS[name].classes, true_proba(name, data.X, balance=balance).T, strict=True):
        bins = (proba * 5).astype(int)
        surplus = np.bincount(bins, (data.y == label) - proba)
        assert (np.abs(surplus) <= 4 * np.sqrt(np.bincount(bins, proba * (1 - proba))) + 1e-6).all()


@every_toy
def test_both_ends_of_every_knob(name):
    toy = TOYS[name]
    for noise in (0, toy.max_noise):
        for balance in (0.001, 0.999):
            data = make_toy(name, len(toy.classes), noise, balance)
            assert sorted(data.y) == list(toy.classes)
            np.testing.assert_allclose(true_proba(name, data.X, noise, balance).sum(axis=1), 1)
    clean = make_toy(name, noise=0)
    assert (np.array(toy.classes)[true_proba(name, clean.X, 0).argmax(axis=1)] == clean.y).all()


def test_moons_are_scikit_learns():
    ours, (X, y) = make_toy("moons", 10_000, noise=0.3), make_moons(10_000, noise=0.3, random_state=0)
    for code, label in enumerate("AB"):
        for direction in ([1, 0], [0, 1], [1, 1], [1, -1]):
            assert ks_2samp(ours.X[ours.y == label] @ direction, X[y == code] @ direction).pvalue > 0.001


def test_gaussians_follow_bayes_rule_even_far_away():
    points = np.array([[0.3, -0.1], [-1, 2], [300, -400.5]])
    minus, plus = (multivariate_normal([s * 0.8, s * 0.6], 0.25).logpdf(points) for s in (-1, 1))
    expected = 1 / (1 + 3 * np.exp(minus - plus))
    np.testing.assert_allclose(true_proba("gaussians", points, 0.5, 0.25)[:, 1], expected, rtol=1e-6)


def test_true_regions():
    radii = np.array([0.89, 0.91, 1.19, 1.21, 1.69, 1.71])
    np.testing.assert_array_equal(true_regions("ring", np.outer(radii, [0.6, 0.8])), [-1, 0, 0, 1, 1, np.nan])
    across = [[-0.41, 0], [-0.39, 0], [0.39, 0], [0.41, 0], [0, 1]]
    np.testing.assert_array_equal(true_regions("discs", across, noise=0.8), [-1, 0, 0, 1, np.nan])
    assert [name for name in TOYS if true_regions(name, [[0, 0]]) is not None] == ["discs", "ring"]


def test_noise_moves_the_same_points():
    a, b, c = (make_toy("spirals", noise=noise).X for noise in (0.1, 0.2, 0.3))
    np.testing.assert_allclose(b - a, c - b, atol=1e-12)


@pytest.mark.parametrize(
    ("knobs", "message"),
    [
        ({"name": "cube"}, "Choose from: moons"),
        ({"size": 1}, "at least 2"),
        ({"noise": 5}, "from 0 to 0.8"),
        ({"noise": np.nan}, "from 0 to 0.8"),
        ({"balance": 1}, "below 1"),
    ],
)
def test_bad_knobs(knobs, message):
    with pytest.raises(ValueError, match=message):
        make_toy(**{"name": "moons", **knobs})
