"""The 2009 paper's Figure 2, from our run."""

import pandas as pd

from ndcore.plots import theme
from ndcore.plots.chart import Chart

_TITLES = {"f1": "F1", "recall": "Recall", "precision": "Precision"}


def brier_panel(
    points: pd.DataFrame, published: pd.DataFrame, score: str, r: float, r_published: float
) -> Chart:
    """One point for each data set and learner, with the published ones in grey."""
    hover = {"hovertemplate": "%{text}: Brier %{x:.3f}, %{y}<extra></extra>"}

    def place(table: pd.DataFrame) -> dict[str, list[object]]:
        return {
            "x": list(table["brier"]),
            "y": list(table[score]),
            "text": list(table["dataset"] + ", " + table["learner"]),
        }

    traces = [
        theme.dots(name="Paper", colour=theme.GREY, symbol="circle-open", size=6, **place(published), **hover)
    ]
    for i, learner in enumerate(("nb", "svm", "lr")):
        own = points[points["learner"] == learner]
        traces.append(theme.class_dots(name=learner, look=theme.class_look(i), **place(own), **hover))
    title = f"{_TITLES[score]}: r = {r:.2f} (paper {r_published:.2f})"
    return Chart(
        "brier",
        theme.figure(
            title, traces, theme.axis("Brier score"), theme.percent_axis(_TITLES[score]), height=310
        ),
        width=1.3,
    )
