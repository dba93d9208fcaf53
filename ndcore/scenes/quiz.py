"""Rounds of ten real flowers, in which a student picks sets and is scored against the model."""

from itertools import product

import numpy as np

from ndcore.analysis.maps import MapAnalysis
from ndcore.analysis.work import Analysis
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.plane import plane_figure, point_traces
from ndcore.scenes.scene import Quiz, QuizCase, Scene
from ndcore.scoring.percent import short_percent
from ndcore.scoring.scores import score_sets
from ndcore.sets.decision import Decision
from ndcore.sets.naming import say_set

ROUND = 10
# The two measurements on which the three species overlap most.
_AXES = ("sepal_length", "sepal_width")


def quiz_scene(iris: Analysis) -> Scene:
    """The student and the model see the same training points, and answer for held-out ones by F1."""
    maps = MapAnalysis(iris, None, _AXES)
    points, names, proba = maps.points, maps.names, maps.probabilities()[1]
    # An answer's number has a binary digit for each class, with the first class highest.
    answers = np.array(list(product((False, True), repeat=len(names))))
    chosen = Decision(1).sets(proba) @ (1 << np.arange(len(names)))[::-1]
    cases = [
        QuizCase(
            x=x,
            y=y,
            asked=f"Its sepals are {x:g} cm long and {y:g} cm wide.",
            truth=int(truth),
            model=int(answer),
            belief=", ".join(f"{short_percent(share)} {name}" for share, name in zip(p, names, strict=True)),
        )
        for (x, y), truth, answer, p in zip(points.X_test, points.y_test, chosen, proba, strict=True)
    ]
    quiz = Quiz(
        cases[: len(cases) // ROUND * ROUND],
        ROUND,
        names,
        words=[say_set(members, names) for members in answers],
        scores=[[score_sets(members[None], [y])["f1"] for y in range(len(names))] for members in answers],
    )
    looks = [theme.class_look(column) for column in range(len(names))]
    star = theme.dots([], [], "The new flower", theme.INK, "star", 20, hoverinfo="skip", zorder=3)
    traces = [*point_traces(points.X_train, points.y_train, names, looks), star]
    figure = plane_figure("Flowers whose species is known", points, traces, "rgba(0,0,0,0)")
    figure["layout"] |= {"dragmode": False, "height": 420}
    return Scene([Chart("quiz", figure)], beside=True, quiz=quiz)
