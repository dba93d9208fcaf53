import json

import numpy as np
import plotly.graph_objects as go
import pytest

import ndcore as nd
from ndcore.data.points import Edit, table_points, toy_points
from ndcore.data.views import closest_classes
from ndcore.plots.chart import to_json
from ndcore.plots.matrix import answer_matrix
from ndcore.plots.stops import SLIDER, place, slider_key, stops_of
from ndcore.posteriors.two_classes import fit_sigmoid, two_class_posteriors
from ndcore.regions.mapping import map_probabilities, map_regions
from ndcore.scenes.bands import band_scene
from ndcore.scenes.blobs import whole_percentages
from ndcore.scenes.choose import choice_scene
from ndcore.scenes.explore import explore_scene
from ndcore.scenes.maps import REGION_SIDE, region_scene, set_scene, toy_truth
from ndcore.scenes.one_row import entry_table, row_scene
from ndcore.scoring.together import answered_together
from ndcore.sets.naming import distinct_sets, say_sets

COLOURS = ["#2f7fd1", "#e69f00", "#009e73"]


def table(proba, y):
    n, k = np.shape(proba)
    classes = np.array([f"c{j}" for j in range(k)])
    return nd.Posteriors(
        np.array(proba, float), np.array(y), classes, np.arange(n), np.arange(n) % 5, np.zeros(n, int)
    )


def random_table(n, k):
    rng = np.random.default_rng(0)
    return table(rng.dirichlet(np.full(k, 0.3), n), rng.integers(k, size=n))


def assert_drawable(charts):
    """Plotly's own validation accepts every figure, at both ends of the slider."""
    for chart in charts:
        for stop in (0, len(next(iter(chart.moves.values()), [0])) - 1):
            assert go.Figure(chart.at(stop)).layout.xaxis.title.text


def test_the_slider_is_even_to_four_and_ends_at_infinity():
    np.testing.assert_allclose(place(SLIDER), np.arange(101) / 20)
    assert 4.3 < place(11) < 4.35
    assert (len(stops_of(nd.Decision(2))), len(stops_of(nd.Decision(2.01)))) == (101, 102)
    assert slider_key(nd.Decision(2)) == slider_key(nd.Decision(3)) != slider_key(nd.Decision(2.01))


def test_the_headline_names_a_neglected_class():
    scene = explore_scene(table([[0.95, 0.05]] * 100, [0] * 95 + [1] * 5), nd.Decision())
    assert scene.sentences[20].startswith("In 95.0% of cases")
    assert scene.sentences[20].endswith("is c1, found in 0 of its 5 cases.")
    assert scene.charts[2].at(20)["data"][0]["x"] == [1, 0]


@pytest.mark.parametrize("k", [2, 9, 200])
def test_charts_stay_small_and_valid_with_any_number_of_classes(k):
    post, decision = random_table(3000, k), nd.Decision(1.234)
    together = answered_together(post, decision.sets(post.proba))
    charts = [
        *explore_scene(post, decision).charts,
        *choice_scene(post, decision, nd.choose(post, nd.CostNeed())).charts,
        *row_scene(post.proba[0], post.names, decision, live=True).charts,
        answer_matrix(together, post.names),
    ]
    assert_drawable(charts)
    assert len(to_json(charts)) < 600_000
    np.testing.assert_array_equal(together.counts.sum(axis=1), np.bincount(post.y)[together.classes])
    assert sum(charts[1].at(30)["data"][0]["y"]) == pytest.approx(1, abs=1e-4)


def test_sets_are_told_apart_beyond_64_classes():
    sets = np.eye(130, dtype=bool)[[129, 0, 64, 129]]
    assert distinct_sets(sets)[1].tolist() == [0, 1, 2, 0]
    assert say_sets(sets, [str(j) for j in range(130)]).tolist() == ["129", "0", "64", "129"]


def test_the_steps_of_the_worked_row():
    table = entry_table(np.array([0.2, 0.5, 0.3, 0]), list("CABD"), nd.Decision())
    assert table["Class"].tolist() == list("ABCD")
    assert table["Joins the set"].tolist() == [
        "always in",
        "above β = 0.8165",
        "above β = 1.414",
        "only at β = ∞",
    ]


def test_a_floor_does_not_put_its_class_before_the_likeliest():
    p, decision = np.array([0.1, 0.271, 0.604, 0.025]), nd.Decision(0.5, (0, 3, 0, 0))
    losses = row_scene(p, list("ABCD"), decision).charts[1].at(0)["data"][0]["y"]
    assert losses[:2] == pytest.approx([0.396, 1 - 0.875 * 1.25 / 2.25], abs=1e-5)
    assert entry_table(p, list("ABCD"), decision)["Joins the set"][1] == "always in, through its floor"


@pytest.mark.parametrize("eta", [[0.5] * 10, [0, 1] * 5, np.linspace(0, 1, 10)])
def test_bands_are_drawn_for_any_probabilities(eta):
    scene = band_scene(table(np.c_[1 - np.array(eta), eta], [0, 1] * 5), nd.Decision(), COLOURS)
    assert_drawable(scene.charts)
    assert scene.readouts[0].values[20] == f"{np.mean(np.abs(np.array(eta) - 0.5) < 1 / 6 - 1e-9):.1%}"


def test_the_bands_bars_stand_where_the_learners_own_sigmoid_crosses():
    toy = nd.make_toy("gaussians")
    post = nd.cross_val_posteriors("svm", toy.X, toy.y)
    low, high = fit_sigmoid(post).crossing(np.array(nd.binary_band(1)))
    inside = (low < post.discriminant) & (post.discriminant < high)
    assert np.mean(inside == nd.predict_sets(post.proba).all(axis=1)) > 0.97


def test_two_classes_of_given_probabilities():
    post = table([[0.2, 0.6, 0.2], [1, 0, 0], [0, 0, 1]], [1, 2, 0])
    np.testing.assert_allclose(two_class_posteriors(post, 2, 1).proba, [[0.75, 0.25], [0.5, 0.5]])
    assert two_class_posteriors(post, 2, None).y.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    "decision", [nd.Decision(), nd.Decision(ordinal=True), nd.Decision(floors=(0, 3, 0))]
)
def test_the_set_map_equals_the_sets_at_every_stop(decision):
    points = toy_points("blobs", 100, 0.7, 0.5, 0)
    proba = map_probabilities(points, "logistic", 3, 30, 0)
    scene = set_scene(points, proba, decision, list("ABC"), COLOURS, "zoom")
    assert_drawable(scene.charts)
    for stop in (0, 7, 20, 60, 95, 100):
        sets = nd.Decision(SLIDER[stop], decision.floors, decision.ordinal).sets(proba[0])
        assert (
            np.ravel(scene.charts[0].at(stop)["data"][0]["text"]).tolist()
            == say_sets(sets, list("ABC")).tolist()
        )


@pytest.mark.parametrize("family", ["rbf", "halfplane", "polynomial", "mlp"])
@pytest.mark.parametrize(("name", "noise"), [("gaussians", 0), ("discs", 0), ("discs", 2)])
def test_identical_separable_and_overlapping_points_give_a_map(name, noise, family):
    points = toy_points(name, 20, noise, 0.05, 0)
    found = map_regions(points, {"family": family}, REGION_SIDE)
    scene = region_scene(points, found, "AB", COLOURS[:2], toy_truth(name, noise, 0.05, points, 0, 1), "zoom")
    assert_drawable(scene.charts)
    assert "2,000 held-out points" in json.loads(to_json(scene))["sentences"][0]


def test_edits_and_a_constant_axis():
    points = table_points(nd.load_dataset("image"), ["region_pixel_count", "hue_mean"], 0).pair(None, 3)
    assert np.ptp(points.box, axis=1).min() > 0
    added = points.edited([Edit(9.5, 0, 1)])
    assert added.removal(9.51, 0, (0.1, 0.1)) == Edit(9.5, 0)
    assert added.removal(9.7, 0, (0.1, 0.1)) is None
    np.testing.assert_array_equal(added.edited([Edit(9.5, 0)]).X_train, points.X_train)
    alone = points.edited([Edit(*point) for point in points.X_train[points.y_train == 1]])
    with pytest.raises(ValueError, match="Only one class"):
        map_regions(alone, {}, 10)


def test_the_closest_vehicles_are_the_two_cars():
    vehicle = nd.load_dataset("vehicle")
    assert closest_classes(vehicle.X, np.unique(vehicle.y, return_inverse=True)[1]) == (1, 2)


def test_percentages_keep_their_total():
    assert whole_percentages(np.array([1, 1, 1])) == [33, 34, 33]
    assert whole_percentages(np.zeros(2), 30) == [15, 15]
