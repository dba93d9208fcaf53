"""The pairs of classes that are answered together most often, as a ranked list."""

import numpy as np

from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.scoring.together import Pairs


def pair_list(pairs: Pairs, names: list[str]) -> Chart:
    """One bar a pair, split by whether the true class is one of the two."""
    short, y = theme.labels(names, 20), np.arange(len(pairs.answers))
    parts = {
        "One of the two is true": (pairs.holding, theme.ACCENT),
        "Another class is true": (pairs.answers - pairs.holding, theme.GREY),
    }
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "x": counts,
            "y": y,
            "name": name,
            "showlegend": True,
            "marker": {"color": colour},
            "hovertemplate": f"{name} in %{{x:,}} answers<extra></extra>",
        }
        for name, (counts, colour) in parts.items()
    ]
    bars[-1] |= {"text": [f"{n:,}" for n in pairs.answers], "textposition": "outside", "cliponaxis": False}
    title = "Named together" + f": top {len(y)} of {pairs.total:,} pairs" * (pairs.total > len(y))
    figure = theme.figure(
        title if len(y) else "No pair of classes stands out",
        bars,
        theme.axis("Answers that name both", range=[0, 1.12 * pairs.answers.max(initial=4)]),
        theme.named_axis(
            "", [f"{short[a]} and {short[b]}" for a, b in pairs.classes], range=[max(len(y), 1) - 0.5, -0.5]
        ),
        height=150 + 24 * max(len(y), 2),
        barmode="stack",
    )
    return Chart("pairs", figure)
