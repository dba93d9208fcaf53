"""Recall against the size of the answers: what each extra class buys."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ndcore.arrays import Floats
from ndcore.choosing.choice import Choice
from ndcore.plots import theme
from ndcore.plots.chart import Chart

HOVER = "Recall %{y} with %{x:.2f} classes<extra>%{fullData.name}</extra>"


def single_answer(accuracy: float) -> dict[str, Any]:
    return theme.dots([1], [accuracy], "Single answer", theme.GREY, "diamond", 13, hovertemplate=HOVER)


def tradeoff_figure(title: str, traces: list[dict[str, Any]], widest: float, lowest: float) -> theme.Figure:
    x = theme.axis("Classes per answer, on average", range=[1 - 0.04 * max(widest - 1, 1), widest])
    room = 0.06 * max(1 - lowest, 0.02)
    legend = {"x": 1, "y": 0, "xanchor": "right", "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"}
    y = theme.percent_axis("Recall", range=[lowest - room, 1 + room]) | {"tickformat": ".1~%"}
    return theme.figure(
        title, traces, x, y, legend=legend, height=330, margin={"l": 55, "r": 15, "t": 36, "b": 45}
    )


def choice_chart(
    curve: Mapping[str, Floats], in_use: Mapping[str, Floats], accuracy: float, choice: Choice | None
) -> Chart:
    """The curve over every β, the decision in use at each stop, and the choice with its intervals."""
    size, recall = curve["size"], curve["recall"]
    traces = [
        theme.line(size, recall, "Every β", theme.ACCENT, hovertemplate=HOVER, showlegend=False),
        theme.dots([], [], "In use", theme.ACCENT, "circle", 12, hovertemplate=HOVER),
        single_answer(accuracy),
    ]
    widest = max(size[np.argmax(recall >= 0.995)], 1.5)
    if choice:
        mark = theme.dots([choice.size.value], [choice.recall.value], "Your need", "#d55e00", "star", 16)
        for axis, estimate in (("x", choice.size), ("y", choice.recall)):
            up, down = estimate.high - estimate.value, estimate.value - estimate.low
            mark[f"error_{axis}"] = {
                "array": [up],
                "arrayminus": [down],
                "symmetric": False,
                "color": "#d55e00",
            }
        traces.append({**mark, "hovertemplate": HOVER})
        widest = max(widest, choice.size.high)
    figure = tradeoff_figure("What longer answers buy", traces, 1.05 * widest, min(recall[0], accuracy))
    left = figure["layout"]["xaxis"]["range"][0]
    moves = {
        "data.1.x": in_use["size"][:, None],
        "data.1.y": in_use["recall"][:, None],
        "layout.xaxis.range": [[left, 1.05 * max(widest, at)] for at in in_use["size"]],
    }
    return Chart("tradeoff", figure, moves, width=1.6)
