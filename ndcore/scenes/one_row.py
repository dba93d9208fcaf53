"""The algorithm on one row, step by step."""

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Floats
from ndcore.plots import theme
from ndcore.plots.chart import Chart
from ndcore.plots.stops import stops_of
from ndcore.scenes.scene import Scene, Slider
from ndcore.scoring.percent import percent
from ndcore.sets.beta import NEVER, format_beta
from ndcore.sets.decision import Decision
from ndcore.sets.fbeta import expected_losses
from ndcore.sets.naming import say_set

MOST = 12


def probability_chart(p: Floats, names: list[str], sets: Bools, in_order: bool = False) -> Chart:
    """The likeliest classes of one row, filled at the stops (lines of ``sets``) that answer with them."""
    shown = np.argsort(-p, kind="stable")[:MOST]
    shown = np.sort(shown) if in_order else shown
    bars = {
        "type": "bar",
        "x": np.arange(len(shown)),
        "y": p[shown],
        "marker": {"line": {"color": [theme.class_colour(c) for c in shown], "width": 2}},
        "text": [percent(share) for share in p[shown]],
        "textposition": "outside",
        "hoverinfo": "skip",
    }
    title = "Probabilities" if len(p) <= MOST else f"Top {MOST} of {len(p)} probabilities"
    figure = theme.figure(
        f"{title} (filled: answered)",
        [bars],
        theme.named_axis("Class", theme.labels([names[c] for c in shown], 20)),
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
    if not decision.rule.takes_beta:
        sets = decision.sets(p[None])
        sentence = f"With {decision}, the answer is “{say_set(sets[0], names, most=MOST)}”."
        return Scene([probability_chart(p, names, sets)], None, [sentence])
    stops = stops_of(decision) if live else np.array([decision.beta])
    ladder = decision.rule.ladder(p[None], decision.floors)
    answers = np.array([ladder.members(size)[0] for size in range(1, len(p) + 1)])
    sizes = (ladder.entries[:, 0] < decision.rule.limit(stops)[:, None]).sum(axis=1)
    mass, sets = answers @ p, answers[sizes - 1]
    losses = np.array([expected_losses(mass, beta) for beta in stops])
    charts = [probability_chart(p, names, sets, decision.ordinal), _loss_chart(losses, sizes.tolist())]
    floors = ", raised for some classes," * bool(decision.floors)
    sentences = [
        f"At β = {format_beta(beta)}{floors} the answer is “{say_set(members, names, most=MOST)}”. "
        f"By these probabilities it holds the true class {percent(mass[size - 1])} of the time."
        for beta, members, size in zip(stops, sets, sizes, strict=True)
    ]
    return Scene(charts, Slider.over(stops), sentences)


def entry_table(p: Floats, names: list[str], decision: Decision) -> pd.DataFrame:
    """The classes by falling probability, with the β beyond which each stays in the answer."""
    order = np.argsort(-p, kind="stable")
    entries = decision.rule.entries(p[None])[0]
    by_floor = entries < decision.rule.limit(decision.floors or 0)

    def joins(column: int) -> str:
        if by_floor[column]:
            return "always in" + ", through its floor" * bool(entries[column] > -np.inf)
        if entries[column] == NEVER:
            return "only at β = ∞"
        return f"above β = {format_beta(np.sqrt(max(entries[column], 0)))}"

    return pd.DataFrame(
        {
            "Class": [names[c] for c in order],
            "Probability": [percent(value) for value in p[order]],
            "Running sum": [percent(value) for value in p[order].cumsum().tolist()],
            "Joins the set": [joins(c) for c in order],
        }
    )
