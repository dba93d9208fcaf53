"""One case with three probabilities, dragged across the triangle: sets with nothing to train."""

from dataclasses import replace

import numpy as np

from ndcore.plots import theme
from ndcore.plots.stops import stops_of
from ndcore.plots.triangle import ANSWERS, CORNERS, triangle_chart
from ndcore.scenes.one_row import probability_chart
from ndcore.scenes.scene import Case, Scene, Slider
from ndcore.sets.decision import Decision
from ndcore.sets.naming import say_set

NAMES = ["A", "B", "C"]


def triangle_scene(decision: Decision, start: tuple[int, int, int] = (48, 47, 5)) -> Scene:
    """The triangle beside the case's probabilities. The case can stand on any three whole percentages."""
    shares = np.array([(a, b, 100 - a - b) for a in range(101) for b in range(101 - a)])
    stops, ladder = stops_of(decision), decision.rule.ladder(shares / 100)
    answers = np.array([ladder.members(size) for size in (1, 2, 3)])
    x, y = (shares / 100 @ CORNERS).round(3).T
    case = Case(
        x=x,
        y=y,
        start=shares.tolist().index(list(start)),
        shares=shares,
        enters=np.searchsorted(decision.rule.limit(stops), ladder.entries, side="right"),
        answers=(answers[:, :, None] == ANSWERS).all(axis=-1).argmax(axis=-1),
        held=(answers * shares).sum(axis=-1),
        words=[say_set(members, NAMES) for members in ANSWERS],
        fills=[[theme.faded(theme.class_colour(c), int(held)) for c, held in enumerate(a)] for a in ANSWERS],
        sentence="This case is {0}% A, {1}% B and {2}% C. At β = {beta} the answer is “{answer}”, which "
        "holds the true class {held} times in 100.",
    )
    bars = probability_chart(np.array(start) / 100, NAMES, ANSWERS[:1], in_order=True)
    bars.figure["layout"]["height"] = 420
    bars.figure["layout"]["yaxis"] |= {"range": [0, 110], "tickformat": "", "ticksuffix": "%"}
    bars.figure["data"][0] |= {"y": start, "texttemplate": "%{y:.0f}%"}
    return Scene([triangle_chart(stops, NAMES), replace(bars, moves={})], Slider.over(stops), case=case)
