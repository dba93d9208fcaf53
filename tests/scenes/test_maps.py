"""The maps, the triangle and the quiz draw what the library computes."""

from dataclasses import replace
from itertools import product

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy.ndimage import label
from scipy.spatial import Delaunay

import ndcore as nd
from ndcore.analysis.builtin import builtin_origin, load_builtin
from ndcore.analysis.maps import SIDE, MapAnalysis
from ndcore.analysis.pairs import REST, choose_pair
from ndcore.analysis.specification import Specification
from ndcore.plots import theme
from ndcore.plots.stops import SLIDER
from ndcore.plots.triangle import ANSWERS, answer_corners
from ndcore.regions.mapping import ERRORS, RegionRule
from ndcore.regions.uses import measure_certainty
from ndcore.scenes.maps import region_scene, set_scene
from ndcore.scenes.quiz import quiz_scene
from ndcore.scenes.triangle import triangle_scene
from ndcore.scenes.uses import describe_use
from ndcore.sets.naming import say_sets


def work_on(name, specification=None, **knobs):
    origin = builtin_origin(name, **knobs)
    return nd.Analysis(load_builtin(origin), specification or Specification(), origin, name)


def pair_map(name, plus=None, minus=None, axes="discriminant", **knobs):
    work = work_on(name, **knobs)
    return MapAnalysis(work, choose_pair(work, plus, minus), axes)


def painted(figure, points):
    """The colour that each place of the grid is left with, once every area has been painted."""
    colours = np.full((SIDE, SIDE), figure["layout"]["plot_bgcolor"])
    for trace in figure["data"]:
        if trace["type"] == "contour" and trace["contours"]["coloring"] == "fill":
            left, top = (
                round((trace[f"{a}0"] - points.box[i, 0]) / trace[f"d{a}"]) for i, a in enumerate("xy")
            )
            inside = np.array(trace["z"]) > trace["contours"]["start"]
            colours[top : top + len(inside), left : left + inside.shape[1]][inside] = trace["colorscale"][-1][
                1
            ]
    return colours.ravel()


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("blobs", {}),
        ("blobs", {"floors": {"B": 3}}),
        ("five_blobs", {"learner": "forest"}),
        ("wine_quality", {"ordinal": True}),
        ("vowel", {}),
    ],
)
def test_the_set_map_paints_and_names_the_sets_at_every_stop(name, asked):
    maps = MapAnalysis(work_on(name, Specification(**asked)))
    (chart,), proba = set_scene(maps).charts, maps.probabilities()[0]
    for stop in (0, 7, 20, 60, 95, 100):
        sets, figure = replace(maps.decision, value=SLIDER[stop]).sets(proba), chart.at(stop)
        told = [text.replace("<br>", " ") for text in np.ravel(figure["data"][0]["text"])]
        assert told == say_sets(sets, maps.names).tolist()
        expected = [
            theme.class_colour(own.argmax()) if own.sum() == 1 else theme.SEVERAL[min(own.sum(), 4) - 2]
            for own in sets
        ]
        # Places within a twentieth of a cell of an edge may fall on its other side.
        assert np.mean(painted(figure, maps.points) == expected) > 0.985
    assert go.Figure(figure).layout.xaxis.title.text


@pytest.mark.parametrize("error", [None, 0.02, 0.1])
def test_the_region_map_is_that_of_the_estimator(error):
    maps = pair_map("moons")
    scene, points = region_scene(maps, RegionRule(error=error)), maps.points
    stop = int(np.searchsorted(ERRORS, error or 0))
    model = nd.UncertaintyRegions(tolerance=None if error else 0, error=error).fit(
        points.X_train, points.y_train
    )
    expected = np.array([theme.PALETTE[0], theme.GREY, theme.PALETTE[1]])[
        model.predict_region(points.grid(SIDE)) + 1
    ]
    assert np.mean(painted(scene.charts[0].at(stop), points) == expected) > 0.995
    found = measure_certainty(model, points.X_test, points.y_test)
    assert [each.values[stop] for each in scene.readouts] == [
        f"{found.certain.value:.1%}",
        f"{found.wrong.value:.1%}",
    ]


def test_the_opening_toy_has_each_region_in_one_piece():
    maps = pair_map("discs")
    near = maps.points.emptiness(SIDE) < 1
    assert [label((depth > 0) & near)[1] for depth in maps.regions(RegionRule()).depths] == [1, 1]


def test_the_plane_fades_where_no_point_can_be():
    points = pair_map("discs").points
    emptiness, grid = points.emptiness(SIDE).ravel(), points.grid(SIDE)
    from_the_discs = np.hypot(np.abs(grid[:, 0]) - 0.6, grid[:, 1]) - 1
    assert (emptiness[from_the_discs > 0.45] == 1).all()
    assert emptiness[from_the_discs < 0].mean() < 0.02


@pytest.mark.parametrize("family", ["rbf", "halfplane", "polynomial", "mlp"])
@pytest.mark.parametrize(("name", "noise"), [("gaussians", 0), ("discs", 0), ("discs", 2)])
def test_identical_separable_and_overlapping_points_give_a_map(name, noise, family):
    maps = pair_map(name, size=20, noise=noise, balance=0.05)
    for error in (None, 0.05):
        scene = region_scene(maps, RegionRule(family, error), truth=True)
        assert go.Figure(scene.charts[0].at(0)).layout.xaxis.title.text
        assert "2,000 held-out points" in scene.sentences[0]


def test_a_constant_axis_gives_a_map():
    maps = pair_map("image", 3, REST, ("region_pixel_count", "hue_mean"))
    assert np.ptp(maps.points.box, axis=1).min() > 0
    assert go.Figure(region_scene(maps, RegionRule()).charts[0].at(0))


def edited(maps, *asked):
    edit, said = maps.edit(*asked)
    return replace(maps, edits=(*maps.edits, *filter(None, [edit]))), said


def test_a_point_of_a_hidden_class_is_never_removed():
    maps = pair_map("blobs", 1, 0)
    whole = MapAnalysis(maps.work).points
    hidden = min(whole.X_train[whole.y_train == 2].tolist(), key=lambda place: place[1] - place[0])
    assert [maps.edit(shown, tuple(hidden), None)[0] for shown in (0, 1)] == [None, None]


def test_rows_on_one_spot_go_together_and_are_counted():
    maps = pair_map("car", 1, 0, ("buying", "maint"))
    count = int(maps.points.at((0, 0), 1).sum())
    after, said = edited(maps, 1, (0, 0), None)
    assert count > 1 and said == f"Removed {count} points of “acc”, which lay on one spot."
    assert len(after.points.y_train) == len(maps.points.y_train) - count


def test_a_point_of_the_rest_takes_the_class_that_is_near():
    maps = pair_map("blobs", 0, REST)
    assert [maps.edit(0, None, (x, -0.6))[1] for x in (-1.5, 1.5)] == [
        f"Added a point of “{c}”." for c in "BC"
    ]


def test_a_moved_point_keeps_its_class_and_its_group():
    maps = pair_map("vowel")
    before = maps.points
    after = edited(maps, int(before.y_train[0]), tuple(before.X_train[0]), (0.0, 0.0))[0].points
    np.testing.assert_array_equal(after.X_train, [*before.X_train[1:], [0, 0]])
    assert (after.y_train[-1], after.groups[-1]) == (before.y_train[0], before.groups[0])


def test_a_classs_last_point_stays():
    maps = pair_map("gaussians", size=20, balance=0.05)
    (last,) = maps.points.X_train[maps.points.y_train == 1]
    assert maps.edit(1, tuple(last), None) == (None, "Nothing else is left of “B”, so that point stays.")


def test_the_uses_say_what_happened_when_u_is_empty_or_everything():
    said = describe_use(pair_map("iris", 1, 0).effect("prune", RegionRule()))[0]
    assert said.startswith("U holds 0 of the 70 training rows. A learner needs some of each class, so the 20")
    said, table = describe_use(pair_map("discs", noise=2).effect("reject", RegionRule(error=0.05)))
    assert "would leave nothing answered" in said and table is None


@pytest.mark.parametrize("beta", [0.3, 1, 2.5, 20])
def test_each_region_of_the_triangle_holds_the_cases_with_its_answer(beta):
    proba = np.random.default_rng(0).dirichlet([0.6] * 3, 3000)
    sizes = ANSWERS.sum(axis=1)
    best = ((1 + beta**2) / (beta**2 + sizes) * (proba @ ANSWERS.T)).argmax(axis=1)
    for number, members in enumerate(ANSWERS):
        inside = Delaunay(answer_corners(members, beta)[:, :2]).find_simplex(proba[:, :2]) >= 0
        np.testing.assert_array_equal(inside, best == number)


def test_the_dragged_case_has_its_answer_everywhere():
    case = triangle_scene(nd.Decision()).case
    for stop in (0, 20, 55, 100):
        answers = np.take_along_axis(case.answers, (case.enters <= stop).sum(axis=0)[None] - 1, axis=0)[0]
        np.testing.assert_array_equal(ANSWERS[answers], nd.predict_sets(case.shares / 100, SLIDER[stop]))


def test_the_quiz_scores_every_answer_by_f1():
    quiz = quiz_scene(work_on("iris")).quiz
    for number, members in enumerate(product((0, 1), repeat=3)):
        assert quiz.scores[number] == pytest.approx([2 * held / (1 + sum(members)) for held in members])
    assert len(quiz.cases) == 40
    assert all(quiz.words[case.model] == "Iris-setosa" for case in quiz.cases if case.y > 0.65 * case.x)
