"""Recall and answer size for each value of a column."""

from collections.abc import Sequence

import numpy as np

from ndcore.arrays import Floats
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.curves import CURVES
from ndcore.scoring.percent import percent


def _height(names: Sequence[str]) -> int:
    return 130 + 26 * max(len(names), 4)


def _values_axis(column: str, names: Sequence[str]) -> dict[str, object]:
    return theme.named_axis(theme.label(column, 30), theme.labels(names, 28), range=[len(names) - 0.5, -0.5])


def recall_by_chart(
    title: str, column: str, names: Sequence[str], recall: Floats, ends: Floats, overall: Floats
) -> Chart:
    """``recall`` is as (stops, values), and ``ends`` has each one's interval along a last axis."""
    y, colour = np.arange(len(names)), CURVES["recall"][1]
    gaps = np.full((*recall.shape, 1), np.nan)
    traces = [
        theme.line([], [-1, len(names)], "All rows", theme.GREY, "dash", hoverinfo="skip"),
        theme.line([], np.column_stack([y, y, gaps[0]]).ravel(), "95% interval", colour, hoverinfo="skip"),
        theme.dots([], y, "Recall", colour, size=11, hoverinfo="text", showlegend=False),
    ]
    moves = {
        "data.0.x": np.column_stack([overall, overall]),
        "data.1.x": np.concatenate([ends, gaps], axis=-1).reshape(len(recall), -1),
        "data.2.x": recall,
        "data.2.hovertext": [list(map(percent, stop)) for stop in recall.tolist()],
    }
    x = theme.percent_axis("Recall", range=[max(ends.min() - 0.03, -0.02), 1.02])
    return Chart(
        "by-recall",
        theme.figure(title, traces, x, _values_axis(column, names), height=_height(names)),
        moves,
        width=1.6,
    )


def size_by_chart(column: str, names: Sequence[str], size: Floats) -> Chart:
    bars: dict[str, object] = {
        "type": "bar",
        "orientation": "h",
        "y": np.arange(len(names)),
        "marker": {"color": theme.BOTH},
    }
    bars |= {"texttemplate": "%{x:.2f}", "hoverinfo": "skip", "name": "Mean size", "showlegend": True}
    x = theme.axis("Classes per answer")
    figure = theme.figure(
        "Size of their answers", [bars], x, _values_axis(column, names), height=_height(names)
    )
    widest = np.maximum(np.ceil(size.max(axis=1)), 2)
    return Chart(
        "by-size", figure, {"data.0.x": size, "layout.xaxis.range": np.column_stack([0 * widest, widest])}
    )
