"""The band of two-class answers (the 2009 paper's Figure 1), and the losses that set its edges."""

from typing import Any

import numpy as np

from ndcore.arrays import Floats
from ndcore.data.order import content_order
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.theme import Look
from ndcore.posteriors.table import Posteriors
from ndcore.posteriors.two_classes import fit_sigmoid
from ndcore.scoring.percent import fine_percent
from ndcore.sets.band import answer_losses

MOST_POINTS = 400
_BINS = 40
_INWARDS = ["middle right", "middle left"]
# Plotly drops an empty label, and does not bring it back during a drag.
_BLANK = " "


def _answers(names: list[str]) -> list[str]:
    first, second = theme.labels(names, 18)
    return [first, "both", second]


def _zones(
    edges: Floats, ends: tuple[float, float], top: float, names: list[str], looks: list[Look]
) -> tuple[list[Any], dict[str, Any]]:
    """Three shaded zones and their names, as a figure's first four traces, with their moves."""
    bounds = np.column_stack([np.full(len(edges), ends[0]), edges.clip(*ends), np.full(len(edges), ends[1])])
    traces, moves = [], {}
    for i, colour in enumerate((looks[0].colour, theme.BOTH, looks[1].colour)):
        outline = theme.line(
            [], [-1, 2, 2, -1], "", theme.GREY if i == 1 else "rgba(0,0,0,0)", **theme.SILENT
        )
        outline["line"]["width"] = 1.5
        traces.append(
            {**outline, "fill": "toself", "fillcolor": theme.faded(colour, 0.3 if i == 1 else 0.12)}
        )
        moves[f"data.{i}.x"] = bounds[:, [i, i, i + 1, i + 1]]
    traces.append(theme.area_names([], [top] * 3, [], 15))
    moves["data.3.x"] = (bounds[:, 1:] + bounds[:, :-1]) / 2
    moves["data.3.text"] = np.where(np.diff(bounds) > 0.06 * (ends[1] - ends[0]), _answers(names), _BLANK)
    return traces, moves


def _edge_names(edges: Floats) -> list[list[str]]:
    """The edges as text, with the thirds as fractions. Edges that nearly meet go unnamed."""
    thirds = {1 / 3: "1/3", 2 / 3: "2/3"}
    return [
        [thirds.get(edge, fine_percent(edge)) if high - low > 0.1 else _BLANK for edge in (low, high)]
        for low, high in edges
    ]


def band_chart(
    post: Posteriors, edges: Floats, names: list[str], looks: list[Look], truth: Floats | None
) -> Chart:
    """The second class's probability against the discriminant, with held-out points and histograms below.

    ``truth`` has each row's true probability, if known. ``edges`` has the band's two edges at each stop.
    """
    sigmoid = fit_sigmoid(post)
    reach = sigmoid.crossing(np.array([0.001, 0.04, 0.96, 0.999]))
    ends = (
        float(np.clip(sigmoid.values.min(), reach[0], reach[1])),
        float(np.clip(sigmoid.values.max(), reach[2], reach[3])),
    )
    values, margin = sigmoid.values.clip(*ends), 0.02 * (ends[1] - ends[0])
    span = (ends[0] - margin, ends[1] + margin)
    crossings = sigmoid.crossing(edges)
    traces, moves = _zones(crossings, span, 1.09, names, looks)
    level = theme.line([*span, None, *span], [], "", theme.GREY, "dot", **theme.SILENT)
    level["line"]["width"] = 1.5
    grid = np.linspace(*span, 80)
    traces += [level, theme.line(grid, sigmoid.probability(grid), "", theme.GREY, **theme.SILENT)]
    moves["data.4.y"] = [[low, low, None, high, high] for low, high in edges]
    traces.append({**theme.words([ends[0], ends[1]], [], []), "textposition": ["top right", "bottom left"]})
    moves |= {"data.6.y": edges, "data.6.text": _edge_names(edges)}
    drawn = content_order(post.proba[: post.n_rows], post.y[: post.n_rows])[:MOST_POINTS]
    plus = theme.labels(names, 24)[1]
    for column, name in enumerate(theme.labels(names, 32)):
        own, colour = drawn[post.y[drawn] == column], looks[column].colour
        counts, bins = np.histogram(values[post.y == column], _BINS, ends)
        hover = "%{hovertext}<extra></extra>"
        shares = [fine_percent(share) for share in post.proba[own, 1]]
        points = theme.class_dots(values[own], post.proba[own, 1], name, looks[column])
        outline = theme.line(
            bins.repeat(2), np.pad(counts.repeat(2), 1), "", colour, theme.DASHES[2 * column]
        )
        fill = {"yaxis": "y2", "fill": "tozeroy", "fillcolor": theme.faded(colour, 0.35)}
        traces += [
            {**points, "opacity": 0.75, "hovertemplate": hover, "hovertext": shares},
            {**outline, **fill, **theme.SILENT},
        ]
    if truth is not None:
        known = theme.dots(values[drawn], truth[post.row[drawn]], "True probability", theme.INK, size=4)
        bayes = theme.line(span, [0.5, 0.5], "Bayes boundary", theme.INK, "dash")
        traces += [{**known, "hoverinfo": "skip"}, {**bayes, "hoverinfo": "skip"}]
    measure = (
        f"Evidence for {plus} (log-odds)"
        if sigmoid.is_log_odds
        else f"Evidence for {plus} (the discriminant)"
    )
    sample = f" ({MOST_POINTS} of {post.n_rows:,} rows drawn)" * (post.n_rows > MOST_POINTS)
    figure = theme.figure(
        f"The three answers{sample}",
        traces,
        theme.axis(
            measure + ", cut off at the ends" * bool((values != sigmoid.values).any()),
            range=span,
            anchor="y2",
        ),
        theme.percent_axis(
            f"Probability of{'<br>' if len(plus) > 14 else ' '}{plus}",
            range=[-0.04, 1.17],
            domain=[0.25, 1],
            showgrid=False,
            dtick=0.5,
        ),
        yaxis2=theme.axis(post.line_word.capitalize(), domain=[0, 0.21], rangemode="tozero", nticks=3),
        height=360,
    )
    return Chart("band", figure, moves, width=1.5)


def loss_chart(edges: Floats, names: list[str], looks: list[Look]) -> Chart:
    """The expected loss of each answer against that probability.

    The band is where "both" is the lowest line.
    """
    eta = np.array([0.0, 1.0])
    traces, moves = _zones(edges, (0, 1), 1.07, names, looks)
    styles = zip(
        _answers(names), (looks[0].colour, theme.BOTH, looks[1].colour), ("dash", "solid", "dot"), strict=True
    )
    traces += [theme.line(eta, [], name, colour, dash, hoverinfo="skip") for name, colour, dash in styles]
    traces += [theme.line([], [], "The least", theme.INK, hoverinfo="skip")]
    losses = np.array([answer_losses(eta, *band) for band in edges])
    moves |= {f"data.{4 + answer}.y": losses[:, answer] for answer in range(3)}
    moves["data.7.x"] = corners = np.column_stack([np.zeros(len(edges)), edges, np.ones(len(edges))])
    moves["data.7.y"] = np.array([answer_losses(x, *x[1:3]).min(axis=0) for x in corners])
    traces.append({**theme.words([], [0.05, 0.05], []), "cliponaxis": False, "textposition": _INWARDS})
    moves |= {"data.8.x": edges, "data.8.text": _edge_names(edges)}
    figure = theme.figure(
        "Why the edges lie there",
        traces,
        theme.percent_axis(
            f"Probability of {theme.labels(names, 24)[1]}", range=[-0.002, 1.002], showgrid=False, dtick=0.5
        ),
        theme.axis("Expected loss of the answer", range=[0, 1.14]),
        height=360,
    )
    return Chart("loss", figure, moves)
