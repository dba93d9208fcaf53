"""Charts of a sweep: the score curves, the set sizes and the recall of each class."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ndcore.arrays import Floats, Ints
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.stops import TICKS, place
from ndcore.scoring.percent import percent, short_percent
from ndcore.sets.beta import format_beta

CURVES = {
    "recall": ("Recall", "#009e73", "solid"),
    "f2": ("F2", "#cc79a7", "dashdot"),
    "f1": ("F1", "#2f7fd1", "dash"),
    "precision": ("Precision", "#d55e00", "dot"),
}
MOST_CLASSES = 14
MOST_SIZES = 6


def curve_figure(
    title: str, betas: Floats, scores: Mapping[str, Any], deviation: Mapping[str, Any] | None = None
) -> theme.Figure:
    """The paper's Figure 3: four scores against β from 0 to 4, with a band of ± ``deviation``."""
    x, shown = place(betas), [format_beta(beta) for beta in betas]
    traces = []
    for name, (caption, colour, dash) in CURVES.items():
        y = np.asarray(scores[name])
        if deviation is not None:
            low, high = np.clip([y - deviation[name], y + deviation[name]], 0, 1)
            traces.append(theme.spread(x, low.round(4), high.round(4), colour))
        hover = [f"{percent(score)} at β = {beta}" for score, beta in zip(y, shown, strict=True)]
        traces.append(theme.line(x, y, caption, colour, dash, hovertext=hover, hoverinfo="text+name"))
    lowest = np.min(np.asarray(scores["precision"])[x <= 4])
    ticks = {"tickvals": place(TICKS), "ticktext": [format_beta(tick) for tick in TICKS]}
    return theme.figure(
        title,
        traces,
        theme.axis("β", range=[-0.04, 4.04], **ticks),
        theme.percent_axis("Score", range=[max(lowest - 0.05, 0), 1.01]),
    )


def score_curves(
    betas: Floats, scores: Mapping[str, Floats], deviation: Mapping[str, Floats] | None
) -> Chart:
    """The curves with the current β marked. Both axes widen when β goes beyond 4."""
    figure = curve_figure("Scores as β moves", betas, scores, deviation)
    x, layout = place(betas), figure["layout"]
    figure["data"].append(theme.line([], [-1, 2], "β", theme.GREY, **theme.SILENT))
    figure["data"].append(
        theme.dots([], [], "", [colour for _, colour, _ in CURVES.values()], **theme.SILENT)
    )
    marker = f"data.{len(figure['data']) - 1}"
    moves = {
        f"data.{len(figure['data']) - 2}.x": np.column_stack([x, x]),
        f"{marker}.x": np.repeat(x[:, None], len(CURVES), axis=1),
        f"{marker}.y": np.column_stack([scores[name] for name in CURVES]),
        "layout.xaxis.range": [layout["xaxis"]["range"] if at <= 4 else [-0.05, 5.05] for at in x],
        "layout.yaxis.range": [layout["yaxis"]["range"] if at <= 4 else [0, 1.01] for at in x],
        "layout.xaxis.title.text": ["β" if at <= 4 else "β (compressed beyond 4)" for at in x],
    }
    return Chart("curves", figure, moves, width=1.7)


def _bar_labels(shares: Floats) -> list[list[str]]:
    return [[short_percent(share) for share in stop] for stop in shares.tolist()]


def set_sizes(sizes: Ints) -> Chart:
    """The share of answers of each size, given counts as (stops, sizes from 0). Large sizes share a bar."""
    k = sizes.shape[1] - 1
    first = np.arange(k + 1) if k <= MOST_SIZES else np.array([0, 1, 2, 3, 4, 6, 11])
    first = first[(first <= k) & ((first > 0) | sizes[:, 0].any())]
    last = np.append(first[1:] - 1, k)
    names = [
        f"{a}" if a == b else f"{a}+" if b == k else f"{a}–{b}" for a, b in zip(first, last, strict=True)
    ]
    shares = np.add.reduceat(sizes, first, axis=1) / sizes[0].sum()
    bars = {
        "type": "bar",
        "x": np.arange(len(names)),
        "marker": {"color": [theme.BOTH if size > 1 else theme.GREY for size in first]},
        "textposition": "outside",
        "textfont": {"size": 12},
        "constraintext": "none",
        "cliponaxis": False,
        "hovertemplate": "%{text} of answers<extra></extra>",
    }
    figure = theme.figure(
        "Size of the answers",
        [bars],
        theme.named_axis("Classes named", names),
        theme.percent_axis("Share of answers", range=[0, 1.01]),
    )
    return Chart("sizes", figure, {"data.0.y": shares, "data.0.text": _bar_labels(shares)}, width=0.9)


def class_recall(
    names: list[str], hits: Ints, counts: Ints, single_hits: Ints, found: int | None = None
) -> Chart:
    """Each class's recall, given hits as (stops, classes). Of many classes, the worst-served.

    A class that the visitor has ``found`` then comes first.
    """
    present = np.flatnonzero(counts)
    recall = hits / np.maximum(counts, 1)
    shown = np.broadcast_to(present, (len(hits), len(present)))
    title = "Recall of each class"
    if len(present) > MOST_CLASSES:
        rank = np.where(present == found, -1, recall[:, present])
        shown = present[np.argsort(rank, axis=1, kind="stable")[:, :MOST_CLASSES]]
        title = f"Worst {MOST_CLASSES} of {len(present):,} classes"
        title = f"Your class, and the worst {MOST_CLASSES - 1}" if (present == found).any() else title
    y = np.arange(shown.shape[1])
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": y,
        "marker": {"color": CURVES["recall"][1]},
        "showlegend": False,
        "textposition": "auto",
        "insidetextanchor": "start",
        "cliponaxis": False,
        "constraintext": "none",
        "hovertemplate": "%{hovertext}<extra></extra>",
    }
    single = theme.dots(
        [], y, "Single answer", "#555a63", "diamond", 8, hovertemplate="%{x}", showlegend=True
    )
    single["marker"]["line"] = {"color": "white", "width": 1}
    figure = theme.figure(
        title,
        [bars, single],
        theme.percent_axis(
            "Recall", range=[-0.02, 1.05], tickvals=[0, 0.5, 1], ticktext=["0%", "50%", "100%"]
        ),
        theme.named_axis("True class", [""] * len(y), range=[len(y) - 0.5, -0.5]),
    )
    short, full = (theme.labels(names, width) for width in (22, 80))
    moves = {
        "data.0.x": np.take_along_axis(recall, shown, axis=1),
        "data.1.x": (single_hits / np.maximum(counts, 1))[shown],
        "data.0.text": _bar_labels(np.take_along_axis(recall, shown, axis=1)),
        "data.0.hovertext": [
            [f"{full[c]}: {found[c]:,} of {counts[c]:,}" for c in stop]
            for stop, found in zip(shown, hits, strict=True)
        ],
        "layout.yaxis.ticktext": [[short[c] for c in stop] for stop in shown],
    }
    return Chart("classes", figure, moves, width=1.15)
