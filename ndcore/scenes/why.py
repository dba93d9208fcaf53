"""Why one case gets its answer, at every β."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ndcore.analysis.explaining.explanation import Explanation
from ndcore.arrays import Bools
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.stops import stops_of
from ndcore.scenes.one_row import probability_chart, say_answer
from ndcore.scenes.scene import Scene, Slider

MOST_MEASUREMENTS, MOST_CLASSES, MOST_COLUMNS = 7, 4, 40
_PATTERNS = ("", "/", ".", "x")


def _pull_chart(why: Explanation, sets: Bools) -> Chart:
    """A bar for each of the strongest measurements and each class that is in the answer at a stop."""
    p, pulls = why.probabilities.to_numpy(), why.all_pulls.to_numpy()
    classes = np.lexsort((-p, -sets.sum(axis=0)))[:MOST_CLASSES]
    strength = np.abs(pulls[:, classes] * np.sqrt(p[classes])).max(axis=1)
    shown = np.argsort(-strength, kind="stable")[:MOST_MEASUREMENTS]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "x": 100 * pulls[shown, column],
            "y": np.arange(len(shown)),
            "name": name,
            "showlegend": True,
            "marker": {
                "color": theme.class_colour(column),
                "pattern": {"shape": pattern, "fillmode": "overlay"},
            },
            "hovertemplate": "%{x:+.1f} points",
        }
        for column, name, pattern in zip(
            classes, theme.labels(why.probabilities.index[classes], 32), _PATTERNS, strict=False
        )
    ]
    reach = 105 * max(np.abs(pulls[np.ix_(shown, classes)]).max(), 0.01)
    measurements = theme.labels([why.measurement(name) for name in why.all_pulls.index[shown]], 40)
    figure = theme.figure(
        "What pulls toward each class in the answer",
        traces,
        theme.axis(
            "← away · points of probability · toward →",
            range=[-reach, reach],
            zeroline=True,
            zerolinecolor=theme.GREY,
        ),
        theme.named_axis("Measurement", measurements, range=[len(shown) - 0.5, -0.5]),
        height=340,
    )
    return Chart(
        "pulls", figure, {f"data.{i}.visible": sets[:, column] for i, column in enumerate(classes)}, width=1.6
    )


def why_scene(why: Explanation, live: bool = False) -> Scene:
    """The case's probabilities and pulls, at its decision or, if ``live``, at every β."""
    p, names = why.probabilities.to_numpy(), list(why.probabilities.index)
    stops = stops_of(why.decision) if live else np.array([why.decision.value])
    decisions = [replace(why.decision, value=value) for value in stops]
    sets = np.array([decision.sets(p[None])[0] for decision in decisions])
    charts = [probability_chart(p, names, sets, why.decision.ordinal)]
    if len(why.all_pulls):
        charts.append(_pull_chart(why, sets))
        charts[0].figure["layout"]["height"] = charts[1].figure["layout"]["height"]
    sentences = [
        f"{say_answer(p, names, members, decision)} {replace(why, decision=decision).say_missing()}".strip()
        for members, decision in zip(sets, decisions, strict=True)
    ]
    return Scene(charts, Slider.over(stops), sentences)


def case_table(why: Explanation) -> pd.DataFrame:
    """The case's measurements, the strongest first, above those of the most similar past cases."""
    strongest = [name for name in why.pulls.index if name in why.case.index]
    columns = list(dict.fromkeys([*strongest, *why.case.index]))[:MOST_COLUMNS]
    lines = [["This case", why.truth or "", *why.case[columns]]]
    for line, past in zip(why.similar.index, why.similar.astype(object).to_numpy(), strict=True):
        lines.append([f"Row {line:,}", past[0], *pd.Series(past[1:], why.case.index)[columns]])
    return pd.DataFrame(lines, columns=["Case", "True class", *map(str, columns)], dtype=object)
