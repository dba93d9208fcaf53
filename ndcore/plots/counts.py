"""How many rows each class has."""

import numpy as np

from ndcore.arrays import Ints
from ndcore.plots import theme
from ndcore.plots.chart import Chart

MOST_CLASSES = 30


def class_counts(names: list[str], counts: Ints, found: int | None = None) -> Chart:
    """One bar a class. Of many classes, the largest and the smallest, after any that was ``found``."""
    shown, title = np.arange(len(names)), "Rows of each class"
    if len(names) > MOST_CLASSES:
        order, half = np.argsort(-counts, kind="stable"), MOST_CLASSES // 2
        shown, title = (
            np.r_[order[:half], order[-half:]],
            f"The {half} largest and smallest of {len(names):,} classes",
        )
        shown = shown if found is None else np.r_[found, shown[shown != found]]
    bars = {
        "type": "bar",
        "x": np.arange(len(shown)),
        "y": counts[shown],
        "marker": {"color": [theme.class_colour(c) for c in shown.tolist()]},
        "texttemplate": "%{y:,}",
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": [theme.label(names[c]) for c in shown],
        "hovertemplate": "%{hovertext}: %{y:,} rows<extra></extra>",
    }
    x = theme.named_axis("Class", [theme.label(names[c], 18) for c in shown])
    return Chart("counts", theme.figure(title, [bars], x, theme.axis("Rows"), height=290))
