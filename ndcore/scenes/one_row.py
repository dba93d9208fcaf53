"""The algorithm on one row, step by step."""

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Floats
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.stops import stops_with
from ndcore.scenes.scene import Scene, Slider, percent
from ndcore.sets.beta import format_beta, reach
from ndcore.sets.decision import Decision
from ndcore.sets.fbeta import entry_points, expected_losses
from ndcore.sets.ladder import answer_ladder
from ndcore.sets.naming import say_set

MOST = 12


def probability_chart(p: Floats, names: list[str], sets: Bools, ordinal: bool = False) -> Chart:
    """The likeliest classes of one row, filled at the stops (lines of ``sets``) that answer with them."""
    shown = np.argsort(-p, kind="stable")[:MOST]
    shown = np.sort(shown) if ordinal else shown
    bars = {
        "type": "bar",
        "x": np.arange(len(shown)),
        "y": p[shown],
        "marker": {"line": {"color": [theme.class_colour(c) for c in shown], "width": 2}},
        "texttemplate": "%{y:.1%}",
        "textposition": "outside",
        "hoverinfo": "skip",
    }
    title = "Probabilities" if len(p) <= MOST else f"Top {MOST} of {len(p)} probabilities"
    figure = theme.figure(
        f"{title} (filled: answered)",
        [bars],
        theme.named_axis("Class", [theme.label(names[c], 20) for c in shown]),
        theme.percent_axis("Probability", range=[0, 1.1]),
        height=290,
    )
    fills = [[theme.faded(theme.class_colour(c), 1 if held[c] else 0) for c in shown] for held in sets]
    return Chart("probabilities", figure, {"data.0.marker.color": fills})


def _loss_chart(losses: Floats, sizes: list[int]) -> Chart:
    width = min(losses.shape[1], max(MOST, max(sizes) + 2))
    bars = {
        "type": "bar",
        "x": np.arange(1, width + 1),
        "marker": {"colorscale": [[0, theme.GRID], [1, theme.BOTH]], "cmin": 0, "cmax": 1},
        "showlegend": False,
        "texttemplate": "%{y:.3f}",
        "textposition": "outside",
        "hovertemplate": "%{x} classes: %{y:.4f}<extra></extra>",
    }
    figure = theme.figure(
        "Expected loss (▼ the answer)",
        [bars, theme.dots([], [1.14], "", theme.INK, "triangle-down", 12, **theme.SILENT)],
        theme.axis("Classes named", showgrid=False),
        theme.axis("1 − expected Fβ", range=[0, 1.2]),
        height=290,
    )
    moves = {
        "data.0.y": losses[:, :width],
        "layout.xaxis.range": [[0.4, min(width, max(MOST, size + 2)) + 0.6] for size in sizes],
        "layout.xaxis.dtick": [max(size // MOST, 1) for size in sizes],
        "data.1.x": [[size] for size in sizes],
        "data.0.marker.color": np.equal.outer(sizes, np.arange(1, width + 1)).astype(int),
    }
    return Chart("losses", figure, moves)


def row_scene(p: Floats, names: list[str], decision: Decision, live: bool = False) -> Scene:
    """One row's probabilities and each size's expected loss, at the decision's β or, if ``live``, all."""
    stops = stops_with(decision.beta) if live else np.array([decision.beta])
    ladder = answer_ladder(p[None], decision)
    answers = np.array([ladder.members(size)[0] for size in range(1, len(p) + 1)])
    sizes = (ladder.entries[:, 0] < reach(stops)[:, None]).sum(axis=1)
    mass, sets = answers @ p, decision.sets(p[None]) if decision.band else answers[sizes - 1]
    losses = np.array([expected_losses(mass, beta) for beta in stops])
    charts = [probability_chart(p, names, sets, decision.ordinal), _loss_chart(losses, sizes.tolist())]
    if decision.band:
        return Scene(charts[:1], None, [f"By your costs, the answer is “{say_set(sets[0], names)}”."])
    sentences = [
        f"At β = {format_beta(beta)} the answer is “{say_set(members, names, most=MOST)}”. "
        f"By these probabilities it holds the true class {percent(mass[size - 1])} of the time."
        for beta, members, size in zip(stops, sets, sizes, strict=True)
    ]
    return Scene(charts, Slider.over(stops) if live else None, sentences)


def entry_table(p: Floats, names: list[str]) -> pd.DataFrame:
    """The classes by falling probability, with the β beyond which each joins the set."""
    order = np.argsort(-p, kind="stable")
    entries = [
        f"above β = {format_beta(b)}" if b < np.inf else "only at β = ∞" for b in entry_points([p])[0, order]
    ]
    return pd.DataFrame(
        {
            "Class": [names[c] for c in order],
            "Probability": [percent(value) for value in p[order]],
            "Running sum": [percent(value) for value in p[order].cumsum()],
            "Joins the set": ["always in", *entries[1:]],
        }
    )
