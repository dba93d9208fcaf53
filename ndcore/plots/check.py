"""Recall on later rows, and the sizes of their answers."""

import numpy as np
import pandas as pd

from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.scoring.percent import percent

MOST_SHOWN = 24


def recall_chart(name: str, title: str, axis: str, table: pd.DataFrame, target: float | None) -> Chart:
    """Each line of ``table`` as a dot with its 95% interval. A cross marks one that is below its target."""
    table = table[table["cases"] > 0]
    table = table if len(table) <= MOST_SHOWN else table.nsmallest(MOST_SHOWN, "high")
    recall, below = table["recall"].to_numpy(), (table["verdict"] == "below").to_numpy()
    bars = {"array": table["high"].to_numpy() - recall, "arrayminus": recall - table["low"].to_numpy()}
    dots = theme.dots(
        np.arange(len(table)),
        recall,
        "Recall",
        np.where(below, "#d55e00", theme.ACCENT).tolist(),
        error_y={**bars, "color": theme.GREY, "thickness": 1.5},
        hovertext=[
            f"{theme.label(t.Index)}: {percent(t.recall)} of {t.cases:,} cases" for t in table.itertuples()
        ],
        hovertemplate="%{hovertext}<extra></extra>",
    )
    dots["marker"]["symbol"] = np.where(below, "x", "circle").tolist()
    ends = [-0.5, len(table) - 0.5]
    line = [] if target is None else [theme.line(ends, [target] * 2, "Target", theme.GREY, "dash")]
    if "target" in table and (own := table["target"].astype(float)).notna().any():
        marks = theme.dots(np.flatnonzero(own.notna()), own.dropna().to_numpy(), "Class target", theme.GREY)
        line.append(marks | {"marker": {"symbol": "line-ew-open", "size": 30, "color": "#d55e00"}})
    x = theme.named_axis(axis, theme.labels(list(table.index), 16), range=ends)
    return Chart(name, theme.figure(title, [dots, *line], x, theme.percent_axis("Recall"), height=310))


def size_chart(sizes: pd.DataFrame) -> Chart:
    """The share of answers of each size, on the held-out rows and now."""
    series = (("before", "Held-out rows", theme.GREY), ("now", "New rows", theme.ACCENT))
    bars = [
        {
            "type": "bar",
            "x": sizes.index.to_numpy(),
            "y": sizes[when].to_numpy(),
            "name": label,
            "marker": {"color": colour},
        }
        for when, label, colour in series
    ]
    x = theme.axis("Classes in the answer", tickformat="d", dtick=1 + int(sizes.index.max()) // 12)
    figure = theme.figure("Sizes of the answers", bars, x, theme.percent_axis("Share of answers"), height=310)
    return Chart("check-sizes", figure)
