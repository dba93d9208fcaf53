"""The algorithm on one row, step by step."""

import numpy as np
import pandas as pd

from ndcore.arrays import Bools, Floats
from ndcore.plots import theme
from ndcore.plots.chart import Chart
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


def say_answer(p: Floats, names: list[str], members: Bools, decision: Decision) -> str:
    floors = ", raised for some classes," * bool(decision.floors)
    setting = (
        f"At β = {format_beta(decision.beta)}{floors}" if decision.rule.takes_beta else f"With {decision},"
    )
    if not members.any():
        return f"{setting} the answer is empty: the rule names no class for this case."
    return (
        f"{setting} the answer is “{say_set(members, names, most=MOST)}”. "
        f"By these probabilities it holds the true class {percent(p[members].sum())} of the time."
    )


def loss_chart(p: Floats, decision: Decision) -> Chart:
    """The expected loss of the answer of each size, at a decision's β."""
    ladder, size = decision.rule.ladder(p[None], decision.floors), int(decision.sets(p[None]).sum())
    sizes = np.arange(1, min(decision.rule.max_size or len(p), max(MOST, size + 2), len(p)) + 1)
    bars = {
        "type": "bar",
        "x": sizes,
        "y": expected_losses(
            np.array([ladder.members(each)[0] @ p for each in sizes.tolist()]), decision.beta
        ),
        "marker": {"color": [theme.BOTH if each == size else theme.GRID for each in sizes]},
        "showlegend": False,
        "texttemplate": "%{y:.3f}",
        "textposition": "outside",
        "hovertemplate": "%{x} classes: %{y:.4f}<extra></extra>",
    }
    figure = theme.figure(
        "Expected loss (▼ the answer)",
        [bars, theme.dots([size], [1.14], "", theme.INK, "triangle-down", 12, **theme.SILENT)],
        theme.axis("Classes named", showgrid=False, dtick=max(size // MOST, 1)),
        theme.axis("1 − expected Fβ", range=[0, 1.2]),
        height=290,
    )
    return Chart("losses", figure)


def entry_table(p: Floats, names: list[str], decision: Decision) -> pd.DataFrame:
    """The classes by falling probability, with the β beyond which each stays in the answer."""
    order = np.argsort(-p, kind="stable")
    entries = decision.rule.entries(p[None])[0]
    by_floor = entries < decision.rule.limit(decision.floors or 0)

    longest = decision.rule.sets(p[None], np.inf, decision.floors)[0]

    def joins(column: int) -> str:
        if not longest[column] and not decision.ordinal:
            return "never: the answer is full"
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
