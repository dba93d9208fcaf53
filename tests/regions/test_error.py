"""Regions that are rarely wrong on held-out points."""

import numpy as np
import pytest
from scipy.stats import beta

from ndcore import UncertaintyRegions, load_dataset, make_toy
from ndcore.data.views import encoded_view, plane_view, two_classes
from ndcore.regions.mapping import ERRORS
from ndcore.regions.thresholds import Thresholds
from ndcore.regions.uses import measure_certainty

MOONS, NEW = make_toy("moons"), make_toy("moons", 3000, seed=1)


def over_splits(data, view=encoded_view, seeds=10, **options):
    """The share of held-out rows that is called certain, and the share of those that is wrong."""
    counts = np.zeros(3)
    for seed in range(seeds):
        split = view(data, seed=seed)
        model = UncertaintyRegions(**options).fit(split.X_train, split.y_train, split.groups)
        found = measure_certainty(model, split.X_test, split.y_test)
        counts += found.certain.total, found.certain.count, found.wrong.count
    return counts[1] / counts[0], counts[2] / max(counts[1], 1)


@pytest.mark.parametrize(
    ("name", "pair", "least"),
    [
        ("breast_cancer", ["malignant"], 0.9),
        ("sonar", ["rock"], 0.5),
        ("vehicle", ["opel", "saab"], 0),
        ("ecoli", ["im", "imU"], 0),
    ],
)
def test_a_large_claim_on_real_classes_is_rarely_wrong(name, pair, least):
    certain, wrong = over_splits(two_classes(load_dataset(name), *pair))
    assert certain >= least
    assert certain < 0.2 or wrong <= 0.06


def test_wrong_labels_do_not_erase_the_regions():
    data, flipped = make_toy("moons", 4000), np.random.default_rng(0).random(4000) < 0.02
    model = UncertaintyRegions(tolerance=None).fit(data.X, (data.y == "B") ^ flipped)
    found = measure_certainty(model, NEW.X, NEW.y == "B")
    assert found.certain.value >= 0.7
    assert found.wrong.value <= 0.06


def test_axes_that_saw_the_classes_do_not_fool_the_regions():
    def discriminant(data, seed):
        return plane_view(data, seed=seed, discriminant=True)

    noise = two_classes(load_dataset("sonar"), "rock")
    noise.X.iloc[:] = np.random.default_rng(0).normal(size=noise.X.shape)
    assert over_splits(noise, discriminant, 3, tolerance=None)[0] < 0.05


def test_with_groups_the_error_is_for_new_groups():
    # Each patient's rows lie together, and the class has nothing to do with where that is.
    rng = np.random.default_rng(0)
    patient = np.arange(600) // 10
    X, y = rng.normal(size=(60, 6))[patient] + rng.normal(0, 0.02, (600, 6)), patient % 2
    model = UncertaintyRegions(tolerance=None, capacity=4)
    assert model.fit(X, y).predict_region(X).all()
    assert not model.fit(X, y, patient).predict_region(X).any()


@pytest.mark.parametrize("family", ["rbf", "polynomial", "mlp"])
def test_the_error_only_takes_from_the_papers_regions_and_leaves_predict_alone(family):
    paper, kept = (
        UncertaintyRegions(family, capacity=4, error=e).fit(MOONS.X, MOONS.y) for e in (None, 0.01)
    )
    region = kept.predict_region(NEW.X)
    np.testing.assert_array_equal(region[region != 0], paper.predict_region(NEW.X)[region != 0])
    np.testing.assert_array_equal(kept.predict(NEW.X), paper.predict(NEW.X))


def test_half_planes_stay_the_papers():
    one, other = (UncertaintyRegions("halfplane", error=e).fit(MOONS.X, MOONS.y) for e in (None, 0.01))
    np.testing.assert_array_equal(one.side_scores(NEW.X), other.side_scores(NEW.X))


@pytest.mark.parametrize("noise", [0.1, 0.3])
def test_u_shrinks_as_the_error_grows_and_one_fit_gives_every_error(noise):
    data = make_toy("moons", noise=noise)
    model = UncertaintyRegions(tolerance=None, capacity=5).fit(data.X, data.y)
    edges, margin = model.thresholds(ERRORS), model.decision_function(NEW.X)
    assert (edges[1:, 0] >= edges[:-1, 0]).all() and (edges[1:, 1] <= edges[:-1, 1]).all()
    assert (edges[:, 0] < edges[:, 1]).all()
    for stop in (0, 8, 18):
        region = model.set_params(error=ERRORS[stop]).fit(data.X, data.y).predict_region(NEW.X)
        np.testing.assert_array_equal(region, 1 * (margin > edges[stop, 1]) - (margin < edges[stop, 0]))


def test_the_claims_keep_to_the_error_and_its_exact_bound():
    rng = np.random.default_rng(0)
    claimed = 0
    for size in rng.integers(10, 400, 200):
        margins = rng.normal(0, 4, size).round(1)
        positive = rng.random(size) < 1 / (1 + np.exp(-margins))
        low, high = Thresholds.of(margins, positive).at(0.05)
        sides = [positive[margins <= -low], ~positive[margins >= high]]
        wrong, claims = sum(map(np.sum, sides)), sum(map(len, sides))
        assert all(side.sum() <= 0.05 * len(side) for side in sides)
        assert not claims or beta.ppf(0.8, wrong + 1, claims - wrong) < 0.075
        claimed += claims > 0
    assert claimed > 150


def test_twenty_clean_points_are_too_few_and_twenty_one_suffice():
    levels = [Thresholds.of(np.arange(1.0, n + 1), np.ones(n, bool)).at(0.05).tolist() for n in (20, 21)]
    assert levels == [[np.inf, np.inf], [np.inf, 1]]
