import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import ndcore as nd
from ndcore.analysis.explaining.explanation import Explanation
from ndcore.analysis.pairs import choose_pair
from ndcore.data.views import closest_classes
from ndcore.plots.chart import to_json
from ndcore.plots.stops import SLIDER, place, slider_key, stops_of
from ndcore.plots.theme import GREY, pair_looks
from ndcore.posteriors.two_classes import fit_sigmoid, two_class_posteriors
from ndcore.scenes.bands import band_scene
from ndcore.scenes.choose import choice_scene
from ndcore.scenes.explore import explore_scene, introductions
from ndcore.scenes.one_row import entry_table, loss_chart
from ndcore.scenes.together import together_chart
from ndcore.scenes.why import why_scene
from ndcore.scoring.together import answered_together
from ndcore.sets.naming import distinct_sets, say_sets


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
    charts = [
        *explore_scene(post, decision).charts,
        *choice_scene(post, decision, nd.choose(post, nd.CostNeed())).charts,
        loss_chart(post.proba[0], decision),
        *why_scene(
            Explanation(pd.Series(), pd.Series(post.proba[0], post.names), decision), live=True
        ).charts,
        together_chart(post, decision.sets(post.proba)),
    ]
    assert_drawable(charts)
    assert len(to_json(charts)) < 600_000
    together = answered_together(post, decision.sets(post.proba))
    np.testing.assert_array_equal(together.counts.sum(axis=1), np.bincount(post.y))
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
    losses = loss_chart(p, decision).at(0)["data"][0]["y"]
    assert losses[:2] == pytest.approx([0.396, 1 - 0.875 * 1.25 / 2.25], abs=1e-5)
    assert entry_table(p, list("ABCD"), decision)["Joins the set"][1] == "always in, through its floor"


@pytest.mark.parametrize("eta", [[0.5] * 10, [0, 1] * 5, np.linspace(0, 1, 10)])
def test_bands_are_drawn_for_any_probabilities(eta):
    work = nd.analyse(table(np.c_[1 - np.array(eta), eta], [0, 1] * 5))
    scene = band_scene(work, choose_pair(work))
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


def test_the_closest_vehicles_are_the_two_cars():
    vehicle = nd.load_dataset("vehicle")
    assert closest_classes(vehicle.X, np.unique(vehicle.y, return_inverse=True)[1]) == (1, 2)


def test_the_edges_of_a_wide_band_and_a_nearly_full_bar_keep_their_digits():
    work = nd.analyse(table([[0.9, 0.1]] * 199 + [[0.1, 0.9]] * 2, [0] * 200 + [1]))
    sentences = dict(zip(SLIDER, band_scene(work, choose_pair(work)).sentences, strict=True))
    assert "between 0.04% and 99.96%" in sentences[50]
    assert "between 0.0001% and 99.9999%" in sentences[1000]
    assert explore_scene(work.post, work.decision).charts[2].at(0)["data"][0]["text"] == ["99.5%", "100%"]


def test_the_two_classes_of_a_pair_never_look_alike():
    for plus in range(90):
        for minus in (None, *range(plus)):
            first, second = pair_looks(minus, plus)
            assert first.colour not in (second.colour, GREY) and first.symbol != second.symbol


def test_the_introduction_follows_a_case_that_a_second_class_saves():
    work = nd.analyse(table([[0.9, 0.1, 0], [0.03, 0.42, 0.55], [0.03, 0.42, 0.55]], [0, 2, 1]))
    texts = introductions(work)
    assert "this “c1” (row 3): the model gives “c2” 55% and “c1” 42%" in texts[0]
    assert "At β = 0 it answers “c2”, which misses" in texts[0]
    assert "At β = 1 it answers “c1 or c2”, which holds" in texts[20]
